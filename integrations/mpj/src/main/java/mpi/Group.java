package mpi;

import java.util.Arrays;
import java.util.stream.IntStream;

/** An ordered set of the job's ranks. */
public final class Group {
    final dev.tutti.Group members;

    /** This process's rank in the job; UNDEFINED in the predefined groups, which are empty. */
    private final int self;

    Group(dev.tutti.Group members, int self) {
        this.members = members;
        this.self = self;
    }

    /** Returns the number of members. */
    public int Size() {
        return members.size();
    }

    /** Returns this process's rank in it, or {@link MPI#UNDEFINED}. */
    public int Rank() {
        return self == MPI.UNDEFINED
                ? self
                : dev.tutti.Group.of(self).translate(0, members).orElse(MPI.UNDEFINED);
    }

    /** Returns the ranks in the second group of members of the first; {@link MPI#UNDEFINED} for one that it lacks. */
    public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) {
        return MPIException.translating(() -> Arrays.stream(ranks1)
                .map(rank -> rank == MPI.PROC_NULL
                        ? rank
                        : group1.members.translate(rank, group2.members).orElse(MPI.UNDEFINED))
                .toArray());
    }

    /** Returns {@link MPI#IDENT}, {@link MPI#SIMILAR} if only the order differs, or {@link MPI#UNEQUAL}. */
    public static int Compare(Group group1, Group group2) {
        if (group1.members.equals(group2.members)) {
            return MPI.IDENT;
        }
        return group1.members.sameMembers(group2.members) ? MPI.SIMILAR : MPI.UNEQUAL;
    }

    /** Returns the first group's members, and then those that only the second has. */
    public static Group Union(Group group1, Group group2) {
        return new Group(group1.members.union(group2.members), Math.max(group1.self, group2.self));
    }

    /** Returns the first group's members that the second has too. */
    public static Group Intersection(Group group1, Group group2) {
        return new Group(group1.members.intersection(group2.members), group1.self);
    }

    /** Returns the first group's members that the second lacks. */
    public static Group Difference(Group group1, Group group2) {
        return new Group(group1.members.difference(group2.members), group1.self);
    }

    /** Returns the members with these ranks, in the order given. */
    public Group Incl(int[] ranks) {
        return new Group(MPIException.translating(() -> members.include(ranks)), self);
    }

    /** Returns the members without these ranks. */
    public Group Excl(int[] ranks) {
        return new Group(MPIException.translating(() -> members.exclude(ranks)), self);
    }

    /** As {@link #Incl}, for ranges of first rank, last rank and stride. */
    public Group Range_incl(int[][] ranges) {
        return Incl(Arrays.stream(ranges).flatMapToInt(this::expand).toArray());
    }

    /** As {@link #Excl}, for ranges of first rank, last rank and stride. */
    public Group Range_excl(int[][] ranges) {
        return Excl(Arrays.stream(ranges).flatMapToInt(this::expand).toArray());
    }

    private IntStream expand(int[] range) {
        if (range.length != 3 || range[2] == 0) {
            throw new MPIException(
                    Arrays.toString(range) + " is not a first rank, a last one and a stride other than 0.");
        }
        long count = Math.floorDiv((long) range[1] - range[0], range[2]) + 1;
        // One more than there are members is enough for the range to be refused.
        return IntStream.range(0, Math.clamp(count, 0, Size() + 1)).map(step -> range[0] + step * range[2]);
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    /** As {@link #free}. */
    @Override
    @SuppressWarnings({"removal", "Finalize"}) // Programs call it. The JVM skips one that is empty.
    public void finalize() {}
}
