package mpi;

import dev.tutti.CartesianCommunicator;
import dev.tutti.Grid;
import java.util.Arrays;
import java.util.Optional;

/** A communicator whose ranks form a grid. */
public final class CartComm extends Intracomm {
    CartComm() {}

    @Override
    public CartComm dup() throws MPIException {
        return dupInto(new CartComm());
    }

    @Override
    public CartComm dupWithInfo(Info info) throws MPIException {
        return withHints(dup(), info);
    }

    @Override
    public CartComm iDup() throws MPIException {
        return startDupInto(new CartComm());
    }

    @Override
    public CartComm clone() {
        return (CartComm) super.clone();
    }

    /** Returns the grid, and this rank's place in it. */
    public CartParms getTopo() throws MPIException {
        return compute(() -> new CartParms(grid()));
    }

    /** Returns the rank at some coordinates, of which periodic ones wrap. */
    public int getRank(int[] coords) throws MPIException {
        return compute(() -> {
            int rank = grid().rankAt(MpiArguments.prefix(grid().dimensions().length, coords, "coords"));
            if (rank == MPI.PROC_NULL) {
                throw new ErrorClassException(
                        MPI.ERR_ARG, Arrays.toString(coords) + " lies outside the " + grid() + ".");
            }
            return rank;
        });
    }

    /** Returns a rank's coordinates. */
    public int[] getCoords(int rank) throws MPIException {
        return compute(() -> grid().coordinatesOf(rank));
    }

    /** Returns the ranks that lie so many steps behind and ahead along a dimension. */
    public ShiftParms shift(int direction, int disp) throws MPIException {
        return compute(() -> new ShiftParms(grid().neighbor(direction, -disp), grid().neighbor(direction, disp)));
    }

    /** Cuts the grid into grids that keep the marked dimensions, and returns this rank's. */
    public CartComm sub(boolean[] remainDims) throws MPIException {
        return createChild(
                new CartComm(),
                whole -> Optional.of(((CartesianCommunicator) whole)
                        .sub(Arrays.copyOf(remainDims, Math.min(remainDims.length, grid().dimensions().length)))));
    }

    /** Returns the rank that this one would have in another grid, or {@link MPI#UNDEFINED}. */
    public int map(int[] dims, boolean[] periods) throws MPIException {
        return compute(() -> rankAmong(open(), nodes(dims)));
    }

    /** Replaces each 0 so that the grid holds that many nodes, with lengths as close as can be, the longest first. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        Errors.attempt(() -> {
            if (nnodes < 1) {
                throw new ErrorClassException(MPI.ERR_DIMS, "nnodes is " + nnodes + ", but must be at least 1.");
            }
            System.arraycopy(Grid.balance(nnodes, dims), 0, dims, 0, dims.length);
        });
    }

    @Override
    int topologyKind() {
        return MPI.CART;
    }

    static long nodes(int[] dims) {
        long nodes = 1;
        for (int length : dims) {
            if (length < 1) {
                throw new ErrorClassException(
                        MPI.ERR_DIMS,
                        Arrays.toString(dims) + " has a length below 1. CartComm.createDims fills in zeros.");
            }
            nodes = Math.min(Integer.MAX_VALUE, nodes * length);
        }
        return nodes;
    }

    private Grid grid() {
        return ((CartesianCommunicator) open()).grid();
    }
}
