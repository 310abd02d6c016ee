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

    /**
     * Starts so many ranks of a program, and returns an intercommunicator to them. Only the root's command, arguments and
     * info count. It needs {@code mpirun} or {@code tutti run}.
     *
     * @param command {@code java}, with its options and the main class in {@code argv}; or a class, jar or source file
     * @param info its key {@code wdir} is the folder in which they work
     * @param errcodes gets {@link MPI#SUCCESS} or {@link MPI#ERR_SPAWN} for each, unless it is null; all start, or none
     */
    public final Intercomm spawn(
            @Nullable String command,
            String @Nullable [] argv,
            int maxprocs,
            @Nullable Info info,
            int root,
            int @Nullable [] errcodes)
            throws MPIException {
        return spawnMultiple(
                new @Nullable String[] {command},
                new String[] @Nullable [] {argv},
                new int[] {maxprocs},
                new @Nullable Info[] {info},
                root,
                errcodes);
    }

    /** As {@link #spawn}, for several programs. Their ranks have one world, in this order. */
    public final Intercomm spawnMultiple(
            @Nullable String @Nullable [] commands,
            String @Nullable [] @Nullable [] argv,
            int @Nullable [] maxprocs,
            @Nullable Info @Nullable [] info,
            int root,
            int @Nullable [] errcodes)
            throws MPIException {
        SpawnCall call = new SpawnCall(commands, argv, maxprocs, info);
        return createChild(new Intercomm(), parents -> Optional.of(call.run(parents, root, errcodes)));
    }

    /** Returns the name of a new port, at which this process can {@linkplain #accept(String, int) accept} others. */
    public static String openPort() throws MPIException {
        return Errors.compute(() -> ProcessState.current().ports().open());
    }

    /** As {@link #openPort()}; no hint has an effect. */
    public static String openPort(@Nullable Info info) throws MPIException {
        return openPort();
    }

    /** Closes a port, if this process has it open. Those who wait to connect there fail. */
    public static void closePort(String name) throws MPIException {
        Errors.attempt(() -> ProcessState.current().ports().close(name));
    }

    /** Waits for a group to connect to a port that the root has opened, and returns an intercommunicator to it. */
    public final Intercomm accept(@Nullable String port, int root) throws MPIException {
        return createChild(
                new Intercomm(),
                servers -> Optional.of(ProcessState.current().ports().accept(servers, port, root)));
    }

    /** As {@link #accept(String, int)}; no hint has an effect. */
    public final Intercomm accept(@Nullable String port, @Nullable Info info, int root) throws MPIException {
        return accept(port, root);
    }

    /** Waits until the group at the root's port accepts this one, and returns an intercommunicator to it. */
    public final Intercomm connect(@Nullable String port, int root) throws MPIException {
        return createChild(new Intercomm(), clients -> Optional.of(OpenPorts.connect(clients, port, root)));
    }

    /** As {@link #connect(String, int)}; no hint has an effect. */
    public final Intercomm connect(@Nullable String port, @Nullable Info info, int root) throws MPIException {
        return connect(port, root);
    }

    /** Lets the job's other ranks, spawned ones too, look a port up, until this process unpublishes it or finalizes. */
    public static void publishName(String service, String port) throws MPIException {
        Errors.attempt(() -> ProcessState.current().ports().publish(service, port));
    }

    /** As {@link #publishName(String, String)}; no hint has an effect. */
    public static void publishName(String service, @Nullable Info info, String port) throws MPIException {
        publishName(service, port);
    }

    /** Returns the port that has been published for a service. If there is none, the error is {@link MPI#ERR_NAME}. */
    public static String lookupName(String service) throws MPIException {
        return Errors.compute(() -> ProcessState.current().ports().lookup(service));
    }

    /** As {@link #lookupName(String)}; no hint has an effect. */
    public static String lookupName(String service, @Nullable Info info) throws MPIException {
        return lookupName(service);
    }

    /** Withdraws a name, if this process has published it. */
    public static void unpublishName(String service, String port) throws MPIException {
        Errors.attempt(() -> ProcessState.current().ports().unpublish(service));
    }

    /** As {@link #unpublishName(String, String)}; no hint has an effect. */
    public static void unpublishName(String service, @Nullable Info info, String port) throws MPIException {
        unpublishName(service, port);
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
}
