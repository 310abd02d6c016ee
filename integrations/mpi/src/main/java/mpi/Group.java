package mpi;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of the job's ranks. */
public final class Group implements Freeable {
    private dev.tutti.@Nullable Group members;

    Group(dev.tutti.Group members) {
        this.members = members;
    }

    /** Returns the number of members. */
    public int getSize() throws MPIException {
        return Errors.compute(() -> members(this).size());
    }

    /** Returns this process's rank in it, or {@link MPI#UNDEFINED}. */
    public int getRank() throws MPIException {
        return Errors.compute(() -> dev.tutti.Group.of(ProcessState.current().rank())
                .translate(0, members(this))
                .orElse(MPI.UNDEFINED));
    }

    /** Returns the ranks in the second group of members of the first; {@link MPI#UNDEFINED} for those that it lacks. */
    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Errors.compute(() -> {
            dev.tutti.Group from = members(group1);
            dev.tutti.Group to = members(group2);
            return Arrays.stream(ranks1)
                    .map(rank -> rank == MPI.PROC_NULL
                            ? rank
                            : from.translate(rank, to).orElse(MPI.UNDEFINED))
                    .toArray();
        });
    }

    /** Returns {@link MPI#IDENT}, {@link MPI#SIMILAR} for the same members in another order, or {@link MPI#UNEQUAL}. */
    public static int compare(Group group1, Group group2) throws MPIException {
        return Errors.compute(() -> compare(members(group1), members(group2)));
    }

    /** Returns the members of the first, and then those that only the second has. */
    public static Group union(Group group1, Group group2) throws MPIException {
        return group1.derive(first -> first.union(members(group2)));
    }

    /** Returns the members of the first that the second has too. */
    public static Group intersection(Group group1, Group group2) throws MPIException {
        return group1.derive(first -> first.intersection(members(group2)));
    }

    /** Returns the members of the first that the second lacks. */
    public static Group difference(Group group1, Group group2) throws MPIException {
        return group1.derive(first -> first.difference(members(group2)));
    }

    /** Returns the members with these ranks, in the order given. */
    public Group incl(int[] ranks) throws MPIException {
        return derive(all -> all.include(ranks));
    }

    /** Returns the members without these ranks. */
    public Group excl(int[] ranks) throws MPIException {
        return derive(all -> all.exclude(ranks));
    }

    /** As {@link #incl}, with ranks as triples of first, last and stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return derive(all -> all.include(expand(ranges, all.size())));
    }

    /** As {@link #excl}, with ranks as triples of first, last and stride. */
    public Group rangeExcl(int[][] ranges) throws MPIException {
        return derive(all -> all.exclude(expand(ranges, all.size())));
    }

    @Override
    public void free() throws MPIException {
        Errors.attempt(() -> members(this));
        if (this != MPI.GROUP_EMPTY) {
            members = null;
        }
    }

    /** Returns whether it has been freed. */
    public boolean isNull() {
        return members == null;
    }

    static dev.tutti.Group members(@Nullable Group group) {
        return MpiArguments.notNull(
                group == null ? null : group.members, MPI.ERR_GROUP, "The group has been freed, or");
    }

    static int compare(dev.tutti.Group first, dev.tutti.Group second) {
        if (first.equals(second)) {
            return MPI.IDENT;
        }
        return first.sameMembers(second) ? MPI.SIMILAR : MPI.UNEQUAL;
    }

    private Group derive(UnaryOperator<dev.tutti.Group> change) throws MPIException {
        return Errors.compute(() -> new Group(change.apply(members(this))));
    }

    private static int[] expand(int[][] ranges, int size) {
        return Arrays.stream(ranges)
                .map(range -> MpiArguments.prefix(3, range, "A range"))
                .flatMapToInt(range -> {
                    long steps = range[2] == 0 ? -1 : Math.floorDiv((long) range[1] - range[0], range[2]);
                    if (steps < 0 || steps >= size) {
                        throw new ErrorClassException(
                                MPI.ERR_RANK,
                                Arrays.toString(range) + " is no range of ranks below " + size
                                        + ", as first, last and stride.");
                    }
                    return IntStream.rangeClosed(0, (int) steps).map(step -> range[0] + step * range[2]);
                })
                .toArray();
    }
}
