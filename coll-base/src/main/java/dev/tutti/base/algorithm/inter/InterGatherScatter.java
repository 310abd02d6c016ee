package dev.tutti.base.algorithm.inter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Each block travels once, between the root and a rank of the other group. */
final class InterGatherScatter extends NamedAlgorithm {
    InterGatherScatter(Kind kind) {
        super(kind, "linear", "The root exchanges with every rank of the other group.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        // Of the two loops, the one over the buffer that this rank lacks is empty.
        int first = shape.size() + (shape.isRoot() ? 0 : shape.root());
        Schedule.Messages round = schedule.round();
        for (int block = 0; block < shape.inputBlocks(); block++) {
            round.send(shape.input(block), first + block);
        }
        for (int block = 0; block < shape.outputBlocks(); block++) {
            round.receive(shape.output(block), first + block);
        }
    }
}
