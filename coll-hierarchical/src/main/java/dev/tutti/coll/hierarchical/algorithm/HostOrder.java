package dev.tutti.coll.hierarchical.algorithm;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.Circulant;
import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;

/** Rearranges a buffer with a block for each rank, so that the blocks of each host lie together. */
final class HostOrder {
    private final HostGroups groups;
    private final Shape shape;
    private final long[] offsets;

    HostOrder(HostGroups groups, Shape shape) {
        this.groups = groups;
        this.shape = shape;
        offsets = new long[groups.size() + 1];
        for (int position = 0; position < groups.size(); position++) {
            offsets[position + 1] = offsets[position]
                    + (isUneven() ? shape.input(groups.rankAt(position)).length() : shape.bytes());
        }
    }

    /** Returns the bytes before a position's block. */
    long offset(int position) {
        return offsets[position];
    }

    /** Returns where a buffer's blocks can lie in host order: in itself if that is its order, and else in scratch. */
    Region room(Schedule.Builder schedule, Region buffer) {
        return groups.isInRankOrder() ? buffer : schedule.scratch(buffer.length());
    }

    /** Adds the copies from a buffer to its {@link #room}, and returns that. */
    Region pack(Schedule.Builder schedule, Region buffer) {
        Region room = room(schedule, buffer);
        for (int rank = 0; rank < groups.size(); rank++) {
            schedule.copy(byRank(buffer, rank), byPosition(room, rank));
        }
        return room;
    }

    /** Adds the copies to a buffer from its {@link #room}. */
    void unpack(Schedule.Builder schedule, Region room, Region buffer) {
        for (int rank = 0; rank < groups.size(); rank++) {
            schedule.copy(byPosition(room, rank), byRank(buffer, rank));
        }
    }

    /** Returns the leaders' circulant graph, in which each has its host's blocks. */
    Circulant amongLeaders(Schedule.Builder schedule) {
        return new Circulant(
                schedule,
                groups.across(shape.rank()),
                host -> groups.member(host, 0),
                host -> offsets[groups.start(host)]);
    }

    private Region byRank(Region buffer, int rank) {
        return isUneven()
                ? buffer.slice(shape.input(0, rank).length(), shape.input(rank).length())
                : buffer.slice(rank * shape.bytes(), shape.bytes());
    }

    private Region byPosition(Region room, int rank) {
        int position = groups.positionOf(rank);
        return room.slice(offsets[position], offsets[position + 1] - offsets[position]);
    }

    private boolean isUneven() {
        return shape.kind() == Kind.REDUCE_SCATTER;
    }
}
