package dev.tutti.runtime.membership;

import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.SimulatedJob.Rank;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A {@code grow} of a launched {@link SimulatedJob}, or else an {@code admit}. The membership protocol and the consensus
 * are the real ones, in both domains. The steps between them, whose real code blocks, are modelled on {@code DomainJoin}:
 *
 * <ol>
 *   <li>All connect to the new domain's coordinator, and the old ranks tell each other so by a collective.
 *   <li>All swap values through the coordinator, in rounds. After one of those a rank can follow it elsewhere.
 *   <li>They keep the domain if a consensus there counts every rank. A rank that gives up earlier aborts there.
 * </ol>
 */
final class SimulatedGrowth {
    private static final int ROUNDS = 5;
    private static final int ROUNDS_BEFORE_FAILOVER = 3;

    enum Stage {
        CONNECTING,
        AWAITING_OLD_RANKS,
        SWAPPING,
        COMMITTING,
        KEPT,
        DROPPED
    }

    final SimulatedJob old;
    final SimulatedJob grown;
    final SimulatedAgreements inOld;
    final SimulatedAgreements inGrown;

    /** Runs for each message of the old ranks' collective. */
    Runnable onSend = () -> {};

    /** Runs when a rank of the new domain has kept or dropped it. */
    Consumer<Rank> onEnd = _ -> {};

    private final List<Joiner> joiners = new ArrayList<>();
    private int published;

    SimulatedGrowth(SimulatedJob old, int newcomers, Random random) {
        this.old = old;
        grown = new SimulatedJob(old, newcomers);
        inOld = new SimulatedAgreements(old, random);
        inGrown = new SimulatedAgreements(grown, random);
        inGrown.onFinish = rank -> joiners.get(rank.number).decided();
        grown.atCoordinator = (_, _) -> collect();
        grown.atRank = (rank, _) -> joiners.get(rank).roundEnded();
        for (Rank rank : grown.ranks) {
            Joiner joiner = new Joiner(rank);
            joiners.add(joiner);
            grown.clock.after(random.nextInt(joiner.isOld() ? 20 : 200), () -> rank.node.execute(joiner::connect));
        }
    }

    Stage stage(Rank rank) {
        return joiners.get(rank.number).stage;
    }

    private void collect() {
        if (++published % grown.ranks.size() == 0) {
            for (Rank rank : grown.ranks) {
                grown.firstCoordinator.send(rank.number, ControlMessage.ofNumbers(Kind.ALLGATHER, 0));
            }
        }
    }

    private final class Joiner {
        final Rank rank;
        final BitSet connectedOldRanks = new BitSet();
        Stage stage = Stage.CONNECTING;
        boolean welcomed;
        int round;

        Joiner(Rank rank) {
            this.rank = rank;
            rank.onWelcome = this::welcomed;
            rank.onCoordinatorLost = () -> later(this::giveUp);
            rank.onAbort = () -> later(this::putOut);
            rank.onVerdict = rank.onVerdict.andThen(gone -> later(gone == rank.number ? this::putOut : this::giveUp));
            if (isOld()) {
                inOld().onAbort = () -> later(this::failCollective);
                inOld().onVerdict = inOld().onVerdict
                        .andThen(gone -> later(() -> {
                            if (gone == rank.number || !connectedOldRanks.get(gone)) {
                                failCollective();
                            }
                        }));
            }
            if (grown.launched) {
                rank.node.onDeath(() -> grown.clock.after(10, () -> grown.exited(rank)));
            } else if (!isOld()) {
                // The admitting rank watches each newcomer's connection to the lobby until it has joined.
                Joiner root = joiners.getFirst();
                grown.clock.after(
                        grown.timeouts.limit(),
                        () -> root.later(() -> {
                            if (!welcomed) {
                                root.giveUp();
                            }
                        }));
            }
        }

        boolean isOld() {
            return rank.number < old.ranks.size();
        }

        Rank inOld() {
            return old.ranks.get(rank.number);
        }

        void connect() {
            rank.connectFirst();
            // An attempt to connect has a time limit.
            grown.clock.after(
                    2 * grown.timeouts.limit(),
                    () -> later(() -> {
                        if (!welcomed) {
                            giveUp();
                        }
                    }));
        }

        void welcomed() {
            welcomed = true;
            if (stage == Stage.CONNECTING && isOld()) {
                stage = Stage.AWAITING_OLD_RANKS;
                tellOldRanks(other -> other.heardFrom(rank.number));
            } else if (stage == Stage.CONNECTING) {
                publish();
            }
        }

        void heardFrom(int other) {
            connectedOldRanks.set(other);
            if (stage == Stage.AWAITING_OLD_RANKS && connectedOldRanks.cardinality() == old.ranks.size()) {
                publish();
            }
        }

        void failCollective() {
            if (stage.compareTo(Stage.AWAITING_OLD_RANKS) <= 0) {
                giveUp();
            }
        }

        void publish() {
            stage = Stage.SWAPPING;
            if (rank.isInJob() && rank.verdicts.isEmpty()) {
                rank.member.send(ControlMessage.ofNumbers(Kind.ALLGATHER, rank.number));
            } else {
                giveUp();
            }
        }

        void roundEnded() {
            if (stage != Stage.SWAPPING) {
                return;
            }
            if (++round == ROUNDS_BEFORE_FAILOVER) {
                rank.enableFailover();
            }
            if (round < ROUNDS) {
                publish();
            } else {
                stage = Stage.COMMITTING;
                inGrown.run(rank, 1, true, 0);
            }
        }

        void decided() {
            if (stage == Stage.COMMITTING) {
                Tally decision = inGrown.decisions(rank).getFirst();
                end(IntStream.range(0, grown.ranks.size()).allMatch(decision::counts) ? Stage.KEPT : Stage.DROPPED);
            }
        }

        /** Once a rank has contributed to the consensus, only that decides. */
        void giveUp() {
            if (stage.compareTo(Stage.AWAITING_OLD_RANKS) <= 0 && isOld()) {
                tellOldRanks(Joiner::failCollective);
            }
            if (stage.compareTo(Stage.COMMITTING) < 0) {
                end(Stage.DROPPED);
            }
        }

        /** A rank that is put out during the consensus cannot know what the others do, and so must leave the job. */
        void putOut() {
            if (stage == Stage.COMMITTING) {
                if (isOld()) {
                    inOld().member.abort("was put out while the job grew");
                    inOld().leaving = true;
                }
                end(Stage.DROPPED);
            }
            giveUp();
        }

        private void end(Stage outcome) {
            stage = outcome;
            if (outcome == Stage.DROPPED) {
                rank.leaving = true;
                rank.member.abort("could not join");
            }
            onEnd.accept(rank);
        }

        private void tellOldRanks(Consumer<Joiner> message) {
            for (Joiner other : joiners.subList(0, old.ranks.size())) {
                grown.network.pipe(rank.node, other.rank.node).send(() -> message.accept(other));
                onSend.run();
            }
        }

        /** The program's thread acts after the thread of the membership protocol has told it. */
        private void later(Runnable action) {
            grown.clock.after(0, () -> rank.node.execute(action));
        }
    }
}
