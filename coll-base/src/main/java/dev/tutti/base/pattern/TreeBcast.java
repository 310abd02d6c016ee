package dev.tutti.base.pattern;

import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;

/** The phase that sends the root's data down a tree: a rank passes one segment on while it receives the next. */
public final class TreeBcast {
    private TreeBcast() {}

    /** Adds the phase, in segments of so many bytes; 0 for whole messages. */
    public static void plan(Schedule.Builder schedule, Tree tree, Region data, long segmentSize) {
        Schedule.Stages pipeline = schedule.pipeline(segmentSize);
        pipeline.stage().receive(data, tree.parent());
        Schedule.Messages down = pipeline.stage();
        for (int child : tree.children()) {
            down.send(data, child);
        }
    }
}
