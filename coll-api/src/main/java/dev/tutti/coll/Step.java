package dev.tutti.coll;

import java.util.ArrayList;
import java.util.List;

/** One step of a {@link Schedule}, for code that runs, checks, costs or draws it. Each ends before the next begins. */
public sealed interface Step {
    /**
     * A local copy between regions that do not overlap.
     *
     * @param source what is read
     * @param target what is written
     */
    record Copy(Region source, Region target) implements Step {}

    /**
     * A local {@code target = left op right}.
     *
     * @param left the first operand
     * @param right the second operand
     * @param target one of the two, or apart from both
     */
    record Reduce(Region left, Region right, Region target) implements Step {}

    /**
     * Messages that are under way together; see {@link Schedule.Builder#round}.
     *
     * @param sends what leaves, in order
     * @param receives what arrives, in order
     */
    record Round(List<Send> sends, List<Receive> receives) implements Step {
        /** Copies the lists. */
        public Round {
            sends = List.copyOf(sends);
            receives = List.copyOf(receives);
        }
    }

    /**
     * A loop of rounds; see {@link Schedule.Builder#pipeline}. In round i, stage s moves segment i - s of its regions.
     *
     * @param segmentSize the bytes in each segment but a region's last, which is shorter and may be empty
     * @param stages the messages, whole
     */
    record Pipeline(long segmentSize, List<Round> stages) implements Step {
        /** Copies the list. */
        public Pipeline {
            stages = List.copyOf(stages);
        }

        /** Returns the number of its rounds. */
        public long rounds() {
            long rounds = 0;
            for (int stage = 0; stage < stages.size(); stage++) {
                for (Send send : stages.get(stage).sends()) {
                    rounds = Math.max(rounds, stage + segments(send.source()));
                }
                for (Receive receive : stages.get(stage).receives()) {
                    rounds = Math.max(rounds, stage + segments(receive.target()));
                }
            }
            return rounds;
        }

        /** Returns the number of messages that a region becomes. The last is short, so unequal lengths always show. */
        public long segments(Region region) {
            return region.length() / segmentSize + 1;
        }

        /** Returns one of its rounds. */
        public Round round(long index) {
            List<Send> sends = new ArrayList<>();
            List<Receive> receives = new ArrayList<>();
            for (int stage = 0; stage < stages.size() && stage <= index; stage++) {
                long segment = index - stage;
                for (Send send : stages.get(stage).sends()) {
                    if (segment < segments(send.source())) {
                        sends.add(new Send(cut(send.source(), segment), send.peer()));
                    }
                }
                for (Receive receive : stages.get(stage).receives()) {
                    if (segment < segments(receive.target())) {
                        receives.add(cut(receive, segment));
                    }
                }
            }
            return new Round(sends, receives);
        }

        private Receive cut(Receive receive, long segment) {
            Region target = cut(receive.target(), segment);
            return receive instanceof Receive.Reducing reducing
                    ? new Receive.Reducing(cut(reducing.own(), segment), target, receive.peer(), reducing.incoming())
                    : new Receive.Plain(target, receive.peer());
        }

        private Region cut(Region region, long segment) {
            long from = segment * segmentSize;
            return region.slice(from, Math.min(segmentSize, region.length() - from));
        }
    }

    /**
     * A message that leaves in a round.
     *
     * @param source its bytes
     * @param peer the rank that gets it
     */
    record Send(Region source, int peer) {}

    /** A message that arrives in a round. */
    sealed interface Receive {
        /** Returns what it writes. */
        Region target();

        /** Returns the rank that sends it. */
        int peer();

        /**
         * A message that is stored as it is.
         *
         * @param target where
         * @param peer the rank that sends it
         */
        record Plain(Region target, int peer) implements Receive {}

        /**
         * A message that is combined with local data as it arrives.
         *
         * @param own the other operand
         * @param target where the result goes: {@code own}, or apart from it
         * @param peer the rank that sends it
         * @param incoming which operand the message is
         */
        record Reducing(Region own, Region target, int peer, Side incoming) implements Receive {}
    }
}
