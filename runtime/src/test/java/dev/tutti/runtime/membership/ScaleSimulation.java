package dev.tutti.runtime.membership;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.runtime.bootstrap.SimulatedJoin;
import dev.tutti.runtime.collective.InternalAllgather;
import dev.tutti.runtime.membership.SimulatedJob.Rank;
import dev.tutti.runtime.messaging.LoneRank;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;

/**
 * Takes a {@link SimulatedJob} with no launcher from joining to leaving, and counts what each stage costs. A host has 16
 * ranks, which are dealt out in turn, since that gives the longest lists of who reaches whom.
 */
final class ScaleSimulation {
    enum Stage {
        JOIN("join"),
        HEARTBEATS("a minute's heartbeats"),
        AGREE("`agree`"),
        SHRINK("`shrink`"),
        DEATH("a rank dies"),
        FAILOVER("the coordinator dies"),
        AGREE_AMID_DEATHS("`agree` while a tenth of the ranks die"),
        LEAVE("leave");

        final String label;

        Stage(String label) {
            this.label = label;
        }
    }

    /** What a rank sends and receives: on average, and at most. It leaves out what the coordinator itself does. */
    record Cost(double messages, double bytes, long mostMessages, long mostBytes) {}

    private static final int RANKS_ON_A_HOST = 16;
    private static final long LIMIT = 30_000;
    private static final int LONGEST_DELAY = 3;

    final int size;
    final Map<Stage, Cost> costs = new EnumMap<>(Stage.class);

    /** The bytes of heap that a rank keeps once it has joined, without its transports. */
    final long memory;

    private final Random random = new Random(1);
    private final SimulatedJob job;
    private final SimulatedJoin join;
    private final SimulatedAgreements agreements;
    private int rounds;

    ScaleSimulation(int size) throws IOException {
        this.size = size;
        job = new SimulatedJob(size, false, LIMIT, LONGEST_DELAY, random);
        join = new SimulatedJoin(size, rank -> rank % (size / RANKS_ON_A_HOST), job.firstCoordinator);
        agreements = new SimulatedAgreements(job, random);
        measure(Stage.JOIN, this::join);
        memory = measureMemory();
        measure(Stage.HEARTBEATS, () -> job.clock.run(60_000));
        measure(Stage.AGREE, () -> agree(false));
        measure(Stage.SHRINK, this::shrink);
        measure(Stage.DEATH, () -> kill(job.ranks.getLast()));
        measure(Stage.FAILOVER, () -> kill(job.ranks.getFirst()));
        measure(Stage.AGREE_AMID_DEATHS, this::agreeAmidDeaths);
        measure(Stage.LEAVE, this::leave);
    }

    private void measure(Stage stage, Runnable action) {
        job.counted = message -> switch (stage) {
            case HEARTBEATS -> true;
            case AGREE_AMID_DEATHS -> false;
            default -> !message.kind().name().startsWith("HEARTBEAT");
        };
        List<Traffic> all = job.survivors().stream().map(rank -> rank.traffic).toList();
        all.forEach(Traffic::clear);
        action.run();
        var messages = all.stream().mapToLong(traffic -> traffic.messages).summaryStatistics();
        var bytes = all.stream().mapToLong(traffic -> traffic.bytes).summaryStatistics();
        costs.put(stage, new Cost(messages.getAverage(), bytes.getAverage(), messages.getMax(), bytes.getMax()));
    }

    private void join() {
        BitSet joined = new BitSet();
        job.atCoordinator = join::atCoordinator;
        job.atRank = (rank, piece) -> {
            if (join.atRank(rank, piece)) {
                join.next(rank).ifPresentOrElse(job.ranks.get(rank).member::send, () -> joined.set(rank));
            }
        };
        job.ranks.forEach(rank -> rank.member.send(join.next(rank.number).orElseThrow()));
        runUntil(() -> joined.cardinality() == size);
    }

    private long measureMemory() throws IOException {
        // Enough copies of a rank to outweigh whatever else the JVM does meanwhile.
        int copies = Math.max(8, 16_384 / size);
        List<Object> kept = new ArrayList<>();
        try (Selector selector = Selector.open()) {
            long before = heapInUse();
            for (int copy = 0; copy < copies; copy++) {
                Rank rank = job.ranks.getFirst();
                kept.add(join.stateOf(copy % size, job.firstCoordinator));
                kept.add(new Member(0, size, false, job.timeouts, job.clock, rank, rank));
                kept.add(LoneRank.of(selector, size, _ -> {}));
            }
            return (heapInUse() - before) / copies;
        } finally {
            Reference.reachabilityFence(kept);
        }
    }

    /** The serial collector leaves some garbage in place in three full collections out of four. */
    private static long heapInUse() {
        long least = Long.MAX_VALUE;
        for (int collections = 0; collections < 4; collections++) {
            System.gc();
            least = Math.min(
                    least,
                    Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
        }
        return least;
    }

    private void agree(boolean withNumbers) {
        rounds++;
        agreements.run(1, withNumbers, 0);
        runUntil(() -> job.survivors().stream()
                .allMatch(rank -> agreements.decisions(rank).size() == rounds));
    }

    /** The survivors gather their context ids, compare their stacks, and agree that all have the new communicator. */
    private void shrink() {
        agree(true);
        // This allgather is the same on every rank whatever the network does, so one rank's calls are counted for all.
        InternalAllgather.Sendrecv counter = (send, _, receive, _) -> {
            for (Rank rank : job.ranks) {
                rank.traffic.add(SimulatedAgreements.FRAME_HEADER + (int) send.bytes());
                rank.traffic.add(SimulatedAgreements.FRAME_HEADER + (int) receive.bytes());
            }
        };
        var _ = InternalAllgather.over(counter, 0, size).ofNumbers(42);
        agree(false);
    }

    private void kill(Rank victim) {
        victim.node.kill();
        job.clock.run(LIMIT / 10);
        assertThat(job.survivors()).isNotEmpty().allMatch(rank -> rank.verdicts.containsKey(victim.number));
    }

    /** Every other victim is the lowest that is not the coordinator, so that the top of the tree keeps changing. */
    private void agreeAmidDeaths() {
        List<Rank> others = new ArrayList<>(job.survivors());
        others.removeFirst();
        int millis = 4 * LONGEST_DELAY * Integer.numberOfTrailingZeros(size) / 2;
        for (int victim = 0; victim < size / 10; victim++) {
            Rank rank = others.remove(victim % 2 == 0 ? 0 : random.nextInt(others.size()));
            job.clock.after(random.nextInt(millis), rank.node::kill);
        }
        agree(false);
        job.clock.run(LIMIT / 10);
        assertThat(job.survivors()).hasSize(others.size() + 1);
    }

    private void leave() {
        job.survivors().forEach(rank -> job.clock.after(random.nextInt(1_000), rank::leave));
        runUntil(() -> job.survivors().isEmpty());
    }

    private void runUntil(BooleanSupplier done) {
        for (long end = job.clock.millis() + LIMIT; !done.getAsBoolean(); job.clock.run(50)) {
            assertThat(job.clock.millis()).as("the stage has ended").isLessThan(end);
        }
    }
}
