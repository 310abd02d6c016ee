package dev.tutti.runtime.bootstrap;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * What a rank of a job with no launcher knows of the other ranks' processes: the ids of those on its host, and which have
 * died. It holds nothing else of the job, so it may be kept for the next.
 */
public final class PeerProcesses {
    private static final String PID = "pid";

    private final Map<Integer, Integer> localPids = new HashMap<>();
    private final BitSet died = new BitSet();

    /** Returns some values that the rank is about to publish, with its process's id. */
    static Map<String, byte[]> addTo(Map<String, byte[]> values, long pid) {
        Map<String, byte[]> all = new HashMap<>(values);
        all.put(PID, ByteBuffer.allocate(Integer.BYTES).putInt((int) pid).array());
        return all;
    }

    /** Takes the first exchange. Ranks of one host share their namespace of processes. */
    synchronized void read(Modex first, List<String> hosts, int own) {
        List<byte[]> pids = first.required(PID);
        for (int rank = 0; rank < hosts.size(); rank++) {
            if (hosts.get(rank).equals(hosts.get(own)) && pids.get(rank).length == Integer.BYTES) {
                localPids.put(rank, ByteBuffer.wrap(pids.get(rank)).getInt());
            }
        }
    }

    synchronized void died(int rank) {
        died.set(rank);
    }

    /** Returns a rank whose process is known to have ended, given a test of that for a process id on this host. */
    public synchronized OptionalInt findEnded(IntPredicate hasEnded) {
        IntStream local = localPids.entrySet().stream()
                .filter(process -> hasEnded.test(process.getValue()))
                .mapToInt(Map.Entry::getKey);
        return IntStream.concat(died.stream(), local).findFirst();
    }
}
