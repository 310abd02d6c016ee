package dev.tutti.runtime.communicator;

import dev.tutti.BadArgumentException;
import dev.tutti.CartesianCommunicator;
import dev.tutti.Grid;
import dev.tutti.runtime.registry.CommunicatorState;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** A communicator whose ranks form a grid. */
final class GridCommunicator extends Intracommunicator implements CartesianCommunicator {
    private final Grid grid;

    GridCommunicator(Communicators all, CommunicatorState state, Grid grid) {
        super(all, state);
        this.grid = grid;
    }

    @Override
    public Grid grid() {
        return grid;
    }

    @Override
    public CartesianCommunicator dup(Map<String, String> parameters) {
        return (CartesianCommunicator) super.dup(parameters);
    }

    @Override
    public CartesianCommunicator sub(boolean... keep) {
        int[] dimensions = grid.dimensions();
        if (keep.length != dimensions.length) {
            throw new BadArgumentException(
                    "keep", "has " + keep.length + " entries for " + dimensions.length + " dimensions.");
        }
        boolean[] periodic = grid.periodic();
        int[] corner = grid.coordinates();
        int kept = 0;
        int subRank = 0;
        for (int dimension = 0; dimension < keep.length; dimension++) {
            if (keep[dimension]) {
                subRank = subRank * dimensions[dimension] + corner[dimension];
                corner[dimension] = 0;
                periodic[kept] = periodic[dimension];
                dimensions[kept++] = dimensions[dimension];
            }
        }
        Grid sub = Grid.of(Arrays.copyOf(dimensions, kept), Arrays.copyOf(periodic, kept), subRank);
        return (CartesianCommunicator) derive(child ->
                child.requireEqual("keep", Arrays.toString(keep)).split(grid.rankAt(corner), rank(), Optional.of(sub)));
    }
}
