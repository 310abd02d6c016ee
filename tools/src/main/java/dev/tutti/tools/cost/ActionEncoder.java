package dev.tutti.tools.cost;

import dev.tutti.coll.Schedule;
import dev.tutti.coll.Step;
import java.util.Arrays;
import java.util.List;

/** Turns one rank's schedule into {@link Action}s. Pipelines are unrolled, and the work between two rounds is summed. */
final class ActionEncoder {
    private final LengthTable lengths;
    private final int rank;
    private final int ranks;
    private int[] actions;
    private int count;
    private long copied;
    private long reduced;
    private long lastBytes;
    private int lastNumber;

    private ActionEncoder(int rank, int ranks, LengthTable lengths, int capacity) {
        this.rank = rank;
        this.ranks = ranks;
        this.lengths = lengths;
        actions = new int[capacity];
    }

    /** Returns the number of its sends and receives, without unrolling anything. */
    static long transfers(Schedule schedule) {
        long transfers = 0;
        for (Step step : schedule.steps()) {
            if (step instanceof Step.Round round) {
                transfers += round.sends().size() + round.receives().size();
            } else if (step instanceof Step.Pipeline pipeline) {
                for (Step.Round stage : pipeline.stages()) {
                    for (Step.Send send : stage.sends()) {
                        transfers += pipeline.segments(send.source());
                    }
                    for (Step.Receive receive : stage.receives()) {
                        transfers += pipeline.segments(receive.target());
                    }
                }
            }
        }
        return transfers;
    }

    static int[] record(Schedule schedule, int rank, int ranks, int transfers, LengthTable lengths) {
        ActionEncoder recorder = new ActionEncoder(rank, ranks, lengths, transfers + 4);
        for (Step step : schedule.unrolled()) {
            if (step instanceof Step.Copy copy) {
                recorder.copied += copy.target().length();
            } else if (step instanceof Step.Reduce reduce) {
                recorder.reduced += reduce.target().length();
            } else {
                recorder.add((Step.Round) step);
            }
        }
        recorder.addLocalWork();
        return Arrays.copyOf(recorder.actions, recorder.count);
    }

    private void add(Step.Round round) {
        List<Step.Receive> receives = round.receives();
        List<Step.Send> sends = round.sends();
        if (receives.isEmpty() && sends.isEmpty()) {
            return;
        }
        addLocalWork();
        for (int i = 0; i < receives.size(); i++) {
            Step.Receive receive = receives.get(i);
            int type = receive instanceof Step.Receive.Reducing ? Action.RECEIVE_AND_REDUCE : Action.RECEIVE;
            add(type, distanceTo(receive.peer()), receive.target().length());
        }
        for (int i = 0; i < sends.size(); i++) {
            add(
                    Action.SEND,
                    distanceTo(sends.get(i).peer()),
                    sends.get(i).source().length());
        }
        actions[count - 1] |= Action.ENDS_ROUND;
    }

    private int distanceTo(int peer) {
        return peer < rank ? peer - rank + ranks : peer - rank;
    }

    private void addLocalWork() {
        if (copied > 0) {
            add(Action.COPY, 0, copied);
        }
        if (reduced > 0) {
            add(Action.REDUCE, 0, reduced);
        }
        copied = 0;
        reduced = 0;
    }

    private void add(int type, int distance, long bytes) {
        if (bytes != lastBytes) {
            lastBytes = bytes;
            lastNumber = lengths.numberOf(bytes);
        }
        if (count == actions.length) {
            actions = Arrays.copyOf(actions, count + count / 2);
        }
        actions[count++] = Action.of(type, distance, lastNumber);
    }
}
