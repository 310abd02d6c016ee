package mpi;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Intercommunicator;
import dev.tutti.PendingCommunicator;
import dev.tutti.TuttiException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A group of ranks with a message space of its own. */
public class Comm extends CommNonblocking implements Freeable, Cloneable {
    /** For {@link Intracomm#splitType}: the ranks that can share memory. */
    public static final int TYPE_SHARED = 0;

    private @Nullable Request dupRequest;

    /** Makes a null communicator. */
    Comm() {}

    /** Returns this rank's number, from 0. */
    public final int getRank() throws MPIException {
        try {
            return open().rank();
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Returns the number of ranks; of an intercommunicator, in this rank's own group. */
    public final int getSize() throws MPIException {
        try {
            return open().size();
        } catch (TuttiException e) {
            throw raise(e);
        }
    }

    /** Returns the ranks; of an intercommunicator, this rank's own group. */
    public final Group getGroup() throws MPIException {
        return compute(() -> new Group(open().group()));
    }

    /** Returns whether it joins two groups. */
    public final boolean isInter() throws MPIException {
        return compute(() -> open() instanceof Intercommunicator);
    }

    /** Returns whether it has been freed, or was made for a rank that is not in it. */
    public final boolean isNull() {
        return isFreed();
    }

    /** Returns {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} or {@link MPI#UNDEFINED}. */
    public final int getTopology() throws MPIException {
        attempt(this::checkOpen);
        return topologyKind();
    }

    /** Returns {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int compare(Comm comm1, Comm comm2) throws MPIException {
        return comm1.compute(() -> {
            Communicator first = comm1.open();
            Communicator second = comm2.open();
            int groups = Math.max(
                    Group.compare(first.group(), second.group()),
                    Group.compare(remoteGroup(first), remoteGroup(second)));
            return first == second ? MPI.IDENT : Math.max(groups, MPI.CONGRUENT);
        });
    }

    /** Makes a communicator with the same ranks, topology and attributes. */
    public Comm dup() throws MPIException {
        return dupInto(new Comm());
    }

    /** As {@link #dup}, with hints. */
    public Comm dupWithInfo(Info info) throws MPIException {
        return withHints(dup(), info);
    }

    /** Starts a {@link #dup}. The copy can be used once its {@link #getRequest} has ended. */
    public Comm iDup() throws MPIException {
        return startDupInto(new Comm());
    }

    /** Returns the request of the {@link #iDup} that made this communicator, or null. */
    public final @Nullable Request getRequest() {
        return dupRequest;
    }

    @Override
    public Comm clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw Errors.unchecked(e);
        }
    }

    /** Joins a communicator's ranks to those of another. This one holds both leaders, and only they need it. */
    public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
            throws MPIException {
        return localComm.createChild(
                new Intercomm(),
                local -> Optional.of(local.intercommunicator(
                        localLeader, local.rank() == localLeader ? open() : null, remoteLeader, tag)));
    }

    @Override
    public final void free() throws MPIException {
        attempt(this::freeHandle);
    }

    /** Waits until every rank has made this call, or has gone, and frees it. */
    public final void disconnect() throws MPIException {
        if (this != MPI.COMM_WORLD) {
            attempt(() -> ProcessState.awaitOthers(open()));
        }
        free();
    }

    /** Ends the whole job, with the code as its exit status; with 1 if that would read as success. */
    public final void abort(int errorcode) throws MPIException {
        int rank = compute(() -> ProcessState.current().rank());
        System.err.println("MPI_ABORT was invoked on rank " + rank + " with errorcode " + errorcode + ".");
        ProcessState.abort(errorcode, "it called abort(" + errorcode + ")");
    }

    /** Returns a new key for attributes of communicators. */
    public static int createKeyval() throws MPIException {
        return AttributeTable.createKey(Comm.class);
    }

    /** Gives a key up. */
    public static void freeKeyval(int keyval) throws MPIException {
        Errors.attempt(() -> AttributeTable.freeKey(Comm.class, keyval));
    }

    /** Sets {@code inOutBuf} to {@code inBuf op inOutBuf}, on this rank alone. */
    public static void reduceLocal(Object inBuf, Object inOutBuf, int count, Datatype type, Op op) throws MPIException {
        Errors.attempt(() -> {
            Data in = Op.operand(op, BufferViews.view(inBuf, count, type));
            Op.on(op, type).apply(in, Op.operand(op, BufferViews.view(inOutBuf, count, type)));
        });
    }

    int topologyKind() {
        return MPI.UNDEFINED;
    }

    @Override
    final @Nullable Object predefinedAttribute(int keyval) {
        return switch (keyval) {
            case MPI.TAG_UB -> Integer.MAX_VALUE;
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> 0;
            case MPI.APPNUM -> LaunchInfo.applicationNumber();
            case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
            case MPI.UNIVERSE_SIZE -> ProcessState.current().universeSize();
            default -> null;
        };
    }

    final void predefine(String predefinedName, Supplier<Communicator> communicator) {
        name = predefinedName;
        bind(communicator);
    }

    /** Binds the child to the communicator that the constructor makes from this one. Without one, it stays null. */
    final <C extends Comm> C createChild(C child, Function<Communicator, Optional<Communicator>> constructor)
            throws MPIException {
        compute(() -> constructor.apply(open())).ifPresent(made -> {
            child.handler = handler;
            child.bind(() -> made);
        });
        return child;
    }

    final <C extends Comm> C dupInto(C copy) throws MPIException {
        attributes.copyTo(copy.attributes);
        return createChild(copy, parent -> Optional.of(parent.dup()));
    }

    final <C extends Comm> C startDupInto(C copy) throws MPIException {
        PendingCommunicator pending = compute(() -> open().idup());
        Comm child = copy;
        attributes.copyTo(child.attributes);
        child.handler = handler;
        child.bind(pending::await);
        child.dupRequest = new Request(this, pending.request());
        return copy;
    }

    static <C extends Comm> C withHints(C comm, @Nullable Info info) {
        comm.addHints(info);
        return comm;
    }

    private static dev.tutti.Group remoteGroup(Communicator communicator) {
        return communicator instanceof Intercommunicator two ? two.remoteGroup() : dev.tutti.Group.of();
    }
}
