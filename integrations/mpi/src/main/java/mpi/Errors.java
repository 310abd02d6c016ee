package mpi;

import dev.tutti.BadArgumentException;
import dev.tutti.CommunicatorFailedException;
import dev.tutti.FileFailedException;
import dev.tutti.RankFailedException;
import dev.tutti.TruncationException;
import dev.tutti.TuttiException;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives each failure its error class, and does what an error handler says. */
final class Errors {
    /** A rank that fails because another has failed waits this long, so that the other's message and status come first. */
    private static final Duration PEER_FAILURE_DELAY = Duration.ofSeconds(2);

    /** The class of an access beyond a window. The Java API has no constant for it. */
    static final int RMA_RANGE = 68;

    /** The names of the error classes, from class 1 on. */
    private static final String NAMES = "BUFFER COUNT TYPE TAG COMM RANK REQUEST ROOT GROUP OP"
            + " TOPOLOGY DIMS ARG UNKNOWN TRUNCATE OTHER INTERN IN_STATUS PENDING ACCESS"
            + " AMODE ASSERT BAD_FILE BASE CONVERSION DISP DUP_DATAREP FILE_EXISTS FILE_IN_USE FILE"
            + " INFO_KEY INFO_NOKEY INFO_VALUE INFO IO KEYVAL LOCKTYPE NAME NO_MEM NOT_SAME"
            + " NO_SPACE NO_SUCH_FILE PORT QUOTA READ_ONLY RMA_CONFLICT RMA_SYNC SERVICE SIZE SPAWN"
            + " UNSUPPORTED_DATAREP UNSUPPORTED_OPERATION WIN";

    private Errors() {}

    /** Runs a call that belongs to no communicator or window. */
    static void attempt(Runnable call) throws MPIException {
        try {
            call.run();
        } catch (TuttiException e) {
            throw raise(defaultHandler(), e);
        }
    }

    /** As {@link #attempt}, with a result. */
    static <T> T compute(Supplier<T> call) throws MPIException {
        try {
            return call.get();
        } catch (TuttiException e) {
            throw raise(defaultHandler(), e);
        }
    }

    /** MPI 3 gives such calls the world's handler and MPI 4 that of self, and programs set the one that they know. */
    static Errhandler defaultHandler() {
        return MPI.COMM_SELF.handler == MPI.ERRORS_RETURN ? MPI.ERRORS_RETURN : MPI.COMM_WORLD.handler;
    }

    /** Ends the job, or returns the exception to throw. Outside a job there is nothing to end. */
    static MPIException raise(Errhandler handler, TuttiException failure) {
        MPIException error = translate(failure);
        if (handler != MPI.ERRORS_RETURN && ProcessState.isRunning()) {
            if (isPeerFailure(failure) || isPeerFailure(failure.getCause())) {
                waitForFailedPeer();
            }
            System.err.println("Rank " + ProcessState.current().rank()
                    + " ends the job. To catch such errors, call setErrhandler(MPI.ERRORS_RETURN).");
            new MPIException(error.getErrorClass(), String.valueOf(failure.getMessage()), userCause(failure))
                    .printStackTrace(System.err);
            ProcessState.abort(error.getErrorClass(), String.valueOf(error.getMessage()));
        }
        return error;
    }

    static MPIException translate(TuttiException failure) {
        return new MPIException(classOf(failure), String.valueOf(failure.getMessage()), failure);
    }

    /** For {@code clone}, which cannot throw a checked exception. */
    static IllegalStateException unchecked(MPIException error) {
        return new IllegalStateException(error.getMessage(), error);
    }

    static String name(int errorClass) {
        String[] names = NAMES.split(" ", -1);
        if (errorClass == MPI.ERR_PROC_ABORTED) {
            return "MPI_ERR_PROC_ABORTED";
        } else if (errorClass == RMA_RANGE) {
            return "MPI_ERR_RMA_RANGE";
        }
        return errorClass >= 1 && errorClass <= names.length
                ? "MPI_ERR_" + names[errorClass - 1]
                : "error " + errorClass;
    }

    static int classOf(TuttiException failure) {
        return switch (failure) {
            case ErrorClassException fault -> fault.errorClass;
            case TruncationException _ -> MPI.ERR_TRUNCATE;
            case RankFailedException _ -> MPI.ERR_PROC_ABORTED;
            case BadArgumentException bad -> classOf(bad.argument());
            case FileFailedException failed -> classOf(failed.reason());
            default -> MPI.ERR_OTHER;
        };
    }

    private static int classOf(FileFailedException.Reason reason) {
        return switch (reason) {
            case NO_SUCH_FILE -> MPI.ERR_NO_SUCH_FILE;
            case ALREADY_EXISTS -> MPI.ERR_FILE_EXISTS;
            case NOT_A_FILE -> MPI.ERR_BAD_FILE;
            case ACCESS_DENIED -> MPI.ERR_ACCESS;
            case READ_ONLY -> MPI.ERR_READ_ONLY;
            case NO_SPACE -> MPI.ERR_NO_SPACE;
            case QUOTA -> MPI.ERR_QUOTA;
            case NOT_SAME -> MPI.ERR_NOT_SAME;
            case OTHER -> MPI.ERR_IO;
        };
    }

    private static int classOf(String argument) {
        return switch (argument) {
            case "data", "send", "receive", "origin", "result", "memory" -> MPI.ERR_BUFFER;
            case "count", "counts" -> MPI.ERR_COUNT;
            case "type" -> MPI.ERR_TYPE;
            case "tag", "sendTag", "receiveTag" -> MPI.ERR_TAG;
            case "source", "destination", "rank", "ranks", "target", "localLeader", "remoteLeader" -> MPI.ERR_RANK;
            case "root" -> MPI.ERR_ROOT;
            case "group", "origins", "targets" -> MPI.ERR_GROUP;
            case "op" -> MPI.ERR_OP;
            case "neighbors" -> MPI.ERR_TOPOLOGY;
            case "dimension", "dimensions" -> MPI.ERR_DIMS;
            case "displacement", "unit" -> MPI.ERR_DISP;
            default -> MPI.ERR_ARG;
        };
    }

    private static boolean isPeerFailure(@Nullable Throwable failure) {
        return failure instanceof RankFailedException || failure instanceof CommunicatorFailedException;
    }

    /** Returns what the program's own function threw, if that is the cause. Tutti's frames would only be noise. */
    private static @Nullable Throwable userCause(Throwable failure) {
        Throwable cause = failure;
        while (cause instanceof TuttiException) {
            cause = cause.getCause();
        }
        return cause;
    }

    private static void waitForFailedPeer() {
        try {
            Thread.sleep(PEER_FAILURE_DELAY);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }
}
