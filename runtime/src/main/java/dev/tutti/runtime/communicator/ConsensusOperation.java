package dev.tutti.runtime.communicator;

import dev.tutti.TuttiException;
import dev.tutti.runtime.membership.Consensus;
import dev.tutti.runtime.membership.Tally;
import dev.tutti.runtime.messaging.ConsensusRouter;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressCallback;
import dev.tutti.runtime.progress.RankList;
import dev.tutti.runtime.progress.WaitDependency;
import dev.tutti.runtime.registry.CommunicatorState;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The wait for one {@link Consensus} of a communicator. That goes on if its caller stops, since the others need it. */
final class ConsensusOperation implements ProgressCallback, Awaited {
    /** What a consensus is for. Each has a flag above the caller's 32, which is left only if all ranks have set it. */
    enum Purpose {
        AGREE,
        GATHER_SURVIVORS,
        CONFIRM_SHRINK,
        COMMIT_JOIN;

        long flag() {
            return 1L << (Integer.SIZE + ordinal());
        }

        String call() {
            return switch (this) {
                case AGREE -> "agree";
                case GATHER_SURVIVORS, CONFIRM_SHRINK -> "shrink";
                case COMMIT_JOIN -> "the join";
            };
        }
    }

    /** The number of a rank that is gone and was not counted. */
    static final long ABSENT = -1;

    private final CommunicatorState communicator;
    private final MatchingContext matching;
    private final Purpose purpose;
    private final Consensus consensus;
    private @Nullable Consumer<long[]> onNumbers;
    private @Nullable TuttiException failure;
    private boolean over;

    /** Starts the communicator's next consensus, with this rank's flags and at most one number. */
    ConsensusOperation(CommunicatorState communicator, Purpose purpose, int flags, long... number) {
        this.communicator = communicator;
        this.purpose = purpose;
        matching = communicator.members().matching();
        consensus = communicator
                .registry()
                .messages()
                .consensuses()
                .start(matching, purpose.flag() | Integer.toUnsignedLong(flags), number);
        communicator.engine().register(this);
    }

    /** Returns the bitwise and of the flags. */
    int awaitFlags() {
        return (int) await().flags();
    }

    /** Returns each peer's number, or {@link #ABSENT}. */
    long[] awaitNumbers() {
        return byPeer(await());
    }

    /** Has the numbers used after the caller has stopped waiting. */
    void whenDecided(Consumer<long[]> action) {
        onNumbers = action;
    }

    @Override
    public boolean ready() {
        return over;
    }

    @Override
    public boolean advance() {
        try {
            communicator.checkOpen();
            Tally decision = consensus.decision().orElse(null);
            if (decision == null) {
                return true;
            }
            if ((decision.flags() & purpose.flag()) == 0) {
                throw mismatch();
            }
            if (onNumbers != null) {
                onNumbers.accept(byPeer(decision));
            }
        } catch (TuttiException e) {
            failure = e;
        }
        over = true;
        communicator.engine().noteEvent();
        return false;
    }

    @Override
    public String describe() {
        List<Integer> peers = awaitedJobRanks().stream().map(matching::peerOf).toList();
        return (peers.isEmpty() ? "the verdict on a rank that is gone" : RankList.of(peers)) + " in " + purpose.call()
                + " on " + communicator.members().name();
    }

    @Override
    public void addDependencies(List<WaitDependency> dependencies) {
        awaitedJobRanks().forEach(rank -> dependencies.add(WaitDependency.signalFrom(rank)));
    }

    private Tally await() {
        communicator.engine().await(this);
        if (failure != null) {
            throw Failures.here(failure);
        }
        return consensus.decision().orElseThrow();
    }

    private List<Integer> awaitedJobRanks() {
        int[] jobRanks = ConsensusRouter.inOrder(matching);
        return consensus.awaited().stream()
                .map(participant -> jobRanks[participant])
                .toList();
    }

    private long[] byPeer(Tally decision) {
        int[] jobRanks = ConsensusRouter.inOrder(matching);
        long[] given = decision.numbers();
        long[] numbers = new long[jobRanks.length];
        Arrays.fill(numbers, ABSENT);
        for (int participant = 0, next = 0; participant < jobRanks.length && next < given.length; participant++) {
            if (decision.counts(participant)) {
                numbers[matching.peerOf(jobRanks[participant])] = given[next++];
            }
        }
        return numbers;
    }

    private TuttiException mismatch() {
        return new TuttiException("Rank " + communicator.members().rank() + " called " + purpose.call() + " on "
                + communicator.members().name()
                + ", and another rank did not. All ranks call agree and shrink in the same order.");
    }
}
