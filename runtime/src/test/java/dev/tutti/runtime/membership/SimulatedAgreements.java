package dev.tutti.runtime.membership;

import dev.tutti.runtime.membership.Consensus.Phase;
import dev.tutti.runtime.membership.SimulatedJob.Rank;
import dev.tutti.runtime.membership.SimulatedNetwork.Pipe;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;

/** A program for a {@link SimulatedJob}: all ranks run one real {@link Consensus} after another, on all their numbers. */
final class SimulatedAgreements {
    private record Envelope(int round, int sender, Phase phase) {}

    private final SimulatedJob job;
    private final Random random;
    private final int rounds;
    private final List<Participant> participants = new ArrayList<>();

    SimulatedAgreements(SimulatedJob job, int rounds, Random random) {
        this.job = job;
        this.rounds = rounds;
        this.random = random;
        job.ranks.forEach(rank -> participants.add(new Participant(rank)));
        participants.forEach(Participant::computeThenPropose);
    }

    static long proposal(int round, int rank) {
        return 1000L * round + rank;
    }

    /** Returns what a rank has decided in each round that it has finished. */
    List<long[]> decisions(Rank rank) {
        return participants.get(rank.number).decisions;
    }

    private final class Participant implements Consensus.Network {
        final Rank rank;
        final List<long[]> decisions = new ArrayList<>();
        final Map<Integer, Pipe> pipes = new HashMap<>();
        final Map<Envelope, long[]> arrived = new HashMap<>();
        final Map<Integer, Phase> expected = new TreeMap<>();
        Consensus consensus;

        Participant(Rank rank) {
            this.rank = rank;
            consensus = next();
            rank.onVerdict = _ -> job.clock.after(0, () -> rank.node.execute(this::match));
            rank.node.onDeath(() -> pipes.values().forEach(pipe -> pipe.close(() -> {})));
        }

        void computeThenPropose() {
            long millis = random.nextBoolean() ? 0 : random.nextLong(job.timeouts.limit() / 2);
            job.clock.after(millis, () -> rank.node.execute(this::propose));
        }

        @Override
        public void send(int other, Phase phase, long[] numbers) {
            if (rank.verdicts.containsKey(other)) {
                return;
            }
            Participant receiver = participants.get(other);
            Envelope envelope = new Envelope(decisions.size(), rank.number, phase);
            pipes.computeIfAbsent(other, _ -> job.network.pipe(rank.node, receiver.rank.node))
                    .send(() -> receiver.arrive(envelope, numbers));
        }

        @Override
        public void expect(int other, Phase phase, int count) {
            expected.put(other, phase);
        }

        private Consensus next() {
            return new Consensus(rank.number, job.ranks.size(), all -> all, this);
        }

        private boolean isRunning() {
            return rank.isInJob() && !rank.leaving;
        }

        private void propose() {
            if (isRunning()) {
                consensus.propose(proposal(decisions.size(), rank.number));
                match();
            }
        }

        /** As in the message layer, what comes after its sender's verdict is dropped. */
        private void arrive(Envelope envelope, long[] numbers) {
            if (!rank.verdicts.containsKey(envelope.sender())) {
                arrived.put(envelope, numbers);
                match();
            }
        }

        private void match() {
            while (isRunning() && matchOne()) {
                // Each message may lead to another receive.
            }
            if (consensus.isDecided()) {
                decisions.add(consensus.decision());
                consensus = next();
                if (decisions.size() < rounds) {
                    computeThenPropose();
                }
            }
        }

        private boolean matchOne() {
            for (int other : expected.keySet()) {
                long[] message = arrived.remove(new Envelope(decisions.size(), other, expected.get(other)));
                if (message != null || rank.verdicts.containsKey(other)) {
                    expected.remove(other);
                    consensus.received(other, message);
                    return true;
                }
            }
            return false;
        }
    }
}
