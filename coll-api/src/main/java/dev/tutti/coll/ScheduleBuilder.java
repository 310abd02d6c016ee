package dev.tutti.coll;

import dev.tutti.Communicator;
import dev.tutti.coll.Region.Buffer;
import dev.tutti.coll.Step.Receive;
import dev.tutti.coll.Step.Round;
import dev.tutti.coll.Step.Send;
import java.util.ArrayList;
import java.util.List;

/** Collects an algorithm's steps, and refuses at once those that are wrong whatever the other ranks do. */
final class ScheduleBuilder implements Schedule.Builder {
    private static final int SCRATCH_ALIGNMENT = 16;

    private final Shape shape;
    private final long inputBytes;
    private final long outputBytes;
    private final List<OpenStep> openSteps = new ArrayList<>();
    private long scratchBytes;

    ScheduleBuilder(Shape shape) {
        this.shape = shape;
        inputBytes = shape.inPlace() ? 0 : shape.input().length();
        outputBytes = Math.max(
                shape.output().length(), shape.inPlace() ? shape.input().length() : 0);
        if (shape.stagesInput()) {
            copy(shape.output(), scratch(shape.input().length()));
        } else if (shape.stagesOutput()) {
            scratchBytes = shape.output().length();
        }
    }

    Schedule build() {
        if (shape.stagesOutput()) {
            copy(shape.output(), new Region(Buffer.OUTPUT, 0, shape.output().length()));
        }
        List<Step> steps = new ArrayList<>(openSteps.size());
        for (OpenStep openStep : openSteps) {
            openStep.addTo(steps);
        }
        return new Schedule(steps, scratchBytes);
    }

    @Override
    public Region scratch(long bytes) {
        Region region =
                new Region(Buffer.SCRATCH, Math.ceilDiv(scratchBytes, SCRATCH_ALIGNMENT) * SCRATCH_ALIGNMENT, bytes);
        scratchBytes = region.end();
        return region;
    }

    @Override
    public void copy(Region source, Region target) {
        if (!source.equals(target)) {
            checkOperand(source, target);
            if (target.length() > 0) {
                openSteps.add(new Local(new Step.Copy(source, target)));
            }
        }
    }

    @Override
    public void reduce(Region left, Region right, Region target) {
        checkOperand(left, target);
        checkOperand(right, target);
        checkWholeUnits(target);
        if (target.length() > 0) {
            openSteps.add(new Local(new Step.Reduce(left, right, target)));
        }
    }

    @Override
    public Schedule.Messages round() {
        Stage round = new Stage();
        openSteps.add(round);
        return round;
    }

    @Override
    public Schedule.Stages pipeline(long segmentSize) {
        Shape.requireAtLeast(0, segmentSize, "segment size");
        Loop loop = new Loop(segmentSize == 0 ? 0 : Math.max(1, segmentSize / shape.unit()) * shape.unit());
        openSteps.add(loop);
        return loop;
    }

    private void checkOperand(Region operand, Region target) {
        checkInside(operand);
        checkTarget(target);
        if (operand.length() != target.length()) {
            throw refusal(operand + " and " + target + " differ in length");
        }
        if (operand.overlaps(target) && operand.offset() != target.offset()) {
            throw refusal(operand + " and " + target + " overlap in part");
        }
    }

    private void checkTarget(Region target) {
        checkInside(target);
        if (target.buffer() == Buffer.INPUT && target.length() > 0) {
            throw refusal("it writes to " + target + ", the caller's send buffer");
        }
    }

    private void checkInside(Region region) {
        long bytes = switch (region.buffer()) {
            case INPUT -> inputBytes;
            case OUTPUT -> outputBytes;
            case SCRATCH -> scratchBytes;
        };
        if (region.end() > bytes) {
            throw refusal(region + " is outside its buffer of " + bytes + " bytes");
        }
    }

    private void checkWholeUnits(Region region) {
        if (region.length() % shape.unit() != 0) {
            throw refusal("it reduces " + region + ", which splits a unit of " + shape.unit() + " bytes");
        }
    }

    /** Throws for a peer out of range, and returns false for the null rank, whose messages are dropped. */
    private boolean checkPeer(int peer) {
        if (peer != Communicator.NULL_RANK && (peer < 0 || peer >= shape.size() + shape.remoteSize())) {
            throw refusal("there is no peer " + peer);
        }
        return peer != Communicator.NULL_RANK;
    }

    private IllegalArgumentException refusal(String reason) {
        return new IllegalArgumentException("The schedule is wrong: " + reason + " (" + shape + ").");
    }

    /** A step to which the algorithm may still add messages. */
    interface OpenStep {
        void addTo(List<Step> steps);
    }

    private record Local(Step step) implements OpenStep {
        @Override
        public void addTo(List<Step> steps) {
            steps.add(step);
        }
    }

    final class Stage implements Schedule.Messages, OpenStep {
        private final List<Send> sends = new ArrayList<>();
        private final List<Receive> receives = new ArrayList<>();

        @Override
        public Schedule.Messages send(Region source, int peer) {
            if (checkPeer(peer)) {
                checkInside(source);
                sends.add(new Send(source, peer));
            }
            return this;
        }

        @Override
        public Schedule.Messages receive(Region target, int peer) {
            if (checkPeer(peer)) {
                checkTarget(target);
                receives.add(new Receive.Plain(target, peer));
            }
            return this;
        }

        @Override
        public Schedule.Messages receiveReduce(Region own, Region target, int peer, Side incoming) {
            if (checkPeer(peer)) {
                checkOperand(own, target);
                checkWholeUnits(target);
                receives.add(new Receive.Reducing(own, target, peer, incoming));
            }
            return this;
        }

        @Override
        public void addTo(List<Step> steps) {
            if (!isEmpty()) {
                steps.add(toRound());
            }
        }

        private boolean isEmpty() {
            return sends.isEmpty() && receives.isEmpty();
        }

        private Round toRound() {
            return new Round(sends, receives);
        }
    }

    final class Loop implements Schedule.Stages, OpenStep {
        private final long segmentSize;
        private final List<Stage> stages = new ArrayList<>();

        private Loop(long segmentSize) {
            this.segmentSize = segmentSize;
        }

        @Override
        public Schedule.Messages stage() {
            Stage stage = new Stage();
            stages.add(stage);
            return stage;
        }

        @Override
        public void addTo(List<Step> steps) {
            List<Round> rounds = new ArrayList<>();
            for (Stage stage : stages) {
                if (!stage.isEmpty()) {
                    rounds.add(stage.toRound());
                }
            }
            if (segmentSize == 0) {
                steps.addAll(rounds);
            } else if (!rounds.isEmpty()) {
                steps.add(new Step.Pipeline(segmentSize, rounds));
            }
        }
    }
}
