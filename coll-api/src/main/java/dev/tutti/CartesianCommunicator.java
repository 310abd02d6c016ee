package dev.tutti;

import java.util.Map;

/** A communicator whose ranks form a grid. */
public interface CartesianCommunicator extends Communicator {
    /** Returns the grid, and this rank's place in it. */
    Grid grid();

    /** Cuts the grid into grids that keep the marked dimensions, and returns this rank's. */
    CartesianCommunicator sub(boolean... keep);

    @Override
    default CartesianCommunicator dup() {
        return dup(Map.of());
    }

    @Override
    CartesianCommunicator dup(Map<String, String> parameters);
}
