package mpi;

import dev.tutti.CartesianCommunicator;
import dev.tutti.Communicator;
import dev.tutti.Grid;
import java.util.Arrays;

/** A communicator whose ranks form a grid, in row-major order. */
public final class Cartcomm extends Intracomm {
    private final Grid grid;

    Cartcomm(CommDelegate delegate) {
        super(delegate);
        grid = ((CartesianCommunicator) delegate.ranks).grid();
    }

    @Override
    public Object clone() {
        return new Cartcomm(derive(Communicator::dup));
    }

    @Override
    public int Topo_test() {
        return MPI.CART;
    }

    /** Returns the grid, and this rank's place in it. */
    public CartParms Get() {
        return new CartParms(grid);
    }

    /** Returns the rank at some coordinates: periodic ones wrap, and beyond an edge it is {@link MPI#PROC_NULL}. */
    public int Rank(int[] coords) {
        return Envelope.programRank(MPIException.translating(() -> grid.rankAt(coords)));
    }

    /** Returns a rank's coordinates. */
    public int[] Coords(int rank) {
        return MPIException.translating(() -> grid.coordinatesOf(rank));
    }

    /** Returns the ranks that lie so many steps behind and ahead along a dimension. */
    public ShiftParms Shift(int direction, int disp) {
        return MPIException.translating(() -> new ShiftParms(
                Envelope.programRank(grid.neighbor(direction, -disp)),
                Envelope.programRank(grid.neighbor(direction, disp))));
    }

    /** Cuts the grid into grids that keep the marked dimensions, and returns this rank's. */
    public Cartcomm Sub(boolean[] remainDims) {
        return new Cartcomm(derive(ranks -> ((CartesianCommunicator) ranks).sub(remainDims)));
    }

    /** Returns the rank that this one would have in such a grid, or {@link MPI#UNDEFINED}. */
    public int Map(int[] dims, boolean[] periods) {
        return Rank() < nodes(dims, Size()) ? Rank() : MPI.UNDEFINED;
    }

    /** Replaces each 0 so that the grid has that many nodes, with lengths as close as can be, the longest first. */
    public static void Dims_create(int nnodes, int[] dims) {
        System.arraycopy(MPIException.translating(() -> Grid.balance(nnodes, dims)), 0, dims, 0, dims.length);
    }

    static int nodes(int[] dims, int ranks) {
        long nodes = 1;
        for (int length : dims) {
            nodes *= length;
            if (nodes < 1 || nodes > ranks) {
                throw new MPIException(
                        "A grid of " + Arrays.toString(dims) + " cannot be made of " + ranks + " ranks.");
            }
        }
        return (int) nodes;
    }
}
