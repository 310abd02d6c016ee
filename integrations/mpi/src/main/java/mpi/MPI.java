package mpi;

import dev.tutti.Communicator;
import dev.tutti.Tutti;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The start and the end of a rank's part in its job, and all predefined objects and constants. */
public final class MPI {
    /** Levels of thread support. Every level is granted. */
    public static final int THREAD_SINGLE = 0, THREAD_FUNNELED = 1, THREAD_SERIALIZED = 2, THREAD_MULTIPLE = 3;

    /** Kinds of topology. */
    public static final int CART = 1, GRAPH = 2, DIST_GRAPH = 3;

    /** Wildcards, and ranks that are no process. */
    public static final int ANY_SOURCE = Communicator.ANY_SOURCE,
            ANY_TAG = Communicator.ANY_TAG,
            PROC_NULL = Communicator.NULL_RANK,
            ROOT = -4,
            UNDEFINED = -32766;

    /** Results of comparing groups and communicators. */
    public static final int IDENT = 0, CONGRUENT = 1, SIMILAR = 2, UNEQUAL = 3;

    /** Keys of predefined attributes. */
    public static final int TAG_UB = 0,
            HOST = 1,
            IO = 2,
            WTIME_IS_GLOBAL = 3,
            APPNUM = 4,
            LASTUSEDCODE = 5,
            UNIVERSE_SIZE = 6,
            WIN_BASE = 7,
            WIN_SIZE = 8,
            WIN_DISP_UNIT = 9,
            KEYVAL_INVALID = -1;

    /** The standard's version, and limits. */
    public static final int VERSION = 3,
            SUBVERSION = 1,
            BSEND_OVERHEAD = 128,
            MAX_OBJECT_NAME = 64,
            MAX_PORT_NAME = 1024,
            MAX_DATAREP_STRING = 128,
            MAX_INFO_KEY = 36,
            MAX_INFO_VAL = 256;

    /** Layouts of distributed arrays. */
    public static final int ORDER_C = 0,
            ORDER_FORTRAN = 1,
            DISTRIBUTE_BLOCK = 0,
            DISTRIBUTE_CYCLIC = 1,
            DISTRIBUTE_NONE = 2,
            DISTRIBUTE_DFLT_DARG = -1;

    /** Modes and positions of files. */
    public static final int MODE_CREATE = 1,
            MODE_RDONLY = 2,
            MODE_WRONLY = 4,
            MODE_RDWR = 8,
            MODE_DELETE_ON_CLOSE = 16,
            MODE_UNIQUE_OPEN = 32,
            MODE_EXCL = 64,
            MODE_APPEND = 128,
            MODE_SEQUENTIAL = 256,
            DISPLACEMENT_CURRENT = -54278278,
            SEEK_SET = 600,
            SEEK_CUR = 602,
            SEEK_END = 604;

    /** Assertions and locks of windows. */
    public static final int MODE_NOCHECK = 1,
            MODE_NOPRECEDE = 2,
            MODE_NOPUT = 4,
            MODE_NOSTORE = 8,
            MODE_NOSUCCEED = 16,
            LOCK_EXCLUSIVE = 1,
            LOCK_SHARED = 2;

    /** Error classes. */
    public static final int SUCCESS = 0,
            ERR_BUFFER = 1,
            ERR_COUNT = 2,
            ERR_TYPE = 3,
            ERR_TAG = 4,
            ERR_COMM = 5,
            ERR_RANK = 6,
            ERR_REQUEST = 7,
            ERR_ROOT = 8,
            ERR_GROUP = 9,
            ERR_OP = 10,
            ERR_TOPOLOGY = 11,
            ERR_DIMS = 12,
            ERR_ARG = 13,
            ERR_UNKNOWN = 14,
            ERR_TRUNCATE = 15,
            ERR_OTHER = 16,
            ERR_INTERN = 17,
            ERR_IN_STATUS = 18,
            ERR_PENDING = 19,
            ERR_ACCESS = 20,
            ERR_AMODE = 21,
            ERR_ASSERT = 22,
            ERR_BAD_FILE = 23,
            ERR_BASE = 24,
            ERR_CONVERSION = 25,
            ERR_DISP = 26,
            ERR_DUP_DATAREP = 27,
            ERR_FILE_EXISTS = 28,
            ERR_FILE_IN_USE = 29,
            ERR_FILE = 30,
            ERR_INFO_KEY = 31,
            ERR_INFO_NOKEY = 32,
            ERR_INFO_VALUE = 33,
            ERR_INFO = 34,
            ERR_IO = 35,
            ERR_KEYVAL = 36,
            ERR_LOCKTYPE = 37,
            ERR_NAME = 38,
            ERR_NO_MEM = 39,
            ERR_NOT_SAME = 40,
            ERR_NO_SPACE = 41,
            ERR_NO_SUCH_FILE = 42,
            ERR_PORT = 43,
            ERR_QUOTA = 44,
            ERR_READ_ONLY = 45,
            ERR_RMA_CONFLICT = 46,
            ERR_RMA_SYNC = 47,
            ERR_SERVICE = 48,
            ERR_SIZE = 49,
            ERR_SPAWN = 50,
            ERR_UNSUPPORTED_DATAREP = 51,
            ERR_UNSUPPORTED_OPERATION = 52,
            ERR_WIN = 53,
            ERR_PROC_ABORTED = 74,
            ERR_LASTCODE = 92,
            ERR_SYSRESOURCE = -2;

    /** Error handlers. The first two end the job; with the last, errors are thrown. */
    public static final Errhandler ERRORS_ARE_FATAL = new Errhandler(),
            ERRORS_ABORT = new Errhandler(),
            ERRORS_RETURN = new Errhandler();

    /** All ranks, and this one alone. */
    public static final Intracomm COMM_WORLD = new Intracomm(), COMM_SELF = new Intracomm();

    /** Predefined reductions. */
    public static final Op MAX = new Op(dev.tutti.Op.MAX),
            MIN = new Op(dev.tutti.Op.MIN),
            SUM = new Op(dev.tutti.Op.SUM),
            PROD = new Op(dev.tutti.Op.PROD),
            LAND = new Op(dev.tutti.Op.LAND),
            BAND = new Op(dev.tutti.Op.BAND),
            LOR = new Op(dev.tutti.Op.LOR),
            BOR = new Op(dev.tutti.Op.BOR),
            LXOR = new Op(dev.tutti.Op.LXOR),
            BXOR = new Op(dev.tutti.Op.BXOR),
            REPLACE = new Op(dev.tutti.Op.REPLACE),
            NO_OP = new Op(dev.tutti.Op.NO_OP),
            MINLOC = new Op(dev.tutti.Op.MINLOC),
            MAXLOC = new Op(dev.tutti.Op.MAXLOC);

    /** Predefined datatypes. */
    public static final Datatype DATATYPE_NULL = new Datatype(),
            BYTE = new Datatype("MPI_BYTE", dev.tutti.Datatype.BYTE, BaseType.BYTE),
            CHAR = new Datatype("MPI_CHAR", dev.tutti.Datatype.CHAR, BaseType.CHAR),
            SHORT = new Datatype("MPI_SHORT", dev.tutti.Datatype.SHORT, BaseType.SHORT),
            BOOLEAN = new Datatype("MPI_BOOLEAN", dev.tutti.Datatype.BOOLEAN, BaseType.BOOLEAN),
            INT = new Datatype("MPI_INT", dev.tutti.Datatype.INT, BaseType.INT),
            LONG = new Datatype("MPI_LONG", dev.tutti.Datatype.LONG, BaseType.LONG),
            FLOAT = new Datatype("MPI_FLOAT", dev.tutti.Datatype.FLOAT, BaseType.FLOAT),
            DOUBLE = new Datatype("MPI_DOUBLE", dev.tutti.Datatype.DOUBLE, BaseType.DOUBLE),
            PACKED = new Datatype("MPI_PACKED", dev.tutti.Datatype.BYTE, BaseType.BYTE),
            FLOAT_COMPLEX = new Datatype("MPI_FLOAT_COMPLEX", dev.tutti.Datatype.FLOAT_COMPLEX, BaseType.FLOAT),
            DOUBLE_COMPLEX = new Datatype("MPI_DOUBLE_COMPLEX", dev.tutti.Datatype.DOUBLE_COMPLEX, BaseType.DOUBLE),
            INT2 = new Datatype("MPI_2INT", dev.tutti.Datatype.INT_INT, BaseType.BYTE),
            SHORT_INT = new Datatype("MPI_SHORT_INT", dev.tutti.Datatype.SHORT_INT, BaseType.BYTE),
            LONG_INT = new Datatype("MPI_LONG_INT", dev.tutti.Datatype.LONG_INT, BaseType.BYTE),
            FLOAT_INT = new Datatype("MPI_FLOAT_INT", dev.tutti.Datatype.FLOAT_INT, BaseType.BYTE),
            DOUBLE_INT = new Datatype("MPI_DOUBLE_INT", dev.tutti.Datatype.DOUBLE_INT, BaseType.BYTE);

    /** The fields of {@link #INT2}. */
    public static final Int2 int2 = new Int2();

    /** The fields of {@link #SHORT_INT}. */
    public static final ShortInt shortInt = new ShortInt();

    /** The fields of {@link #LONG_INT}. */
    public static final LongInt longInt = new LongInt();

    /** The fields of {@link #FLOAT_INT}. */
    public static final FloatInt floatInt = new FloatInt();

    /** The fields of {@link #DOUBLE_INT}. */
    public static final DoubleInt doubleInt = new DoubleInt();

    /** The request that stands for no call. */
    public static final Request REQUEST_NULL = new Request();

    /** The group without members. */
    public static final Group GROUP_EMPTY = new Group(dev.tutti.Group.of());

    /** How the job was started, and the absence of hints. */
    public static final Info INFO_ENV = new Info(Map.of()), INFO_NULL = new Info(null);

    private static final long EPOCH = System.nanoTime();

    /** All members are static. */
    public MPI() {}

    /** Joins the job, and returns the arguments. */
    public static String[] Init(String[] args) throws MPIException {
        InitThread(args, THREAD_SINGLE);
        return args;
    }

    /** Joins the job, and returns the level of thread support, which is the one required. */
    public static int InitThread(String[] args, int required) throws MPIException {
        return ProcessState.begin(Tutti::join, args, required);
    }

    /** Waits until every rank has made this call, and leaves the job. */
    public static void Finalize() throws MPIException {
        ProcessState.end();
    }

    /** Returns whether {@link #Init} has been called. */
    public static boolean isInitialized() throws MPIException {
        return ProcessState.isInitialized();
    }

    /** Returns whether {@link #Finalize} has been called. */
    public static boolean isFinalized() throws MPIException {
        return ProcessState.isInitialized() && !ProcessState.isRunning();
    }

    /** Returns the level of thread support that was granted. */
    public static int queryThread() throws MPIException {
        return Errors.compute(() -> ProcessState.current().threadLevel());
    }

    /** Returns whether this thread called {@link #Init}. */
    public static boolean isThreadMain() throws MPIException {
        return Errors.compute(() -> ProcessState.current().isMainThread());
    }

    /** Returns the name of this rank's host. */
    public static String getProcessorName() throws MPIException {
        return Errors.compute(() -> ProcessState.current().host());
    }

    /** Returns the version of the standard. */
    public static Version getVersion() {
        return new Version(VERSION, SUBVERSION);
    }

    /** Returns the library's name and version. */
    public static String getLibVersion() {
        return ("Tutti " + Objects.toString(MPI.class.getPackage().getImplementationVersion(), "")).strip();
    }

    /** Returns the seconds since some time in the past. */
    public static double wtime() throws MPIException {
        return (System.nanoTime() - EPOCH) / 1e9;
    }

    /** Returns the seconds in one tick of {@link #wtime}. */
    public static double wtick() throws MPIException {
        return 1e-9;
    }

    /** Does nothing: it is a hook for profilers. */
    public static void pControl(int level, @Nullable Object obj) {}

    /** Allows buffered sends of up to the array's length. The array itself is not used. */
    public static void attachBuffer(byte[] buffer) throws MPIException {
        Errors.attempt(() -> ProcessState.current().attach(buffer));
    }

    /** Waits until all buffered messages have left, and returns the array that was attached, if any. */
    public static byte @Nullable [] detachBuffer() throws MPIException {
        return Errors.compute(() -> ProcessState.current().detach()).orElse(null);
    }

    /** Returns a direct buffer in native byte order. */
    public static ByteBuffer newByteBuffer(int capacity) {
        return Allocations.remember(ByteBuffer.allocateDirect(capacity)).order(ByteOrder.nativeOrder());
    }

    /** Returns a direct buffer in native byte order. */
    public static CharBuffer newCharBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Character.BYTES)).asCharBuffer();
    }

    /** Returns a direct buffer in native byte order. */
    public static ShortBuffer newShortBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Short.BYTES)).asShortBuffer();
    }

    /** Returns a direct buffer in native byte order. */
    public static IntBuffer newIntBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Integer.BYTES)).asIntBuffer();
    }

    /** Returns a direct buffer in native byte order. */
    public static LongBuffer newLongBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Long.BYTES)).asLongBuffer();
    }

    /** Returns a direct buffer in native byte order. */
    public static FloatBuffer newFloatBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Float.BYTES)).asFloatBuffer();
    }

    /** Returns a direct buffer in native byte order. */
    public static DoubleBuffer newDoubleBuffer(int capacity) {
        return newByteBuffer(Math.multiplyExact(capacity, Double.BYTES)).asDoubleBuffer();
    }

    /** Returns the same memory from an index on. */
    public static ByteBuffer slice(ByteBuffer buf, int offset) {
        return Allocations.remember(buf)
                .duplicate()
                .clear()
                .position(offset)
                .slice()
                .order(buf.order());
    }

    /** Returns the same memory from an index on. */
    public static ByteBuffer slice(byte[] buf, int offset) {
        return ByteBuffer.wrap(buf).position(offset).slice().order(ByteOrder.nativeOrder());
    }

    /** Returns the same memory from an index on. */
    public static CharBuffer slice(CharBuffer buf, int offset) {
        return Allocations.remember(buf).duplicate().clear().position(offset).slice();
    }

    /** Returns the same memory from an index on. */
    public static CharBuffer slice(char[] buf, int offset) {
        return CharBuffer.wrap(buf).position(offset).slice();
    }

    /** Returns the same memory from an index on. */
    public static ShortBuffer slice(ShortBuffer buf, int offset) {
        return Allocations.remember(buf).duplicate().clear().position(offset).slice();
    }

    /** Returns the same memory from an index on. */
    public static ShortBuffer slice(short[] buf, int offset) {
        return ShortBuffer.wrap(buf).position(offset).slice();
    }

    /** Returns the same memory from an index on. */
    public static IntBuffer slice(IntBuffer buf, int offset) {
        return Allocations.remember(buf).duplicate().clear().position(offset).slice();
    }

    /** Returns the same memory from an index on. */
    public static IntBuffer slice(int[] buf, int offset) {
        return IntBuffer.wrap(buf).position(offset).slice();
    }

    /** Returns the same memory from an index on. */
    public static LongBuffer slice(LongBuffer buf, int offset) {
        return Allocations.remember(buf).duplicate().clear().position(offset).slice();
    }

    /** Returns the same memory from an index on. */
    public static LongBuffer slice(long[] buf, int offset) {
        return LongBuffer.wrap(buf).position(offset).slice();
    }

    /** Returns the same memory from an index on. */
    public static FloatBuffer slice(FloatBuffer buf, int offset) {
        return Allocations.remember(buf).duplicate().clear().position(offset).slice();
    }

    /** Returns the same memory from an index on. */
    public static FloatBuffer slice(float[] buf, int offset) {
        return FloatBuffer.wrap(buf).position(offset).slice();
    }

    /** Returns the same memory from an index on. */
    public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
        return Allocations.remember(buf).duplicate().clear().position(offset).slice();
    }

    /** Returns the same memory from an index on. */
    public static DoubleBuffer slice(double[] buf, int offset) {
        return DoubleBuffer.wrap(buf).position(offset).slice();
    }
}
