package dev.tutti;

import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks with a message space and a stack of coll modules of its own.
 *
 * <p>The methods that make a communicator are collective: every rank calls them, in the same order as its other
 * collectives. A new communicator inherits its parent's parameters.
 */
public non-sealed interface Communicator
        extends PointToPoint, Collectives, ScalarCollectives, ArrayMessaging, AutoCloseable {
    /** Returns this rank's number, from 0. */
    int rank();

    /** Returns the number of ranks. */
    int size();

    /** Returns the job that it belongs to, also where {@link Tutti.Builder#run} has started that. */
    Job job();

    /** Returns the ranks, by their numbers in the job. */
    Group group();

    /**
     * Returns the name of the host that a rank runs on. Hosts that share a name but no memory, as containers may, are
     * told apart as {@code name}, {@code name#2} and so on.
     */
    String host(int rank);

    /** Returns this rank's neighbours, if the communicator is Cartesian or a graph. */
    Optional<Topology> topology();

    /** Makes a communicator with the same ranks and topology, whose messages never meet this one's. */
    default Communicator dup() {
        return dup(Map.of());
    }

    /** As {@link #dup()}, with some {@code coll} parameters set otherwise, alike on every rank. */
    Communicator dup(Map<String, String> parameters);

    /** Starts a {@link #dup()}, which takes its place among the collectives now. */
    PendingCommunicator idup();

    /** Makes a communicator of the ranks that give the same color, ordered by key and then by their rank here. */
    default Communicator split(int color, int key) {
        return split(color, key, Map.of());
    }

    /** As {@link #split(int, int)}, with some {@code coll} parameters set otherwise, alike within a color. */
    Communicator split(int color, int key, Map<String, String> parameters);

    /** Makes a communicator of the ranks on this rank's host, in their order here. */
    Communicator splitByHost();

    /**
     * Makes a communicator of a group of this one's ranks; a rank outside the group gets none. Members give the same
     * group, and groups that differ share no rank.
     */
    Optional<Communicator> create(Group group);

    /**
     * Makes a communicator of a group that holds this rank. Only its members call this.
     *
     * @param tag tells apart calls that threads make at once; it never meets the tags of messages
     */
    Communicator createGroup(Group group, int tag);

    /**
     * Arranges all ranks in a grid, in row-major order.
     *
     * @param dimensions the grid's lengths; those given as 0 are {@linkplain Grid#balance balanced}
     * @param periodic for each dimension, whether its ends are neighbours
     */
    CartesianCommunicator cartesian(int[] dimensions, boolean[] periodic);

    /** Arranges the ranks in a graph that each of them knows whole: {@code neighbors[r]} lists those of rank r. */
    Communicator graph(int[][] neighbors);

    /** Arranges the ranks in a directed graph, of which each gives the ranks that it receives from and sends to. */
    Communicator distributedGraph(int[] sources, int[] destinations);

    /** As {@link #distributedGraph(int[], int[])}, with weights. */
    Communicator distributedGraph(Graph neighbors);

    /**
     * Arranges the ranks in a directed graph, of which each gives any edges, its own or not. A rank's neighbours are in
     * the order of the ranks that gave the edges, and then of their lists.
     */
    Communicator distributedGraph(List<Graph.Edge> edges);

    /**
     * Joins this communicator's ranks to those of another, with none in common, which make the same call.
     *
     * @param localLeader the rank here that speaks for this side
     * @param bridge a communicator that holds both leaders; only the leaders need it
     * @param remoteLeader the other side's leader, as a rank of the bridge
     * @param tag a tag that is not otherwise in use between the leaders on the bridge
     */
    Intercommunicator intercommunicator(int localLeader, @Nullable Communicator bridge, int remoteLeader, int tag);

    /** As {@link #createWindow(Data, int)}, with displacements that count the memory's elements. */
    default Window createWindow(Data memory) {
        return createWindow(memory, Math.clamp(memory.type().size(), 1, Integer.MAX_VALUE));
    }

    /**
     * Makes a window, collectively, of the packed bytes of memory that each rank already has. It may be empty, and must
     * not belong to a confined arena. A window does not need its communicator to stay open.
     *
     * @param unit the bytes in one step of a displacement at this rank
     */
    Window createWindow(Data memory, int unit);

    /**
     * Makes a window of new, zeroed memory off the heap. It is the fastest kind: ranks of one host reach it by loads,
     * stores and the processor's atomics.
     */
    Window allocateWindow(long bytes, int unit);

    /** As {@link #allocateWindow}, for ranks that all share memory, each of which gets the others' segments too. */
    Window allocateSharedWindow(long bytes, int unit);

    /** Makes a window without memory, to which each rank {@linkplain Window#attach attaches} some. Its unit is 1. */
    Window createDynamicWindow();

    /**
     * Opens a UTF-8 text file, collectively, and returns this rank's share of its lines. The shares are consecutive, in
     * rank order, and of about equally many bytes; together they are what {@link java.nio.file.Files#lines} gives, without
     * a byte-order mark. The stream reads as it goes, and closes the file at its end or when it is closed.
     *
     * @throws FileFailedException on every rank, if one cannot open the file or they do not see the same contents; and
     *     from the stream, at a byte that is not UTF-8
     */
    Stream<String> lines(Path path);

    /**
     * Writes the ranks' packed bytes as one file, in rank order, collectively. The file is on the disk when this returns.
     * It appears whole or not at all, and until then any earlier file stays as it is.
     *
     * @throws FileFailedException on every rank, if one cannot write or they do not see the same folder
     */
    void writeOrdered(Path path, Data data);

    /**
     * Opens a file for all ranks, collectively and with the same options; with none, for reading. They mean what they do
     * for a channel, except that {@code APPEND} only starts both pointers at the end. The file does not need this
     * communicator to stay open.
     *
     * @throws FileFailedException on every rank, if one cannot open the file or they do not see the same one
     */
    SharedFile openFile(Path path, StandardOpenOption... options);

    /**
     * Returns the members that this rank knows to have died or left, by their numbers in the job. Others may not know
     * yet. This and the next five methods also work on a communicator that has failed.
     */
    Group failedRanks();

    /**
     * Lets this rank's receives and probes from {@link #ANY_SOURCE} on this communicator wait for the survivors again.
     * They throw once more when a further member dies, or when no other is left. It waits for no rank.
     *
     * @return the {@link #failedRanks} that are now acknowledged, with those of earlier calls
     */
    Group acknowledgeFailures();

    /**
     * Makes the pending and later calls of all ranks throw, so that none goes on waiting for a rank that has begun to
     * recover. They throw {@link RankFailedException} if this rank knows of a member's death, and else {@link
     * CommunicatorFailedException}. Any ranks may call it, and it waits for none.
     */
    void revoke();

    /**
     * Returns the bitwise and of the ranks' flags, and the same on all, whichever die meanwhile. Every survivor calls it,
     * and its flags count; those of a rank that dies may or may not.
     */
    int agree(int flags);

    /** As {@link #agree(int)}: returns whether all gave true. */
    default boolean agree(boolean flag) {
        return agree(flag ? 1 : 0) == 1;
    }

    /**
     * Makes a communicator of the survivors, in their order here and with no topology. Every survivor calls it, in the
     * same order as {@link #agree}, and all get the same ranks. One that dies during the call may be among them.
     */
    Communicator shrink();

    /**
     * Starts more ranks of the same program, and returns a communicator of this one's ranks, in their order, and then the
     * new ones. For those it is {@link Job#world}. It needs {@code tutti run}, or ranks that are threads.
     *
     * <p>This and the calls below are collective, and either return on all ranks or throw on all. When a newcomer fails,
     * this communicator stays usable. What they make has the job's parameters, and holds connections and threads of its
     * own until it is closed, and all that was made from it.
     */
    Communicator grow(int ranks);

    /**
     * As {@link #grow}, with the processes that wait at the job's address because they were started with {@code
     * TUTTI_RANK=new}. If there are none it returns this communicator, and costs about an allreduce. Like one, it may then
     * throw on only some ranks if a member dies.
     */
    Communicator admit();

    /** As {@link #spawn(List, int)}, for one program that rank 0 names. */
    default Intercommunicator spawn(int ranks, String... command) {
        return spawn(List.of(Application.of(ranks, command)), 0);
    }

    /**
     * Starts other programs, and returns an intercommunicator to their ranks. These have one world, in the order of the
     * list, and find this group as {@link Job#parent}. It needs {@code tutti run}.
     *
     * @param applications only the root's list counts
     */
    Intercommunicator spawn(List<Application> applications, int root);

    /**
     * Waits for a group that {@linkplain #connect connects} to a port, and returns an intercommunicator to it.
     *
     * @param port one that the root has {@linkplain Job#openPort opened}; only the root's counts
     */
    Intercommunicator accept(@Nullable Port port, int root);

    /**
     * Waits until the group at a port {@linkplain #accept accepts} this one, and returns an intercommunicator to it. That
     * group is of this job, or of one with the same secret.
     *
     * @param port its {@linkplain Port#name name}; only the root's counts
     */
    Intercommunicator connect(@Nullable String port, int root);

    /** Frees what this rank holds for the communicator, and fails its pending calls. It does not wait for others. */
    @Override
    void close();
}
