package mpjdev;

import org.jspecify.annotations.Nullable;
import xdev.XDevException;

/** A superclass of {@link mpi.MPIException}. */
public class MPJDevException extends XDevException {
    private static final long serialVersionUID = 1;

    /** Makes one without a message. */
    public MPJDevException() {}

    /** Makes one with a message. */
    public MPJDevException(@Nullable String message) {
        super(message);
    }

    /** Makes one with its cause's message. */
    public MPJDevException(Throwable cause) {
        super(cause);
    }
}
