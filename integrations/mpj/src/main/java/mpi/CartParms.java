package mpi;

import dev.tutti.Grid;

/** A grid, and this rank's place in it. */
public final class CartParms {
    /** The length of each dimension. */
    public int[] dims;

    /** For each dimension, whether its ends are neighbours. */
    public boolean[] periods;

    /** This rank's coordinates. */
    public int[] coords;

    CartParms(Grid grid) {
        dims = grid.dimensions();
        periods = grid.periodic();
        coords = grid.coordinates();
    }
}
