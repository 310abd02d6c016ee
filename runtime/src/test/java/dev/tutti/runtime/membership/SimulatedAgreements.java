package dev.tutti.runtime.membership;

import dev.tutti.runtime.membership.SimulatedJob.Rank;
import dev.tutti.runtime.membership.SimulatedNetwork.Pipe;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A program for a {@link SimulatedJob}: all ranks run one real {@link Consensus} after another. */
final class SimulatedAgreements {
    /** The three words of a frame. */
    static final int FRAME_HEADER = 24;

    /** Runs for each message that is sent. */
    Runnable onSend = () -> {};

    /** Runs when a rank has finished its rounds. */
    Consumer<Rank> onFinish = _ -> {};

    private final SimulatedJob job;
    private final Random random;
    private final List<Participant> participants = new ArrayList<>();

    /** It draws on {@code random} alone, so that a change to the consensus leaves the job's schedule as it was. */
    SimulatedAgreements(SimulatedJob job, Random random) {
        this.job = job;
        this.random = random;
        job.ranks.forEach(rank -> participants.add(new Participant(rank)));
    }

    static long proposal(int round, int rank) {
        return 10_000L * round + rank;
    }

    /** Has each rank take part in so many more rounds, after computing for up to so long before half of them. */
    void run(int rounds, boolean withNumbers, long longestMillis) {
        job.ranks.forEach(rank -> run(rank, rounds, withNumbers, longestMillis));
    }

    /** As {@link #run(int, boolean, long)}, for one rank. */
    void run(Rank rank, int rounds, boolean withNumbers, long longestMillis) {
        Participant participant = participants.get(rank.number);
        participant.roundsLeft = rounds;
        participant.withNumbers = withNumbers;
        participant.longestMillis = longestMillis;
        participant.computeThenPropose();
    }

    /** Returns what a rank has decided in each round that it has finished. */
    List<Tally> decisions(Rank rank) {
        return participants.get(rank.number).decisions;
    }

    private final class Participant implements Consensus.Network {
        final Rank rank;
        final ConsensusSequence sequence;
        final List<Tally> decisions = new ArrayList<>();
        final Map<Integer, Pipe> pipes = new HashMap<>();
        int roundsLeft;
        boolean withNumbers;
        long longestMillis;

        @Nullable
        Consensus current;

        Participant(Rank rank) {
            this.rank = rank;
            sequence = new ConsensusSequence(rank.number, job.ranks.size(), this);
            rank.onVerdict = _ -> {
                if (sequence.isRunning()) {
                    job.clock.after(0, () -> rank.node.execute(() -> handle(sequence::participantGone)));
                }
            };
            rank.node.onDeath(() -> pipes.values().forEach(pipe -> pipe.close(() -> {})));
        }

        @Override
        public void send(int other, ConsensusMessage message) {
            if (!isGone(other)) {
                Participant receiver = participants.get(other);
                int bytes = FRAME_HEADER + message.tally().encode().length;
                rank.traffic.add(bytes);
                pipes.computeIfAbsent(other, _ -> job.network.pipe(rank.node, receiver.rank.node, random))
                        .send(() -> receiver.arrive(rank.number, message, bytes));
                onSend.run();
            }
        }

        @Override
        public boolean isGone(int other) {
            return rank.verdicts.containsKey(other);
        }

        private void computeThenPropose() {
            long millis = random.nextBoolean() ? 0 : random.nextLong(longestMillis + 1);
            long[] numbers = withNumbers ? new long[] {proposal(decisions.size(), rank.number)} : new long[0];
            job.clock.after(millis, () -> rank.node.execute(() -> handle(() -> current = sequence.start(-1, numbers))));
        }

        /** As in the message layer, what comes after its sender's verdict is dropped. */
        private void arrive(int sender, ConsensusMessage message, int bytes) {
            rank.traffic.add(bytes);
            if (!isGone(sender)) {
                handle(() -> sequence.receive(sender, message));
            }
        }

        private void handle(Runnable event) {
            if (!rank.isInJob() || rank.leaving) {
                return;
            }
            event.run();
            if (current != null && current.decision().isPresent()) {
                decisions.add(current.decision().get());
                current = null;
                if (--roundsLeft > 0) {
                    computeThenPropose();
                } else {
                    onFinish.accept(rank);
                }
            }
        }
    }
}
