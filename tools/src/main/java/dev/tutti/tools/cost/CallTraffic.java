package dev.tutti.tools.cost;

import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;

/** Every rank's schedule for one call, in at most 12 bytes a message, ready to be timed on any network. */
public final class CallTraffic {
    public static final int MOST_RANKS = Action.PEERS;

    /** Room for the ring allreduce of the most ranks. */
    private static final long MOST_MESSAGES = 35_000_000;

    private final Algorithm algorithm;
    private final Options options;
    private final long blockBytes;
    private final int[][] actions;
    private final int[][] matches;
    private final long[] lengths;

    private CallTraffic(
            Algorithm algorithm, Options options, long blockBytes, int[][] actions, int[][] matches, long[] lengths) {
        this.algorithm = algorithm;
        this.options = options;
        this.blockBytes = blockBytes;
        this.actions = actions;
        this.matches = matches;
        this.lengths = lengths;
    }

    /** Plans a call that the algorithm can run, for every rank; or throws {@link CannotCostException}. */
    public static CallTraffic of(Algorithm algorithm, Options options, ModelCall call) {
        IntFunction<Shape> shapes = call.shapes(options);
        LengthTable lengths = new LengthTable();
        Interner interner = new Interner();
        AtomicLong allTransfers = new AtomicLong();
        int[][] actions = new int[call.ranks()][];
        Arrays.parallelSetAll(actions, rank -> {
            Schedule schedule = Schedule.of(algorithm, shapes.apply(rank));
            long transfers = ActionEncoder.transfers(schedule);
            // One rank's share is bounded too, as its actions are sorted in a copy twice their size.
            if (allTransfers.addAndGet(transfers) > 2 * MOST_MESSAGES || transfers > MOST_MESSAGES / 8) {
                throw new CannotCostException("it sends too many messages to simulate");
            }
            return interner.intern(ActionEncoder.record(schedule, rank, call.ranks(), (int) transfers, lengths));
        });
        return new CallTraffic(algorithm, options, call.bytes(), actions, SendMatcher.of(actions), lengths.toArray());
    }

    /**
     * Returns the traffic of the same call with blocks of another size, if only the lengths differ, and in proportion.
     * Planning costs far more than timing, so only four ranks are planned, as a check. That is tested for the built-in
     * algorithms, and never assumed of a plugin's.
     */
    public Optional<CallTraffic> resized(ModelCall call) {
        if (!isBuiltIn() || blockBytes == 0) {
            return Optional.empty();
        }
        long divisor = greatestCommonDivisor(blockBytes, call.bytes());
        long from = blockBytes / divisor;
        long to = call.bytes() / divisor;
        if (Arrays.stream(lengths).anyMatch(length -> length % from != 0)) {
            return Optional.empty();
        }
        long[] scaled = Arrays.stream(lengths).map(length -> length / from * to).toArray();
        CallTraffic guess = new CallTraffic(algorithm, options, call.bytes(), actions, matches, scaled);
        IntFunction<Shape> shapes = call.shapes(options);
        int last = actions.length - 1;
        for (int rank : new int[] {0, Math.min(1, last), last / 2, last}) {
            if (!guess.agreesWith(Schedule.of(algorithm, shapes.apply(rank)), rank)) {
                return Optional.empty();
            }
        }
        return Optional.of(guess);
    }

    /** Returns the nanoseconds from a common start until the last rank is done; or throws {@link CannotCostException}. */
    public double nanosOn(Network network) {
        return new EventSimulator(actions, matches, lengths, network).run();
    }

    private boolean isBuiltIn() {
        return AlgorithmCatalogue.of(algorithm.kind()).stream()
                .anyMatch(builtIn -> builtIn.getClass() == algorithm.getClass());
    }

    private boolean agreesWith(Schedule schedule, int rank) {
        int[] guessed = actions[rank];
        if (ActionEncoder.transfers(schedule) > guessed.length) {
            return false;
        }
        LengthTable numbering = new LengthTable();
        int[] planned = ActionEncoder.record(schedule, rank, actions.length, guessed.length, numbering);
        long[] plannedLengths = numbering.toArray();
        boolean same = planned.length == guessed.length;
        for (int i = 0; same && i < planned.length; i++) {
            same = Action.withoutLength(planned[i]) == Action.withoutLength(guessed[i])
                    && plannedLengths[Action.length(planned[i])] == lengths[Action.length(guessed[i])];
        }
        return same;
    }

    private static long greatestCommonDivisor(long a, long b) {
        return b == 0 ? a : greatestCommonDivisor(b, a % b);
    }
}
