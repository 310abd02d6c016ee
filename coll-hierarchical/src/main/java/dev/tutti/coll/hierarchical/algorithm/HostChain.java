package dev.tutti.coll.hierarchical.algorithm;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.base.pattern.Split;
import dev.tutti.base.pattern.Tree;
import dev.tutti.base.pattern.TreeBcast;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;
import java.util.ArrayList;
import java.util.List;

/**
 * Pipelines a long bcast or reduce through a chain of the leaders, with a chain within each host hanging from each. The root
 * leads its host, so each byte crosses a link once. A reduce needs two segments of scratch.
 */
public final class HostChain extends NamedAlgorithm {
    private final HostGroups hosts;
    private final long segmentSize;

    public HostChain(Kind kind, HostGroups hosts, long segmentSize) {
        super(
                kind,
                "host_chain",
                "Segments follow a chain of the leaders, and a chain within each host.",
                Requirement.COMMUTATIVE_OP);
        this.hosts = hosts;
        this.segmentSize = segmentSize;
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        Tree tree = tree(hosts.from(shape.root()), shape.rank());
        if (kind() == Kind.BCAST) {
            TreeBcast.plan(schedule, tree, shape.output(), segmentSize);
            return;
        }
        int segments = Math.clamp(Math.ceilDiv(shape.bytes(), segmentSize), 1, Integer.MAX_VALUE);
        Split input = new Split(shape.input(), segments, shape.unit());
        long room = tree.isRoot() || tree.children().isEmpty() ? 0 : input.offset(1);
        Region[] buffers = {schedule.scratch(room), schedule.scratch(room)};
        // One segment leaves in the round in which the next begins to arrive.
        Schedule.Messages round = schedule.round();
        for (int segment = 0; segment < segments; segment++) {
            Region partial = input.part(segment);
            for (int child : tree.children().reversed()) {
                Region sum = tree.isRoot()
                        ? shape.output().slice(input.offset(segment), partial.length())
                        : buffers[segment % 2].slice(0, partial.length());
                round.receiveReduce(partial, sum, child, Side.RIGHT);
                round = schedule.round();
                partial = sum;
            }
            round = tree.children().isEmpty() ? schedule.round() : round;
            round.send(partial, tree.parent());
        }
    }

    private static Tree tree(HostGroups groups, int rank) {
        int host = groups.hostOf(rank);
        int local = groups.localRankOf(rank);
        List<Integer> children = new ArrayList<>();
        children.add(local == 0 ? groups.member(host + 1, 0) : NULL_RANK);
        children.add(groups.member(host, local + 1));
        children.removeIf(child -> child == NULL_RANK);
        return new Tree(local == 0 ? groups.member(host - 1, 0) : groups.member(host, local - 1), children);
    }
}
