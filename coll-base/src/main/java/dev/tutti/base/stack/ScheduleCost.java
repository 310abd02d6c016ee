package dev.tutti.base.stack;

import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Step;

/** The cost of a call: for each figure, the maximum over all ranks. */
public record ScheduleCost(long rounds, long messages, long bytes, long scratchBytes) {
    /** Plans the call for every rank. */
    public static ScheduleCost of(Algorithm algorithm, Shape shape) {
        ScheduleCost most = new ScheduleCost(0, 0, 0, 0);
        for (int rank = 0; rank < shape.size(); rank++) {
            ScheduleCost own = of(Schedule.of(algorithm, shape.withRank(rank)));
            most = new ScheduleCost(
                    Math.max(most.rounds, own.rounds),
                    Math.max(most.messages, own.messages),
                    Math.max(most.bytes, own.bytes),
                    Math.max(most.scratchBytes, own.scratchBytes));
        }
        return most;
    }

    private static ScheduleCost of(Schedule schedule) {
        long rounds = 0;
        long messages = 0;
        long bytes = 0;
        for (Step step : schedule.steps()) {
            if (step instanceof Step.Round round) {
                rounds++;
                for (Step.Send send : round.sends()) {
                    messages++;
                    bytes += send.source().length();
                }
            } else if (step instanceof Step.Pipeline pipeline) {
                rounds += pipeline.rounds();
                for (Step.Round stage : pipeline.stages()) {
                    for (Step.Send send : stage.sends()) {
                        messages += pipeline.segments(send.source());
                        bytes += send.source().length();
                    }
                }
            }
        }
        return new ScheduleCost(rounds, messages, bytes, schedule.scratchBytes());
    }

    @Override
    public String toString() {
        return "The most on any rank: rounds " + rounds + ", messages sent " + messages + ", bytes sent " + bytes
                + ", bytes of scratch " + scratchBytes + ".";
    }
}
