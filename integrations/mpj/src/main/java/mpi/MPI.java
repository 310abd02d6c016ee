package mpi;

import dev.tutti.Job;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The start and end of a process's part in its job, and all that is predefined. The API has one job for each JVM. */
public class MPI {
    /** No rank, index, count or colour. */
    public static final int UNDEFINED = -1;

    /** As a source: whichever rank sends. */
    public static final int ANY_SOURCE = -2;

    /** As the tag of a receive: whichever tag. */
    public static final int ANY_TAG = -2;

    /** A rank that is not there. It is the number that MPJ Express's shifts give beyond an edge. */
    public static final int PROC_NULL = -1;

    /** The same communicator, or groups with the same order. */
    public static final int IDENT = 0;

    /** The same members in another order. */
    public static final int SIMILAR = 1;

    /** Other members. */
    public static final int UNEQUAL = 2;

    /** Two communicators of one group. */
    public static final int CONGRUENT = 3;

    /** The topology of a {@link Graphcomm}. */
    public static final int GRAPH = 1;

    /** The topology of a {@link Cartcomm}. */
    public static final int CART = 2;

    /** The program has one thread. */
    public static final int THREAD_SINGLE = 1;

    /** Only its main thread calls. */
    public static final int THREAD_FUNNELED = 2;

    /** One thread calls at a time. */
    public static final int THREAD_SERIALIZED = 3;

    /** Threads call at once. */
    public static final int THREAD_MULTIPLE = 4;

    /** The key of the bound on tags. */
    public static final int TAG_UB = 0;

    /** The key of the host's rank. */
    public static final int HOST = 1;

    /** The key of the rank that can do I/O. */
    public static final int IO = 2;

    /** What a buffered send needs beyond its bytes. */
    public static final int BSEND_OVERHEAD = 0;

    /** What a packed buffer needs beyond its bytes to be sent. */
    public static final int SEND_OVERHEAD = 0;

    /** What a packed buffer needs beyond its bytes to be received. */
    public static final int RECV_OVERHEAD = 0;

    /** This host's processors. */
    public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

    /** An element of a {@code byte[]}. */
    public static final Datatype BYTE = Datatype.of(ElementType.BYTE);

    /** An element of a {@code char[]}. */
    public static final Datatype CHAR = Datatype.of(ElementType.CHAR);

    /** An element of a {@code short[]}. */
    public static final Datatype SHORT = Datatype.of(ElementType.SHORT);

    /** An element of a {@code boolean[]}. */
    public static final Datatype BOOLEAN = Datatype.of(ElementType.BOOLEAN);

    /** An element of an {@code int[]}. */
    public static final Datatype INT = Datatype.of(ElementType.INT);

    /** An element of a {@code long[]}. */
    public static final Datatype LONG = Datatype.of(ElementType.LONG);

    /** An element of a {@code float[]}. */
    public static final Datatype FLOAT = Datatype.of(ElementType.FLOAT);

    /** An element of a {@code double[]}. */
    public static final Datatype DOUBLE = Datatype.of(ElementType.DOUBLE);

    /** An element of an array of serialisable objects, or a row of a matrix. */
    public static final Datatype OBJECT = Datatype.of(ElementType.OBJECT);

    /** A packed byte in a {@code byte[]}, or all that an {@link mpjbuf.Buffer} holds. */
    public static final Datatype PACKED = Datatype.of(ElementType.PACKED);

    /** A value and its index, as two shorts. */
    public static final Datatype SHORT2 = Datatype.pairOf(ElementType.SHORT);

    /** A value and its index, as two ints. */
    public static final Datatype INT2 = Datatype.pairOf(ElementType.INT);

    /** A value and its index, as two longs. */
    public static final Datatype LONG2 = Datatype.pairOf(ElementType.LONG);

    /** A value and its index, as two floats. */
    public static final Datatype FLOAT2 = Datatype.pairOf(ElementType.FLOAT);

    /** A value and its index, as two doubles. */
    public static final Datatype DOUBLE2 = Datatype.pairOf(ElementType.DOUBLE);

    /** In a Struct, marks where an item begins. */
    public static final Datatype LB = Datatype.marker(true, false);

    /** In a Struct, marks where an item ends. */
    public static final Datatype UB = Datatype.marker(false, true);

    /** No data. */
    public static final Datatype NULL = Datatype.marker(false, false);

    /** The greatest. */
    public static final Op MAX = new Op(dev.tutti.Op.MAX);

    /** The least. */
    public static final Op MIN = new Op(dev.tutti.Op.MIN);

    /** The sum. */
    public static final Op SUM = new Op(dev.tutti.Op.SUM);

    /** The product. */
    public static final Op PROD = new Op(dev.tutti.Op.PROD);

    /** Logical and. */
    public static final Op LAND = new Op(dev.tutti.Op.LAND);

    /** Logical or. */
    public static final Op LOR = new Op(dev.tutti.Op.LOR);

    /** Logical exclusive or. */
    public static final Op LXOR = new Op(dev.tutti.Op.LXOR);

    /** Bitwise and. */
    public static final Op BAND = new Op(dev.tutti.Op.BAND);

    /** Bitwise or. */
    public static final Op BOR = new Op(dev.tutti.Op.BOR);

    /** Bitwise exclusive or. */
    public static final Op BXOR = new Op(dev.tutti.Op.BXOR);

    /** Of pairs, the greatest value with the least index that has it. */
    public static final Op MAXLOC = new Op(dev.tutti.Op.MAXLOC);

    /** Of pairs, the least value with the least index that has it. */
    public static final Op MINLOC = new Op(dev.tutti.Op.MINLOC);

    /** All ranks. */
    public static final Intracomm COMM_WORLD = new Intracomm(null);

    /** This rank alone; an {@link Intracomm}. */
    public static final Comm COMM_SELF = new Intracomm(null);

    /** No communicator. Calls that make none return null. */
    public static final Comm COMM_NULL = new Comm(null);

    /** The group without members. */
    public static final Group GROUP_EMPTY = new Group(dev.tutti.Group.of(), UNDEFINED);

    /** No group. */
    public static final Group GROUP_NULL = new Group(dev.tutti.Group.of(), UNDEFINED);

    /** No request. */
    public static final Request REQUEST_NULL = new Request(null);

    /** The status of a call that received nothing. */
    public static final Status EMPTY_STATUS = new Status();

    /** A failure is thrown, and ends the job unless it is caught. */
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler();

    /** A failure is thrown. */
    public static final Errhandler ERRORS_RETURN = new Errhandler();

    private static final List<String> DEVICES = List.of("smpdev", "niodev", "hybdev", "mxdev", "native");
    private static final int LEADING_ARGUMENTS = 3;
    private static final double NANOSECOND = 1e-9;
    private static final double CLOCK_ORIGIN = System.currentTimeMillis() / 1e3 - System.nanoTime() * NANOSECOND;

    private static volatile @Nullable Job job;
    private static volatile boolean initialized;
    private static volatile @Nullable Thread mainThread;
    private static volatile Errhandler handler = ERRORS_RETURN;

    /** There is no need for one, but programs reach the static members through it. */
    public MPI() {}

    /**
     * Joins the job, and returns the arguments without the three that {@code mpjrun.sh} puts first. After {@link #Finalize}
     * it may be called again, by all ranks.
     */
    public static synchronized String[] Init(String @Nullable [] args) {
        if (!initialized) {
            MPIException.translate(job == null ? MPI::join : MPI::resume);
            mainThread = Thread.currentThread();
            initialized = true;
        }
        if (args == null) {
            return new String[0];
        }
        // Launch lines for MPJ Express's native device write the three by hand, as "0 0 native".
        boolean launched = args.length >= LEADING_ARGUMENTS
                && DEVICES.contains(args[LEADING_ARGUMENTS - 1])
                && (args[0].equals("0") || args[0].equals(Integer.toString(COMM_WORLD.Rank())));
        return Arrays.copyOfRange(args, launched ? LEADING_ARGUMENTS : 0, args.length);
    }

    private static void join() {
        Job joined = Tutti.join();
        RankResources resources = new RankResources(joined.world());
        COMM_WORLD.predefine(new CommDelegate(resources, joined.world()));
        COMM_SELF.predefine(new CommDelegate(resources, joined.self()));
        job = joined;
        // Not in Finalize: test suites call Init again after it, and many programs never call it.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> leave(joined), "mpj-leave"));
    }

    /** An exception in a shutdown hook would leave the status 0, though the ranks' collectives differed. */
    private static void leave(Job joined) {
        try {
            joined.close();
        } catch (TuttiException e) {
            System.out.flush();
            System.err.println("mpi.MPIException: " + e.getMessage());
            Runtime.getRuntime().halt(1);
        }
    }

    /** Messages that nobody received before Finalize must not meet the receives that follow. */
    private static void resume() {
        COMM_WORLD.renew();
        COMM_SELF.renew();
    }

    /** As {@link #Init}. Any thread may call at any time, whatever level is required. */
    public static String[] initThread(int required, int argc, String @Nullable [] args) {
        return Init(args);
    }

    /** Returns {@link #THREAD_MULTIPLE}. */
    public static int queryThread() {
        return THREAD_MULTIPLE;
    }

    /** Returns whether this thread called {@link #Init}. */
    public static boolean isMainThread() {
        return Thread.currentThread().equals(mainThread);
    }

    /** Returns whether {@link #Init} has been called, and {@link #Finalize} has not. */
    public static boolean Initialized() {
        return initialized;
    }

    /** Waits for the other ranks. A second call does nothing. The process leaves its job when it ends. */
    public static synchronized void Finalize() {
        RankResources resources = COMM_WORLD.delegate().resources;
        if (initialized) {
            resources.detach();
            resources.awaitOthers();
            initialized = false;
        }
    }

    static void abort(int code) {
        System.out.flush();
        System.err.flush();
        try {
            Job joined = job;
            if (joined != null) {
                joined.abort("it called Abort(" + code + ")");
            }
        } finally {
            // Not exit: a shutdown hook might wait for other ranks. Not status 0: the launcher would not stop them.
            Runtime.getRuntime().halt((byte) code == 0 ? 1 : code);
        }
    }

    /** Returns the name of this rank's host. */
    public static String Get_processor_name() {
        return MPIException.translating(() -> COMM_WORLD.delegate().ranks.host(COMM_WORLD.Rank()));
    }

    /** Returns the seconds since 1970, by a clock that never goes back. */
    public static double Wtime() {
        return CLOCK_ORIGIN + System.nanoTime() * NANOSECOND;
    }

    /** Returns the resolution of {@link #Wtime}. */
    public static double Wtick() {
        return Math.ulp(Wtime());
    }

    /** Allows buffered sends of up to the buffer's capacity. Their copies go to the heap, not into it. */
    public static void Buffer_attach(ByteBuffer buffer) {
        COMM_WORLD.delegate().resources.attach(buffer.capacity());
    }

    /** As {@link #Buffer_attach(ByteBuffer)}. */
    public static void Buffer_attach(byte[] buffer) {
        COMM_WORLD.delegate().resources.attach(buffer.length);
    }

    /** As {@link #Buffer_attach(ByteBuffer)}. */
    public static void Buffer_attach(mpjbuf.Buffer buffer) {
        COMM_WORLD.delegate().resources.attach(buffer.getCapacity());
    }

    /** Allows no more buffered sends. Those that were made go on. */
    public static void Buffer_detach() {
        COMM_WORLD.delegate().resources.detach();
    }

    /** Keeps a handler for {@link #Errorhandler_get}. Failures are thrown under either. */
    public static void Errorhandler_set(Errhandler errhandler) {
        handler = errhandler;
    }

    /** Returns the handler that was set last. */
    public static Errhandler Errorhandler_get() {
        return handler;
    }
}
