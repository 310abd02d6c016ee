package mpi;

import dev.tutti.Communicator;
import dev.tutti.TuttiException;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator of one group. No call reorders its ranks. */
@SuppressWarnings("DoNotCallSuggester")
public class Intracomm extends Comm {
    Intracomm() {}

    @Override
    public Intracomm dup() throws MPIException {
        return dupInto(new Intracomm());
    }

    @Override
    public Intracomm dupWithInfo(Info info) throws MPIException {
        return withHints(dup(), info);
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return startDupInto(new Intracomm());
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    /** Makes a communicator of the ranks with the same colour, ordered by key; a null one for {@link MPI#UNDEFINED}. */
    public final Intracomm split(int colour, int key) throws MPIException {
        return createChild(
                new Intracomm(),
                parent -> splitUnlessUndefined(
                        parent,
                        colour == MPI.UNDEFINED ? colour : MpiArguments.notNegative(colour, MPI.ERR_ARG, "colour"),
                        key));
    }

    /** Makes a communicator of the ranks on this rank's host, ordered by key; a null one for {@link MPI#UNDEFINED}. */
    public final Intracomm splitType(int splitType, int key, @Nullable Info info) throws MPIException {
        return createChild(new Intracomm(), parent -> {
            if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
                throw new ErrorClassException(
                        MPI.ERR_ARG, "splitType " + splitType + " is neither TYPE_SHARED nor MPI.UNDEFINED.");
            }
            String host = parent.host(parent.rank());
            int first = IntStream.range(0, parent.size())
                    .filter(rank -> parent.host(rank).equals(host))
                    .findFirst()
                    .orElseThrow();
            return splitUnlessUndefined(parent, splitType == TYPE_SHARED ? first : MPI.UNDEFINED, key);
        });
    }

    /** Makes a communicator of a group, which is null outside it. All ranks call this. */
    public final Intracomm create(Group group) throws MPIException {
        return createChild(new Intracomm(), parent -> parent.create(Group.members(group)));
    }

    /** Makes a communicator of a group, which is null outside it. Only its members need call this. */
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        return createChild(
                new Intracomm(),
                parent -> parent.group()
                                .translate(parent.rank(), Group.members(group))
                                .isEmpty()
                        ? Optional.empty()
                        : Optional.of(parent.createGroup(Group.members(group), tag)));
    }

    /** Arranges the first ranks in a grid, in row-major order. Those left over get a null communicator. */
    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        return createChild(
                new CartComm(),
                parent -> arrangeFirstRanks(
                        parent,
                        CartComm.nodes(dims),
                        grid -> grid.cartesian(dims, Arrays.copyOf(periods, dims.length))));
    }

    /** Arranges the first ranks in a graph that each knows whole. Those left over get a null communicator. */
    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        GraphTopology graph = compute(() -> new GraphTopology(index, edges));
        return createChild(
                new GraphComm(graph, false), parent -> arrangeFirstRanks(parent, index.length, graph::arrange));
    }

    /** Arranges the ranks in a directed graph, of which each gives any edges: {@code degrees[i]} from {@code sources[i]}. */
    public final GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, @Nullable Info info, boolean reorder)
            throws MPIException {
        return createChild(
                new GraphComm(null, false),
                parent -> Optional.of(parent.distributedGraph(GraphComm.edges(sources, degrees, destinations, null))));
    }

    /** As the other {@code createDistGraph}, with a weight for each edge. */
    public final GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int[] weights, @Nullable Info info, boolean reorder)
            throws MPIException {
        return createChild(
                new GraphComm(null, true),
                parent ->
                        Optional.of(parent.distributedGraph(GraphComm.edges(sources, degrees, destinations, weights))));
    }

    /** Arranges the ranks in a directed graph, of which each gives its own edges. */
    public final GraphComm createDistGraphAdjacent(
            int[] sources, int[] destinations, @Nullable Info info, boolean reorder) throws MPIException {
        return createChild(
                new GraphComm(null, false), parent -> Optional.of(parent.distributedGraph(sources, destinations)));
    }

    /** As the other {@code createDistGraphAdjacent}, with a weight for each edge. */
    public final GraphComm createDistGraphAdjacent(
            int[] sources,
            int[] sourceWeights,
            int[] destinations,
            int[] destWeights,
            @Nullable Info info,
            boolean reorder)
            throws MPIException {
        return createChild(
                new GraphComm(null, true),
                parent -> Optional.of(parent.distributedGraph(
                        GraphComm.adjacent(sources, sourceWeights, destinations, destWeights))));
    }

    /** Combines the elements of the ranks up to this one. */
    public final void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        try {
            run(calls().scan(sendbuf, recvbuf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** In place: the result replaces the elements. */
    public final void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        try {
            run(calls().scan(buf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Combines the elements of the ranks before this one. Rank 0's result is left as it is, and may be null. */
    public final void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        try {
            run(calls().exScan(sendbuf, recvbuf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** In place: the result replaces the elements. */
    public final void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        try {
            run(calls().exScan(buf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts {@code scan}. */
    public final Request iScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        try {
            return start(calls().scan(sendbuf, recvbuf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts the in-place form of {@code scan}. */
    public final Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        try {
            return start(calls().scan(buf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts {@code exScan}. */
    public final Request iExScan(@Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        try {
            return start(calls().exScan(sendbuf, recvbuf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Starts the in-place form of {@code exScan}. */
    public final Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) throws MPIException {
        try {
            return start(calls().exScan(buf, count, type, op));
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public final Intercomm accept(String port, Info info, int root) throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public final Intercomm accept(String port, int root) throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void closePort(String name) throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public final Intercomm connect(String port, Info info, int root) throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public final Intercomm connect(String port, int root) throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static String lookupName(String service) throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static String lookupName(String service, Info info) throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static String openPort() throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static String openPort(Info info) throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void publishName(String service, Info info, String port) throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void publishName(String service, String port) throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public final Intercomm spawn(String command, String[] argv, int maxprocs, Info info, int root, int[] errcodes)
            throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public final Intercomm spawnMultiple(
            String[] commands, String[][] argv, int[] maxprocs, Info[] info, int root, int[] errcodes)
            throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void unpublishName(String service, Info info, String port) throws MPIException {
        throw unsupported();
    }

    /** Throws {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void unpublishName(String service, String port) throws MPIException {
        throw unsupported();
    }

    /** Returns this rank's place among so many nodes, or {@link MPI#UNDEFINED}. */
    static int rankAmong(Communicator parent, long nodes) {
        if (nodes > parent.size()) {
            throw new ErrorClassException(
                    MPI.ERR_ARG,
                    "The topology has " + nodes + " nodes, but the communicator only " + parent.size() + " ranks.");
        }
        return parent.rank() < nodes ? parent.rank() : MPI.UNDEFINED;
    }

    private static Optional<Communicator> arrangeFirstRanks(
            Communicator parent, long nodes, UnaryOperator<Communicator> arrange) {
        if (nodes == parent.size()) {
            return Optional.of(arrange.apply(parent));
        }
        return splitUnlessUndefined(parent, Math.min(0, rankAmong(parent, nodes)), 0)
                .map(first -> {
                    try (first) {
                        return arrange.apply(first);
                    }
                });
    }

    private static Optional<Communicator> splitUnlessUndefined(Communicator parent, int colour, int key) {
        Communicator part = parent.split(colour, key);
        if (colour == MPI.UNDEFINED) {
            part.close();
            return Optional.empty();
        }
        return Optional.of(part);
    }

    private static MPIException unsupported() {
        return Errors.unsupported("spawning or connecting of processes; start all ranks at once");
    }
}
