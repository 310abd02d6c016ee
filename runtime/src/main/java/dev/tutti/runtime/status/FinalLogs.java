package dev.tutti.runtime.status;

import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a rank says of its collectives as it leaves. Each member of a communicator adds a {@linkplain #term term} to its
 * checksum, and the terms of members with equal logs cancel. So the checksums of a correct job add up to 0.
 *
 * @param checksum {@link #UNKNOWN} if anything has failed
 * @param logs those of the world and the last communicators to be closed, with which to explain another total
 */
public record FinalLogs(long checksum, List<CallLog> logs) {
    public static final long UNKNOWN = Long.MIN_VALUE;

    /**
     * How the ranks' logs differ.
     *
     * @param early the rank that left without making a call, or -1
     */
    public record Difference(int early, String text) {}

    /** Returns what one of a communicator's members adds, of which exactly one must be the {@code lowest}. */
    public static long term(long communicator, long count, long hash, int members, boolean lowest) {
        return mix(mix(mix(communicator) + count) + hash) * (lowest ? 1L - members : 1);
    }

    public byte[] encode() {
        return new StatusEncoder().number(checksum).logs(logs).toBytes();
    }

    /** Reads only the checksum, which is all that a correct job needs. */
    public static long checksumOf(byte[] encoded) throws ProtocolException {
        return new StatusDecoder(encoded, 0).number();
    }

    /** Compares the encoded logs of all ranks, of which some may be lost. */
    public static Optional<Difference> explain(byte[] @Nullable [] encoded) {
        List<List<CallLog>> byRank = new ArrayList<>();
        for (byte[] bytes : encoded) {
            byRank.add(bytes == null ? List.of() : logsOf(bytes, encoded.length));
        }
        for (SortedMap<Integer, CallLog> logs :
                Disagreements.byCommunicator(byRank).values()) {
            Optional<Difference> found = Disagreements.between(logs)
                    .map(text -> new Difference(-1, text))
                    .or(() -> skipped(logs));
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    private static Optional<Difference> skipped(SortedMap<Integer, CallLog> logs) {
        TreeMap<Long, Integer> byCount = new TreeMap<>();
        logs.forEach((rank, log) -> byCount.putIfAbsent(log.count(), rank));
        if (byCount.size() < 2) {
            return Optional.empty();
        }
        int early = byCount.firstEntry().getValue();
        int caller = byCount.lastEntry().getValue();
        CallLog longest = logs.getOrDefault(caller, logs.firstEntry().getValue());
        return Optional.of(new Difference(
                early,
                "Rank " + early + " has left the job without calling " + longest.describe(byCount.firstKey()) + " on "
                        + longest.name() + ", which rank " + caller + " called. " + Disagreements.RULE));
    }

    private static List<CallLog> logsOf(byte[] encoded, int size) {
        try {
            StatusDecoder in = new StatusDecoder(encoded, size);
            long _ = in.number();
            return in.logs();
        } catch (ProtocolException _) {
            return List.of();
        }
    }

    /** The finaliser of SplitMix64. */
    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }
}
