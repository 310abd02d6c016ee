package mpi;

import dev.tutti.Communicator;
import dev.tutti.CommunicatorFailedException;
import dev.tutti.Data;
import dev.tutti.Intercommunicator;
import dev.tutti.Job;
import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This process's membership of its job. The API has one for each JVM, so this is where its global state lives. */
final class ProcessState {
    /** Open MPI sends messages this short at once, and programs that attach no buffer have come to rely on it. */
    private static final int EAGER_LIMIT = 4096;

    private static volatile @Nullable ProcessState running;
    private static volatile boolean initialized;

    private final Job job;
    private final int threadLevel;
    private final Thread mainThread = Thread.currentThread();
    private volatile byte @Nullable [] attached;
    private @Nullable Intercomm parent;
    private @Nullable OpenPorts ports;

    private ProcessState(Job job, int threadLevel) {
        this.job = job;
        this.threadLevel = threadLevel;
    }

    static synchronized int begin(Supplier<Job> join, String @Nullable [] arguments, int required) throws MPIException {
        if (initialized) {
            throw new MPIException(MPI.ERR_OTHER, "MPI.Init may be called only once.", null);
        }
        try {
            Job job = join.get();
            ProcessState session = new ProcessState(job, Math.clamp(required, MPI.THREAD_SINGLE, MPI.THREAD_MULTIPLE));
            MPI.COMM_WORLD.predefine("MPI_COMM_WORLD", job::world);
            MPI.COMM_SELF.predefine("MPI_COMM_SELF", job::self);
            MPI.INFO_ENV.putAll(LaunchInfo.entries(session, arguments));
            running = session;
            initialized = true;
            return session.threadLevel;
        } catch (TuttiException e) {
            throw Errors.translate(e);
        }
    }

    static synchronized void end() throws MPIException {
        Job job = Errors.compute(() -> current().job);
        try {
            Errors.attempt(() -> leave(job));
        } finally {
            running = null;
        }
    }

    /** Throws if the ranks' collectives differed. */
    private static void leave(Job job) {
        try (job) {
            awaitOthers(job.world());
        }
    }

    /** Waits for the other ranks at the end of a communicator's use. */
    static void awaitOthers(Communicator ranks) {
        try {
            ranks.barrier();
        } catch (RankFailedException | CommunicatorFailedException _) {
            // This rank's work is done. One that has died, or still needs it, reports its own failure.
        }
    }

    /** Ends this process as a failed rank, upon which the launcher ends the others. */
    static void abort(int code, String reason) {
        System.out.flush();
        System.err.flush();
        try {
            ProcessState session = running;
            if (session != null) {
                session.job.abort(reason);
            }
        } finally {
            // Not exit: a shutdown hook of the program may wait for other ranks.
            Runtime.getRuntime().halt((code & 0xff) == 0 ? 1 : code & 0xff);
        }
    }

    static boolean isInitialized() {
        return initialized;
    }

    static boolean isRunning() {
        return running != null;
    }

    static ProcessState current() {
        ProcessState session = running;
        if (session == null) {
            throw new ErrorClassException(
                    MPI.ERR_OTHER, initialized ? "MPI is finalized." : "MPI is not initialized. Call MPI.Init first.");
        }
        return session;
    }

    int threadLevel() {
        return threadLevel;
    }

    boolean isMainThread() {
        return Thread.currentThread() == mainThread;
    }

    int rank() {
        return job.world().rank();
    }

    int size() {
        return job.world().size();
    }

    /** Returns this process's rank in a group, whose members are known by their numbers in the job. */
    OptionalInt rankIn(dev.tutti.Group group) {
        return job.world().group().translate(rank(), group);
    }

    /** Returns how many ranks there is room for: the launcher's slots, or those that are running if they are more. */
    int universeSize() {
        int running = size() + job.parent().map(Intercommunicator::remoteSize).orElse(0);
        return Math.max(running, LaunchInfo.slots());
    }

    synchronized Intercomm parent() {
        if (parent == null) {
            Intercomm spawners = new Intercomm();
            job.parent().ifPresent(ranks -> spawners.predefine("MPI_COMM_PARENT", () -> ranks));
            parent = spawners;
        }
        return parent;
    }

    synchronized OpenPorts ports() {
        if (ports == null) {
            ports = new OpenPorts(job);
        }
        return ports;
    }

    String host() {
        return job.world().host(rank());
    }

    /** Returns a new call that has ended and has been awaited. */
    dev.tutti.Request awaitedCall() {
        dev.tutti.Request call = job.self().irecv(Data.empty(), Communicator.NULL_RANK, 0);
        var _ = call.await();
        return call;
    }

    void attach(byte @Nullable [] buffer) {
        if (buffer == null || attached != null) {
            throw new ErrorClassException(
                    MPI.ERR_BUFFER, buffer == null ? "The buffer is null." : "A buffer is attached already.");
        }
        attached = buffer;
    }

    Optional<byte[]> detach() {
        Optional<byte[]> buffer = Optional.ofNullable(attached);
        attached = null;
        job.flush();
        return buffer;
    }

    void checkRoomToBuffer(long bytes) {
        byte[] buffer = attached;
        int room = buffer == null ? 0 : buffer.length;
        if (bytes > Math.max(room, EAGER_LIMIT)) {
            throw new ErrorClassException(
                    MPI.ERR_BUFFER,
                    "A buffered send of " + bytes + " B needs as long a buffer from MPI.attachBuffer, which has " + room
                            + " B.");
        }
    }
}
