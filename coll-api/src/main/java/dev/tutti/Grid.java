package dev.tutti;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A grid of ranks in row-major order, seen from one of them. Its neighbours are, for each dimension in turn, the one
 * before it and the one after it.
 */
public final class Grid implements Topology {
    private final int[] dimensions;
    private final boolean[] periodic;
    private final int size;
    private final int[] place;
    private final List<Integer> neighbors;

    private Grid(int[] dimensions, boolean[] periodic, int rank) {
        this.dimensions = dimensions.clone();
        this.periodic = periodic.clone();
        size = GridDimensions.productOfFixed(dimensions);
        place = coordinatesOf(rank);
        List<Integer> found = new ArrayList<>();
        for (int dimension = 0; dimension < dimensions.length; dimension++) {
            found.add(neighbor(dimension, -1));
            found.add(neighbor(dimension, 1));
        }
        neighbors = List.copyOf(found);
    }

    /** Returns the grid with these lengths and periodic dimensions, seen from a rank. */
    public static Grid of(int[] dimensions, boolean[] periodic, int rank) {
        if (periodic.length != dimensions.length) {
            throw new BadArgumentException(
                    "periodic", "has " + periodic.length + " entries for " + dimensions.length + " dimensions.");
        }
        if (Arrays.stream(dimensions).anyMatch(length -> length < 1)) {
            throw new BadArgumentException("dimensions", Arrays.toString(dimensions) + " has a length below 1.");
        }
        return new Grid(dimensions, periodic, rank);
    }

    /**
     * Returns the lengths with each 0 replaced so that the grid holds exactly that many ranks. The new lengths are as
     * close to each other as can be, the longest first: 12 ranks and {@code 0, 0} give 4 by 3.
     */
    public static int[] balance(int ranks, int... dimensions) {
        return GridDimensions.balance(ranks, dimensions);
    }

    /** Returns the length of each dimension. */
    public int[] dimensions() {
        return dimensions.clone();
    }

    /** Returns, for each dimension, whether its ends are neighbours. */
    public boolean[] periodic() {
        return periodic.clone();
    }

    /** Returns this rank's coordinates. */
    public int[] coordinates() {
        return place.clone();
    }

    /** Returns a rank's coordinates. */
    public int[] coordinatesOf(int rank) {
        if (rank < 0 || rank >= size) {
            throw new BadArgumentException("rank", rank + " is not from 0 to " + (size - 1) + ".");
        }
        int[] coordinates = new int[dimensions.length];
        int rest = rank;
        for (int dimension = dimensions.length - 1; dimension >= 0; dimension--) {
            coordinates[dimension] = rest % dimensions[dimension];
            rest /= dimensions[dimension];
        }
        return coordinates;
    }

    /** Returns the rank at some coordinates: periodic ones wrap, and beyond an edge it is the null rank. */
    public int rankAt(int... coordinates) {
        if (coordinates.length != dimensions.length) {
            throw new BadArgumentException(
                    "coordinates", "has " + coordinates.length + " entries for " + dimensions.length + " dimensions.");
        }
        int rank = 0;
        for (int dimension = 0; dimension < dimensions.length; dimension++) {
            int wrapped = Math.floorMod(coordinates[dimension], dimensions[dimension]);
            if (wrapped != coordinates[dimension] && !periodic[dimension]) {
                return Communicator.NULL_RANK;
            }
            rank = rank * dimensions[dimension] + wrapped;
        }
        return rank;
    }

    /** Returns the rank that lies so many steps, forwards or back, along a dimension; or the null rank. */
    public int neighbor(int dimension, int steps) {
        if (dimension < 0 || dimension >= dimensions.length) {
            throw new BadArgumentException(
                    "dimension", dimension + " is not from 0 to " + (dimensions.length - 1) + ".");
        }
        int[] coordinates = place.clone();
        coordinates[dimension] += periodic[dimension] ? steps % dimensions[dimension] : steps;
        return rankAt(coordinates);
    }

    @Override
    public List<Integer> sources() {
        return neighbors;
    }

    @Override
    public List<Integer> destinations() {
        return neighbors;
    }

    @Override
    public String toString() {
        return "grid " + Arrays.toString(dimensions) + ", periodic " + Arrays.toString(periodic);
    }
}
