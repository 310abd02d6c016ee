package dev.tutti.coll.hierarchical.algorithm;

import static dev.tutti.Communicator.NULL_RANK;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.base.pattern.RankRing;
import dev.tutti.base.pattern.Requirement;
import dev.tutti.base.pattern.Split;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;
import java.util.function.IntFunction;

/**
 * Pipelines a long allgather, reduce-scatter or allreduce through a ring of the leaders and a chain within each host, so
 * that the hosts' own work overlaps the network's.
 *
 * <pre>
 *   leaders    0 → 3 → 5 → 0    an allgather's segments follow the arrows;
 *              ↓   ↓   ↓        a reduce-scatter's go against them, and are summed on the way
 *              1   4   6
 *              ↓
 *              2
 * </pre>
 *
 * A <em>lap</em> moves one segment of every block. A leader takes the blocks in <em>turns</em>, one a round: first its own
 * host's, and then the others as they come round the ring. So each byte crosses a link at most once, and the scratch is a
 * few segments for each rank of a host, however long the message. An allreduce has one block for each host; it is a
 * reduce-scatter and then an allgather.
 */
public final class HostRing extends NamedAlgorithm {
    private final HostGroups groups;
    private final long segmentSize;

    public HostRing(Kind kind, HostGroups groups, long segmentSize) {
        super(
                kind,
                "host_ring",
                "Segments go round a ring of the leaders, and along a chain within each host.",
                Requirement.COMMUTATIVE_OP);
        this.groups = groups;
        this.segmentSize = segmentSize;
    }

    @Override
    public void plan(Shape shape, Schedule.Builder schedule) {
        switch (kind()) {
            case ALLGATHER -> {
                schedule.copy(shape.input(), shape.output(shape.rank()));
                new Laps(shape, schedule, block -> shape.output(groups.rankAt(block))).allgather();
            }
            case ALLREDUCE -> {
                Split input = new Split(shape.input(), groups.hosts(), shape.unit());
                Split output = new Split(shape.output(), groups.hosts(), shape.unit());
                new Laps(shape, schedule, input::part).reduceScatter(output.part(groups.hostOf(shape.rank())));
                new Laps(shape, schedule, output::part).allgather();
            }
            default ->
                new Laps(shape, schedule, block -> shape.input(groups.rankAt(block))).reduceScatter(shape.output());
        }
    }

    /** One rank's part in all laps of one direction. */
    private final class Laps {
        private final Shape shape;
        private final IntFunction<Region> blocks;
        private final boolean blockPerHost = kind() == Kind.ALLREDUCE;
        private final int turns = blockPerHost ? groups.hosts() : groups.size();
        private final RankRing hosts;
        private final int depth;
        private final int laps;
        private final Timetable rounds;

        /** The rounds between two laps. The next starts as soon as this one has left the network. */
        private final int stride = turns - (blockPerHost ? 1 : groups.fewestOnAHost());

        Laps(Shape shape, Schedule.Builder schedule, IntFunction<Region> blocks) {
            this.shape = shape;
            this.blocks = blocks;
            hosts = groups.across(shape.rank());
            depth = groups.localRankOf(shape.rank());
            long longest = 0;
            for (int block = 0; block < turns; block++) {
                longest = Math.max(longest, blocks.apply(block).length());
            }
            laps = Math.clamp(Math.ceilDiv(longest, segmentSize), 1, Integer.MAX_VALUE);
            rounds = new Timetable(schedule, Math.ceilDiv(longest / shape.unit(), laps) * shape.unit());
        }

        void allgather() {
            int own = blocksOn(hosts.rank());
            for (int lap = 0; lap < laps; lap++) {
                for (int turn = 0; turn < turns; turn++) {
                    Region segment = segment(blockAt(turn), lap);
                    int round = lap * stride + turn + 1;
                    if (depth > 0) {
                        rounds.at(round - 1).send(segment, ownerAt(turn) == depth ? member(0) : NULL_RANK);
                        rounds.at(round + depth - 1).receive(segment, member(depth - 1));
                    } else {
                        int source = turn < own ? otherOwnerAt(turn) : leader(hosts.previous());
                        rounds.at(turn < own ? round - 1 : round - own).receive(segment, source);
                        rounds.at(round).send(segment, nextLeaderAt(turn));
                    }
                    rounds.at(round + depth).send(segment, member(depth + 1));
                }
            }
        }

        /** The allgather backwards. A leader takes the chain's sum a round before the ring's, as both write one target. */
        void reduceScatter(Region output) {
            int own = blocksOn(hosts.rank());
            for (int lap = 0; lap < laps; lap++) {
                Region result = segment(output, lap);
                for (int turn = turns - 1; turn >= 0; turn--) {
                    // In this round the leader adds the ring's sum to its host's.
                    int round = lap * stride + turns - 1 - turn + groups.mostOnAHost();
                    int first = round - depth - 1;
                    int last = depth > 0 ? round - depth : round + (turn < own ? 1 : own);
                    int ring = depth > 0 ? NULL_RANK : nextLeaderAt(turn);
                    boolean finishes = depth == 0 && ownerAt(turn) == 0;
                    Region partial = segment(blockAt(turn), lap);
                    if (member(depth + 1) != NULL_RANK || ring != NULL_RANK) {
                        Region sum = finishes ? result : rounds.scratch(partial.length(), first, last);
                        rounds.at(first).receiveReduce(partial, sum, member(depth + 1), Side.RIGHT);
                        partial = member(depth + 1) == NULL_RANK ? partial : sum;
                        rounds.at(round).receiveReduce(partial, sum, ring, Side.RIGHT);
                        partial = sum;
                    }
                    int onward = turn < own ? otherOwnerAt(turn) : leader(hosts.previous());
                    rounds.at(last).send(partial, depth > 0 ? member(depth - 1) : onward);
                    rounds.at(round + 1).receive(result, depth > 0 && ownerAt(turn) == depth ? member(0) : NULL_RANK);
                }
            }
        }

        private Region blockAt(int turn) {
            int end = blockPerHost ? hosts.rank() + 1 : groups.start(hosts.rank() + 1);
            return blocks.apply(Math.floorMod(end - 1 - turn, turns));
        }

        private Region segment(Region block, int lap) {
            return new Split(block, laps, shape.unit()).part(lap);
        }

        /** Returns the local rank whose block has a turn, which is negative for another host's. */
        private int ownerAt(int turn) {
            return blocksOn(hosts.rank()) - 1 - turn;
        }

        /** Returns the rank whose block has a turn, if that is on this host and is not the leader. */
        private int otherOwnerAt(int turn) {
            return ownerAt(turn) > 0 ? member(ownerAt(turn)) : NULL_RANK;
        }

        /** Returns the next leader, unless the turn's block is from its own host. */
        private int nextLeaderAt(int turn) {
            return turn < turns - blocksOn(hosts.next()) ? leader(hosts.next()) : NULL_RANK;
        }

        private int blocksOn(int host) {
            return blockPerHost ? 1 : groups.ranksOn(host);
        }

        private int leader(int host) {
            return groups.member(host, 0);
        }

        private int member(int localRank) {
            return groups.member(hosts.rank(), localRank);
        }
    }
}
