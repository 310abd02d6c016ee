package dev.tutti.testkit.run;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.PersistentRequest;
import dev.tutti.Request;
import dev.tutti.testkit.buffers.MemorySnapshot;
import dev.tutti.testkit.buffers.RankCall;
import dev.tutti.testkit.model.Case;
import dev.tutti.testkit.model.Case.Form;
import dev.tutti.testkit.model.CommunicatorKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One rank of a job: makes its calls, and checks each against the model. */
final class RankRunner {
    private static final long LATENESS_NANOS = 2_000_000;

    /** A result that differs from the model's. */
    static final class Mismatch extends RuntimeException {
        Mismatch(String problem) {
            super(problem);
        }
    }

    /**
     * What the ranks, which are threads, share outside the component under test: who has entered a barrier, and the
     * bits of the first result.
     */
    static final class SharedState {
        private final Set<Arrival> arrivals = ConcurrentHashMap.newKeySet();
        private final Map<Arrival, long[]> firstBits = new ConcurrentHashMap<>();
    }

    private record Arrival(Case test, int run, int rank) {}

    private final Communicator world;
    private final SharedState shared;
    private final double tolerance;
    private final Map<CommunicatorKind, Communicator> communicators = new EnumMap<>(CommunicatorKind.class);

    RankRunner(Communicator world, SharedState shared, double tolerance) {
        this.tolerance = tolerance;
        this.world = world;
        this.shared = shared;
    }

    /** Starts all calls in order, and then waits for them: odd ranks for the last one first. */
    void run(List<Case> batch) {
        List<PendingCall> pendingCalls = new ArrayList<>();
        for (Case test : batch) {
            pendingCalls.add(new PendingCall(
                    test,
                    communicators.computeIfAbsent(
                            test.communicator(), communicator -> createCommunicator(world, communicator))));
        }
        for (int run = 0; run < 2; run++) {
            for (PendingCall pending : pendingCalls) {
                pending.start(run);
            }
            for (PendingCall pending : world.rank() % 2 == 0 ? pendingCalls : pendingCalls.reversed()) {
                pending.finish(run);
            }
            pendingCalls.removeIf(pending -> pending.persistent == null);
        }
        pendingCalls.forEach(PendingCall::close);
    }

    static Communicator createCommunicator(Communicator world, CommunicatorKind communicator) {
        int ranks = world.size();
        int rank = world.rank();
        return switch (communicator) {
            case WORLD -> world;
            case RING -> world.cartesian(communicator.dimensions(ranks), new boolean[] {true});
            case GRID -> world.cartesian(communicator.dimensions(ranks), new boolean[] {true, false});
            case GRAPH ->
                world.distributedGraph(
                        array(communicator.sources(ranks, rank)), array(communicator.destinations(ranks, rank)));
            case INTER ->
                world.split(communicator.group(ranks, rank).getFirst(), rank)
                        .intercommunicator(
                                0, world, communicator.sources(ranks, rank).getFirst(), 0);
        };
    }

    private static int[] array(List<Integer> ranks) {
        return ranks.stream().mapToInt(Integer::intValue).toArray();
    }

    /** One call, from its start to its check. */
    private final class PendingCall {
        private final Case test;
        private final Communicator communicator;
        private final RankCall call;
        private final Collective collective;
        private final @Nullable PersistentRequest persistent;
        private MemorySnapshot snapshot;
        private @Nullable Request request;

        PendingCall(Case test, Communicator communicator) {
            this.test = test;
            this.communicator = communicator;
            call = new RankCall(test, world.rank(), tolerance);
            collective = call.collective();
            // Prepared before its buffers are filled, which it must not read until it starts.
            persistent = test.form() == Form.PERSISTENT ? communicator.persistent(collective) : null;
            snapshot = call.fill(0);
        }

        void start(int run) {
            if (run > 0) {
                snapshot = call.fill(run);
            }
            if (test.kind() == Kind.BARRIER) {
                if (world.rank() == test.root()) {
                    LockSupport.parkNanos(LATENESS_NANOS);
                }
                shared.arrivals.add(new Arrival(test, run, world.rank()));
            }
            if (persistent != null) {
                request = persistent.start();
            } else if (test.form() == Form.NON_BLOCKING) {
                request = communicator.start(collective);
            } else {
                communicator.run(collective);
            }
        }

        void finish(int run) {
            if (request != null) {
                request.await();
            }
            if (test.kind() == Kind.BARRIER) {
                checkArrivals(run);
                return;
            }
            snapshot.fault().ifPresent(fault -> fail(run, fault + "; " + call));
            if (test.kind() == Kind.ALLREDUCE && test.arithmetic().type().first.isFloating()) {
                int leader =
                        test.communicator().group(test.ranks(), world.rank()).getFirst();
                long[] bits = snapshot.result();
                if (!Arrays.equals(bits, shared.firstBits.computeIfAbsent(new Arrival(test, run, leader), _ -> bits))) {
                    fail(run, "the result's last bits differ from those of another rank, or of an earlier run");
                }
            }
        }

        void close() {
            if (persistent != null) {
                persistent.close();
            }
        }

        private void checkArrivals(int run) {
            for (int peer : test.communicator().sources(test.ranks(), world.rank())) {
                if (!shared.arrivals.contains(new Arrival(test, run, peer))) {
                    fail(run, "the barrier ended before rank " + peer + " had called it");
                }
            }
        }

        private void fail(int run, String problem) {
            throw new Mismatch("in " + test.kind() + (run == 0 ? ", " : ", started again with new data, ") + problem);
        }
    }
}
