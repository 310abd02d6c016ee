package dev.tutti.coll.check;

import dev.tutti.coll.Membership;
import java.util.BitSet;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Numbers a communicator's ranks alike on all of them. In an intercommunicator the first group is the one whose rank 0
 * comes first in the job.
 */
record Seats(Membership members, boolean ownGroupFirst) {
    static final int CHAIR = 0;

    private static final int MOST_RANGES = 6;

    static Seats of(Membership members) {
        return new Seats(members, members.remoteSize() == 0 || members.jobRank(0) < members.jobRank(members.size()));
    }

    int count() {
        return members.size() + members.remoteSize();
    }

    boolean isInter() {
        return members.remoteSize() > 0;
    }

    int own() {
        return ofPeer(members.rank());
    }

    /** Returns the seat of a rank that the program names as a root, or has a block for. */
    int ofTarget(int rank) {
        return ofPeer(isInter() ? members.size() + rank : rank);
    }

    int ofPeer(int peer) {
        return ownGroupFirst ? peer : (peer + members.remoteSize()) % count();
    }

    int peer(int seat) {
        return ownGroupFirst ? seat : (seat + members.size()) % count();
    }

    int jobRank(int seat) {
        return members.jobRank(peer(seat));
    }

    /** Returns 0 for the first group, and 1 for the second. */
    int group(int seat) {
        return seat < firstGroup() ? 0 : 1;
    }

    String name(int seat) {
        BitSet one = new BitSet();
        one.set(seat);
        return name(one);
    }

    String name(BitSet some) {
        return (some.cardinality() == 1 ? "rank " : "ranks ") + list(some);
    }

    /** Lists ranks briefly, as in {@code 0-3, 7}; those of an intercommunicator as {@code A0-A3, B1}. */
    String list(BitSet some) {
        StringJoiner ranges = new StringJoiner(", ");
        int from = some.nextSetBit(0);
        for (int listed = 0; from >= 0 && listed < MOST_RANGES; listed++) {
            int end = some.nextClearBit(from);
            if (isInter() && group(from) == 0) {
                end = Math.min(end, firstGroup());
            }
            ranges.add(end == from + 1 ? label(from) : label(from) + "-" + label(end - 1));
            from = some.nextSetBit(end);
        }
        return from < 0 ? ranges.toString() : ranges + ", ... (" + some.cardinality() + " in all)";
    }

    /** Returns whether it is one group, whose ranks have other numbers in the job. */
    boolean isRenumbered() {
        return !isInter() && IntStream.range(0, count()).anyMatch(seat -> jobRank(seat) != seat);
    }

    /** Lists the numbers that some ranks of one group have in the job. */
    String listInJob(BitSet some) {
        BitSet jobRanks = new BitSet();
        some.stream().map(this::jobRank).forEach(jobRanks::set);
        return list(jobRanks);
    }

    /** Says which ranks of the job the labels of an intercommunicator stand for. */
    String legend() {
        return "A0 is rank " + jobRank(0) + " of the job, and B0 is rank " + jobRank(firstGroup()) + ".";
    }

    private String label(int seat) {
        if (!isInter()) {
            return Integer.toString(seat);
        }
        return group(seat) == 0 ? "A" + seat : "B" + (seat - firstGroup());
    }

    private int firstGroup() {
        return ownGroupFirst ? members.size() : members.remoteSize();
    }
}
