package mpi;

import org.jspecify.annotations.Nullable;

/** An error of a call whose error handler is {@link MPI#ERRORS_RETURN}, or of one outside a job. */
public final class MPIException extends Exception {
    private final int errorClass;

    /** Makes one of the class {@link MPI#ERR_OTHER}. */
    public MPIException(String message) {
        super(message);
        errorClass = MPI.ERR_OTHER;
    }

    /** Makes one of the class {@link MPI#ERR_OTHER}. */
    public MPIException(Throwable cause) {
        super(cause);
        errorClass = MPI.ERR_OTHER;
    }

    MPIException(int errorClass, String message, @Nullable Throwable cause) {
        super(Errors.name(errorClass) + ": " + message, cause);
        this.errorClass = errorClass;
    }

    /** Returns one of the {@code ERR_} constants. */
    public int getErrorClass() {
        return errorClass;
    }

    /** Returns the class: there are no finer codes. */
    public int getErrorCode() {
        return errorClass;
    }
}
