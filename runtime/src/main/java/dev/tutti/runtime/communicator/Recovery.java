package dev.tutti.runtime.communicator;

import dev.tutti.CommunicatorFailedException;
import dev.tutti.Group;
import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.runtime.communicator.ConsensusOperation.Purpose;
import dev.tutti.runtime.creation.CommunicatorFactory;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.Revocation;
import dev.tutti.runtime.module.ModuleHost;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.registry.CommunicatorState;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The calls of ULFM, which still work on a communicator that has failed. */
final class Recovery {
    /** The flags with which the ranks vote on an attempt to shrink. */
    private static final int MADE = 1;

    private static final int WORTH_REPEATING = 2;

    private final ModuleHost host;
    private final CommunicatorState communicator;
    private final ProgressEngine engine;
    private final MatchingContext matching;

    Recovery(ModuleHost host, CommunicatorState communicator) {
        this.host = host;
        this.communicator = communicator;
        engine = communicator.engine();
        matching = communicator.members().matching();
    }

    Group failedRanks() {
        return locked(() -> {
            engine.progress();
            return Group.of(IntStream.range(0, matching.peers())
                    .filter(peer -> matching.lossOf(peer) != null)
                    .map(matching::number)
                    .toArray());
        });
    }

    Group acknowledgeFailures() {
        return locked(() -> {
            // No progress is made between these two, so the program is told of every loss that it acknowledges.
            Group failed = failedRanks();
            matching.acknowledgeLosses();
            return failed;
        });
    }

    void revoke() {
        int number = matching.number(communicator.members().rank());
        var _ = locked(() -> {
            communicator
                    .collectives()
                    .revoke(new CommunicatorFailedException(
                            number, "Rank " + number + " has revoked the communicator."));
            return this;
        });
    }

    int agree(int flags) {
        return locked(() -> new ConsensusOperation(communicator, Purpose.AGREE, flags).awaitFlags());
    }

    /**
     * Returns the loss of a member that has gone without making this call, on all ranks or on none. It throws only if this
     * rank is cut off before it learns the outcome: an interrupt or a timeout would leave it in doubt too.
     */
    Optional<TuttiException> findAbsent() {
        return locked(() -> {
            ConsensusOperation consensus = new ConsensusOperation(communicator, Purpose.COMMIT_JOIN, 0, 0);
            while (!consensus.ready()) {
                engine.awaitUninterruptibly(consensus, Duration.ZERO);
            }
            long[] given = consensus.awaitNumbers();
            return IntStream.range(0, given.length)
                    .filter(peer -> given[peer] == ConsensusOperation.ABSENT)
                    .mapToObj(this::lossOf)
                    .findFirst();
        });
    }

    CommunicatorState shrink() {
        return locked(() -> {
            Optional<CommunicatorState> made = tryToShrink();
            while (made.isEmpty()) {
                made = tryToShrink();
            }
            return made.get();
        });
    }

    // Making the new communicator takes collectives, which a further death may fail on only some ranks.
    private Optional<CommunicatorState> tryToShrink() {
        communicator.checkOpen();
        CommunicatorState child;
        try {
            child = CommunicatorFactory.ofFailed(host, communicator, this::gatherSurvivors);
        } catch (RankFailedException e) {
            if ((vote(WORTH_REPEATING).awaitFlags() & WORTH_REPEATING) == 0) {
                throw e;
            }
            return Optional.empty();
        } catch (TuttiException e) {
            var _ = vote(0);
            throw e;
        }
        int outcome = 0;
        try {
            outcome = vote(MADE | WORTH_REPEATING).awaitFlags();
        } finally {
            if ((outcome & MADE) == 0) {
                child.collectives().fail(new TuttiException("It has given up the shrunk communicator."));
                child.close();
            }
        }
        if ((outcome & WORTH_REPEATING) == 0) {
            throw new TuttiException("Another rank has given up shrinking "
                    + communicator.members().name() + ".");
        }
        return (outcome & MADE) == 0 ? Optional.empty() : Optional.of(child);
    }

    private CommunicatorState gatherSurvivors(CommunicatorFactory child) {
        ConsensusOperation gathering =
                new ConsensusOperation(communicator, Purpose.GATHER_SURVIVORS, 0, child.contextId());
        long[] contextIds;
        try {
            contextIds = gathering.awaitNumbers();
        } catch (TuttiException e) {
            gathering.whenDecided(ids -> withdraw(ids, e));
            throw e;
        }
        return child.ofSurvivors(contextIds);
    }

    /** Fails the new communicator on the other ranks, which would wait there for this one. */
    private void withdraw(long[] contextIds, TuttiException cause) {
        int[] peers = IntStream.range(0, contextIds.length)
                .filter(peer -> contextIds[peer] != ConsensusOperation.ABSENT)
                .toArray();
        MatchingContext abandoned = communicator.registry().messages().openContext();
        abandoned.connect(
                Arrays.stream(peers).map(matching::jobRank).toArray(),
                Arrays.stream(peers).mapToLong(peer -> contextIds[peer]).toArray(),
                0);
        abandoned.revoke(Revocation.of(
                Revocation.AT_ONCE, matching.number(communicator.members().rank()), cause));
        abandoned.close();
    }

    /** Other ranks may have heard the verdict before this one. */
    private TuttiException lossOf(int peer) {
        TuttiException loss = matching.lossOf(peer);
        return loss != null
                ? Failures.here(loss)
                : new RankFailedException(matching.number(peer), "Rank " + matching.number(peer) + " is gone.");
    }

    private ConsensusOperation vote(int flags) {
        return new ConsensusOperation(communicator, Purpose.CONFIRM_SHRINK, flags);
    }

    private <T> T locked(Supplier<T> call) {
        engine.enter();
        try {
            communicator.checkOpen();
            return call.get();
        } finally {
            engine.exit();
        }
    }
}
