package xdev;

import org.jspecify.annotations.Nullable;

/** A superclass of {@link mpi.MPIException}. */
public class XDevException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Makes one without a message. */
    public XDevException() {}

    /** Makes one with a message. */
    public XDevException(@Nullable String message) {
        super(message);
    }

    /** Makes one with its cause's message. */
    public XDevException(Throwable cause) {
        super(cause.getMessage(), cause);
    }
}
