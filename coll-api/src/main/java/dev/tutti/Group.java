package dev.tutti;

import java.util.Arrays;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of a job's ranks. A member's place in the order is its rank in the group. */
public final class Group {
    private final int[] members;

    private Group(IntStream members) {
        this.members = members.toArray();
    }

    /** Returns the group of the ranks with these numbers in the job, in this order. */
    public static Group of(int... jobRanks) {
        checkRanks("jobRanks", jobRanks, Integer.MAX_VALUE);
        return new Group(Arrays.stream(jobRanks));
    }

    /** Returns the number of members. */
    public int size() {
        return members.length;
    }

    /** Returns the members' numbers in the job, in order. */
    public int[] jobRanks() {
        return members.clone();
    }

    /** Returns the rank in another group of this group's member, if it is in both. */
    public OptionalInt translate(int rank, Group other) {
        checkRanks("rank", new int[] {rank}, size());
        return IntStream.range(0, other.size())
                .filter(candidate -> other.members[candidate] == members[rank])
                .findFirst();
    }

    /** Returns the members with these ranks, in the order given. */
    public Group include(int... ranks) {
        checkRanks("ranks", ranks, size());
        return new Group(Arrays.stream(ranks).map(rank -> members[rank]));
    }

    /** Returns the members without these ranks. */
    public Group exclude(int... ranks) {
        return difference(include(ranks));
    }

    /** Returns this group's members, and then those that only the other has. */
    public Group union(Group other) {
        return new Group(IntStream.concat(Arrays.stream(members), Arrays.stream(other.members))
                .distinct());
    }

    /** Returns the members that the other group has too, in this one's order. */
    public Group intersection(Group other) {
        return new Group(Arrays.stream(members).filter(other.asSet()::contains));
    }

    /** Returns the members that the other group lacks. */
    public Group difference(Group other) {
        Set<Integer> others = other.asSet();
        return new Group(Arrays.stream(members).filter(member -> !others.contains(member)));
    }

    /** Returns whether the groups have the same members, in whatever order; {@link #equals} also asks for the order. */
    public boolean sameMembers(Group other) {
        return asSet().equals(other.asSet());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Group group && Arrays.equals(members, group.members);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(members);
    }

    @Override
    public String toString() {
        return Arrays.toString(members);
    }

    private Set<Integer> asSet() {
        return Arrays.stream(members).boxed().collect(Collectors.toSet());
    }

    private static void checkRanks(String argument, int[] ranks, int limit) {
        for (int rank : ranks) {
            if (rank < 0 || rank >= limit) {
                throw new BadArgumentException(argument, rank + " is not from 0 to " + (limit - 1) + ".");
            }
        }
        if (Arrays.stream(ranks).distinct().count() < ranks.length) {
            throw new BadArgumentException(argument, Arrays.toString(ranks) + " names a rank twice.");
        }
    }
}
