package mpi;

import dev.tutti.Grid;

/** A grid, and this rank's place in it. */
public final class CartParms {
    private final Grid grid;

    CartParms(Grid grid) {
        this.grid = grid;
    }

    /** Returns the number of dimensions. */
    public int getDimCount() {
        return grid.dimensions().length;
    }

    /** Returns a dimension's length. */
    public int getDim(int i) {
        return grid.dimensions()[i];
    }

    /** Returns whether a dimension is periodic. */
    public boolean getPeriod(int i) {
        return grid.periodic()[i];
    }

    /** Returns this rank's coordinate in a dimension. */
    public int getCoord(int i) {
        return grid.coordinates()[i];
    }
}
