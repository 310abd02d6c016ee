package dev.tutti.coll;

import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** What one rank does in one call: rounds of messages, with local copies and reductions between them. Immutable. */
public final class Schedule {
    private final List<Step> steps;
    private final long scratchBytes;

    Schedule(List<Step> steps, long scratchBytes) {
        this.steps = List.copyOf(steps);
        this.scratchBytes = scratchBytes;
    }

    /** Plans a call; throws {@link IllegalArgumentException} if the algorithm cannot run it. */
    public static Schedule of(Algorithm algorithm, Shape shape) {
        String obstacle = algorithm.kind() == shape.kind()
                ? algorithm.obstacle(shape).orElse(null)
                : "it is an algorithm for " + algorithm.kind();
        if (obstacle != null) {
            throw new IllegalArgumentException(
                    algorithm.name() + " cannot run this " + shape.kind() + ": " + obstacle + ".");
        }
        ScheduleBuilder builder = new ScheduleBuilder(shape);
        algorithm.plan(shape.withOptions(shape.options().readBy(algorithm)), builder);
        return builder.build();
    }

    /** Returns the steps, with each pipeline as one. */
    public List<Step> steps() {
        return steps;
    }

    /** Returns the steps, with each pipeline replaced by its rounds, which are made one at a time. */
    public Iterable<Step> unrolled() {
        return Unrolling::new;
    }

    /** Returns the size of the scratch buffer. */
    public long scratchBytes() {
        return scratchBytes;
    }

    /** Takes an algorithm's steps, in order. Tutti implements it, and may add methods. */
    public sealed interface Builder permits ScheduleBuilder {
        /** Returns so many bytes of scratch memory, apart from all that it returned before. */
        Region scratch(long bytes);

        /** Adds a copy between regions of one length, which do not overlap. A copy onto itself is dropped. */
        void copy(Region source, Region target);

        /** Adds {@code target = left op right}. The target is one of the two, or apart from both. */
        void reduce(Region left, Region right, Region target);

        /**
         * Adds a round, whose messages start together and all end before the next step. Its sends read the buffers as
         * they were when it began, so a receive may overwrite what is sent; but no receive may write what another one
         * reads or writes. Messages between two ranks pair up in order, and must be of one length, even 0. A send may
         * last until its receive has started.
         */
        Messages round();

        /**
         * Adds a loop of rounds that moves each message in segments of so many bytes, rounded to whole units of the op.
         * Each stage runs one segment behind the one before, so it can pass on what that one has received. With a size
         * of 0 the messages stay whole, and each stage is one round. Both ends of a message must cut it alike.
         */
        Stages pipeline(long segmentSize);
    }

    /** Takes the messages of a round. One whose peer is {@link dev.tutti.Communicator#NULL_RANK} is dropped. */
    public sealed interface Messages permits ScheduleBuilder.Stage {
        /** Adds a send. */
        Messages send(Region source, int peer);

        /** Adds a receive. */
        Messages receive(Region target, int peer);

        /**
         * Adds a receive that is combined with {@code own} as it arrives, the message being the operand on the given
         * side. The target is {@code own}, or apart from it.
         */
        Messages receiveReduce(Region own, Region target, int peer, Side incoming);
    }

    /** Takes the stages of a pipeline. */
    public sealed interface Stages permits ScheduleBuilder.Loop {
        /** Adds a stage. One that stays without messages is dropped. */
        Messages stage();
    }

    private final class Unrolling implements Iterator<Step> {
        private int index;
        private long round;
        private long rounds;

        @Override
        public boolean hasNext() {
            return index < steps.size();
        }

        @Override
        public Step next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            if (!(steps.get(index) instanceof Step.Pipeline pipeline)) {
                return steps.get(index++);
            }
            if (round == 0) {
                rounds = pipeline.rounds();
            }
            Step step = pipeline.round(round++);
            if (round == rounds) {
                round = 0;
                index++;
            }
            return step;
        }
    }
}
