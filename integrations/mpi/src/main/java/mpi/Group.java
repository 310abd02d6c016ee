package mpi;

import java.util.Arrays;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An ordered set of the job's ranks. As in Open MPI, {@link #incl} may name a rank twice, such as the left and the right
 * neighbour in a ring of two. That member then has two ranks in the group, and counts once where the group is used as a set.
 */
public final class Group implements Freeable {
    private dev.tutti.@Nullable Group members;

    /** For each of its ranks, the rank in {@link #members}; null unless it has a member twice. */
    private final int @Nullable [] places;

    Group(dev.tutti.Group members) {
        this(members, null);
    }

    private Group(dev.tutti.Group members, int @Nullable [] places) {
        this.members = members;
        this.places = places;
    }

    /** Returns the number of members. */
    public int getSize() throws MPIException {
        return Errors.compute(this::size);
    }

    /** Returns this process's rank in it, or {@link MPI#UNDEFINED}. */
    public int getRank() throws MPIException {
        return Errors.compute(() -> rankOf(ProcessState.current().rankIn(members(this))));
    }

    /** Returns the ranks in the second group of members of the first; {@link MPI#UNDEFINED} for those that it lacks. */
    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Errors.compute(() -> {
            dev.tutti.Group from = members(group1);
            dev.tutti.Group to = members(group2);
            return Arrays.stream(ranks1)
                    .map(rank -> rank == MPI.PROC_NULL ? rank : group2.rankOf(from.translate(group1.placeOf(rank), to)))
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
        return Errors.compute(() -> select(ranks));
    }

    /** Returns the members without these ranks. */
    public Group excl(int[] ranks) throws MPIException {
        return derive(all -> all.difference(members(select(ranks))));
    }

    /** As {@link #incl}, with ranks as triples of first, last and stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return incl(Errors.compute(() -> expand(ranges, size())));
    }

    /** As {@link #excl}, with ranks as triples of first, last and stride. */
    public Group rangeExcl(int[][] ranges) throws MPIException {
        return excl(Errors.compute(() -> expand(ranges, size())));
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

    private int size() {
        int distinct = members(this).size();
        return places == null ? distinct : places.length;
    }

    private Group select(int[] ranks) {
        int[] named = Arrays.stream(ranks).map(this::placeOf).toArray();
        int[] distinct = Arrays.stream(named).distinct().toArray();
        return new Group(
                members(this).include(distinct),
                distinct.length == named.length
                        ? null
                        : Arrays.stream(named)
                                .map(place -> indexOf(place, distinct))
                                .toArray());
    }

    private int placeOf(int rank) {
        if (rank < 0 || rank >= size()) {
            throw new ErrorClassException(MPI.ERR_RANK, "The rank " + rank + " is not from 0 to " + (size() - 1) + ".");
        }
        return places == null ? rank : places[rank];
    }

    private int rankOf(OptionalInt place) {
        return places == null || place.isEmpty() ? place.orElse(MPI.UNDEFINED) : indexOf(place.getAsInt(), places);
    }

    private static int indexOf(int value, int[] values) {
        return IntStream.range(0, values.length)
                .filter(i -> values[i] == value)
                .findFirst()
                .orElseThrow();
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
