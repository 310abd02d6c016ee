package dev.tutti.base.algorithm.inter;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** One round, in which each block travels once. Each rank starts with another peer, to spread the load. */
final class InterAlltoall extends NamedAlgorithm {
    InterAlltoall(Kind kind) {
        super(kind, "linear", "Every rank exchanges with every rank of the other group at once.");
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Schedule.Messages round = schedule.round();
        for (int turn = 0; turn < shape.remoteSize(); turn++) {
            int remote = (shape.rank() + turn) % shape.remoteSize();
            round.send(shape.input(remote), shape.size() + remote).receive(shape.output(remote), shape.size() + remote);
        }
    }
}
