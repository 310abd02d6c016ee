package dev.tutti.runtime.communicator;

import dev.tutti.BadArgumentException;
import dev.tutti.CartesianCommunicator;
import dev.tutti.Grid;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** A communicator whose ranks form a grid. */
final class GridCommunicator extends Intracommunicator implements CartesianCommunicator {
    private final Grid grid;

    GridCommunicator(Communicators all, Members members, Grid grid) {
        super(all, members);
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
        return (CartesianCommunicator) CommunicatorFactory.of(
                this,
                child -> child.alike("keep", Arrays.toString(keep))
                        .split(grid.rankAt(corner), rank(), Optional.of(sub)));
    }
}
