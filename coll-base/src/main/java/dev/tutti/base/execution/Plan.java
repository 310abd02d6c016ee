package dev.tutti.base.execution;

import dev.tutti.coll.Schedule;
import dev.tutti.coll.Step;
import java.util.List;

/** A schedule, compiled for {@link ScheduleTask}. */
final class Plan {
    /** Each is a {@link Step.Copy}, a {@link Step.Reduce} or an {@link MessageStep}. */
    final Object[] actions;

    /** The scratch that the algorithm asked for. */
    final long scratchBytes;

    /** That, and behind it the room for messages that arrive while their target is still being sent. */
    final long scratchAndStagingBytes;

    final boolean usersChoice;

    final String algorithm;

    Plan(Schedule schedule, String algorithm, boolean usersChoice) {
        this.algorithm = algorithm;
        this.usersChoice = usersChoice;
        List<Step> steps = schedule.steps();
        actions = new Object[steps.size()];
        scratchBytes = schedule.scratchBytes();
        long end = scratchBytes;
        for (int index = 0; index < actions.length; index++) {
            Step step = steps.get(index);
            if (step instanceof Step.Round round) {
                actions[index] = new MessageStep(List.of(round), Long.MAX_VALUE, 1, scratchBytes);
            } else if (step instanceof Step.Pipeline loop) {
                actions[index] = new MessageStep(loop.stages(), loop.segmentSize(), loop.rounds(), scratchBytes);
            } else {
                actions[index] = step;
            }
            if (actions[index] instanceof MessageStep messages) {
                end = Math.max(end, messages.stagingEnd);
            }
        }
        scratchAndStagingBytes = end;
    }
}
