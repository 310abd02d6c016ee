package dev.tutti.runtime.membership;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Runs one consensus with its events in any order: a message may take any time, and each participant hears of deaths
 * late and in an order of its own. Deaths fall between any two events, and often on the root or on one that has decided.
 */
class ConsensusTest {
    private static final int SCHEDULES = Integer.getInteger("simulation.schedules", 6_000);

    @Test
    void withoutDeathsItTakesFourMessagesForEachParticipantButOne() {
        for (int size = 1; size <= 40; size++) {
            assertThat(new Schedule(size, 0, size).run()).isEqualTo(4 * (size - 1));
        }
    }

    @Test
    void allThatDecideHaveOneTallyOfAllSurvivorsAndDeathsAddFewMessages() {
        for (int seed = 0; seed < SCHEDULES; seed++) {
            int size = 2 + seed % (seed % 16 == 0 ? 63 : 11);
            int deaths = 1 + new SplittableRandom(~seed).nextInt(size - 1);
            int levels = Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
            try {
                assertThat(new Schedule(size, deaths, seed).run()).isLessThanOrEqualTo(4 * (size + deaths * levels));
            } catch (AssertionError e) {
                throw new AssertionError("Seed " + seed + ", " + size + " participants", e);
            }
        }
    }

    private static final class Schedule {
        private final int size;
        private final SplittableRandom random;
        private final List<Participant> participants = new ArrayList<>();
        private final List<Runnable> events = new ArrayList<>();
        private final BitSet dead = new BitSet();
        private int deathsLeft;
        private int messages;

        Schedule(int size, int deaths, long seed) {
            this.size = size;
            deathsLeft = deaths;
            random = new SplittableRandom(seed);
            IntStream.range(0, size).forEach(self -> participants.add(new Participant(self)));
        }

        /** Returns how many messages were sent. */
        int run() {
            participants.forEach(participant -> participant.later(participant::start));
            int odds = 2 + random.nextInt(6 * size / (1 + deathsLeft) + 8);
            int firstDeath = random.nextInt(5 * size);
            for (int step = 0; !events.isEmpty(); step++) {
                // Preferring the newest events leaves some messages under way for very long.
                int from = random.nextBoolean() ? 0 : Math.max(0, events.size() - 2);
                events.remove(random.nextInt(from, events.size())).run();
                if (deathsLeft > 0 && step >= firstDeath && random.nextInt(odds) == 0) {
                    kill(victim());
                }
            }
            check();
            return messages;
        }

        private Participant victim() {
            List<Participant> alive =
                    participants.stream().filter(each -> !dead.get(each.self)).toList();
            Participant any = alive.get(random.nextInt(alive.size()));
            return switch (random.nextInt(3)) {
                case 0 -> alive.getFirst();
                case 1 ->
                    alive.stream().filter(Participant::hasDecided).findAny().orElse(any);
                default -> any;
            };
        }

        private void kill(Participant victim) {
            deathsLeft--;
            dead.set(victim.self);
            for (Participant other : participants) {
                other.later(() -> {
                    other.gone.set(victim.self);
                    other.sequence.participantGone();
                });
            }
        }

        private void check() {
            Participant survivor = participants.get(dead.nextClearBit(0));
            Tally decision = survivor.consensus.decision().orElseThrow(() -> new AssertionError("It hangs."));
            int[] counted = IntStream.range(0, size).filter(decision::counts).toArray();
            assertThat(decision.numbers())
                    .isEqualTo(Arrays.stream(counted).asLongStream().toArray());
            assertThat(~decision.flags())
                    .isEqualTo(
                            Arrays.stream(counted).mapToLong(self -> 1L << self).sum());
            for (Participant each : participants) {
                boolean right = each.hasDecided()
                        ? decision.counts(each.self)
                                && Arrays.equals(each.consensus.decision().get().encode(), decision.encode())
                        : dead.get(each.self);
                if (!right) {
                    throw new AssertionError(each.self + " hangs, or is at odds with " + Arrays.toString(counted));
                }
            }
        }

        private final class Participant implements Consensus.Network {
            final int self;
            final ConsensusSequence sequence;
            final BitSet gone = new BitSet();
            final Map<Integer, Queue<ConsensusMessage>> inFlight = new HashMap<>();
            Consensus consensus;

            Participant(int self) {
                this.self = self;
                sequence = new ConsensusSequence(self, size, this);
            }

            void start() {
                consensus = sequence.start(~(1L << self), self);
            }

            boolean hasDecided() {
                return consensus != null && consensus.decision().isPresent();
            }

            void later(Runnable event) {
                events.add(() -> {
                    if (!dead.get(self)) {
                        event.run();
                    }
                });
            }

            @Override
            public void send(int other, ConsensusMessage message) {
                messages++;
                Participant receiver = participants.get(other);
                Queue<ConsensusMessage> pipe = inFlight.computeIfAbsent(other, _ -> new ArrayDeque<>());
                pipe.add(message);
                receiver.later(() -> {
                    ConsensusMessage next = pipe.remove();
                    if (!receiver.isGone(self)) {
                        receiver.sequence.receive(self, next);
                    }
                });
            }

            @Override
            public boolean isGone(int other) {
                return gone.get(other);
            }
        }
    }
}
