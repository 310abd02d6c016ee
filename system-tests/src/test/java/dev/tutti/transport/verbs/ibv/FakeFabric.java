package dev.tutti.transport.verbs.ibv;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;

/**
 * InfiniBand cards and their network, with faults that Soft-RoCE cannot show. Each rank has a {@link FakeLibrary}. All
 * state is guarded by this object's lock.
 */
public final class FakeFabric {
    /**
     * A card with one port, four lanes wide.
     *
     * @param speed as {@code active_speed}
     */
    public record Card(String name, int speed, boolean hasDatagrams, boolean needsGrh, List<Integer> partitionKeys) {
        public static final Card PLAIN = new Card("mlx5_0", 32, true, false, List.of(0xffff));
    }

    /** Says which packets between two different ranks are lost. */
    public interface Loss {
        boolean drops(int from, int to, boolean reliable, long bytes);
    }

    final Map<Integer, FakeQueuePair> queuePairs = new HashMap<>();
    final Set<Integer> stalled = new HashSet<>();
    final Map<Integer, Integer> queuePairLimits = new HashMap<>();
    final List<String> mistakes = new ArrayList<>();
    IntFunction<List<Card>> cards = _ -> List.of(Card.PLAIN);
    Loss loss = (_, _, _, _) -> false;
    int lastNumber;
    int refusals;
    long bytesWritten;

    private final Map<Integer, FakeLibrary> libraries = new HashMap<>();

    public synchronized Library library(int rank) {
        return libraries.computeIfAbsent(rank, _ -> new FakeLibrary(this, rank));
    }

    public synchronized void install(IntFunction<List<Card>> byRank) {
        cards = byRank;
    }

    public synchronized void drop(Loss packets) {
        loss = packets;
        advance();
    }

    /** Sends the reliable packets again that were lost. */
    public synchronized void retransmit() {
        advance();
    }

    /** Refuses a rank more reliable queue pairs than that, as its limit of locked memory would. */
    public synchronized void limitQueuePairs(int rank, int most) {
        queuePairLimits.put(rank, most);
    }

    /** Has a rank's reliable requests begin but not finish, or go on again. */
    public synchronized void stall(int rank, boolean stall) {
        boolean _ = stall ? stalled.add(rank) : stalled.remove(rank);
        advance();
    }

    public synchronized long reliableQueuePairs(int rank) {
        return queuePairs.values().stream()
                .filter(pair -> pair.reliable && pair.owner.rank == rank)
                .count();
    }

    public synchronized boolean hasUnfinishedRequests() {
        return queuePairs.values().stream().anyMatch(pair -> !pair.requests.isEmpty());
    }

    public synchronized int postedReceives(int rank) {
        return libraries.get(rank).receives.size();
    }

    public synchronized int refusals() {
        return refusals;
    }

    /** Returns the bytes of all RDMA writes. */
    public synchronized long bytesWritten() {
        return bytesWritten;
    }

    /** Returns what was done against the rules of verbs. */
    public synchronized List<String> mistakes() {
        return List.copyOf(mistakes);
    }

    void advance() {
        queuePairs.values().forEach(FakeQueuePair::advance);
    }
}
