package mpi;

import dev.tutti.TuttiException;
import java.util.function.Supplier;
import mpjdev.MPJDevException;
import org.jspecify.annotations.Nullable;

/** Any failure of a call. Where Tutti found it, the cause is Tutti's exception. */
public class MPIException extends MPJDevException {
    private static final long serialVersionUID = 1;

    /** Makes one without a message. */
    public MPIException() {}

    /** Makes one with a message. */
    public MPIException(String message) {
        super(message);
    }

    /** Makes one with its cause's message. */
    public MPIException(Throwable cause) {
        super(cause);
    }

    MPIException(String message, Throwable cause) {
        super(message);
        initCause(cause);
    }

    static <T extends @Nullable Object> T translating(Supplier<T> call) {
        try {
            return call.get();
        } catch (TuttiException e) {
            throw new MPIException(e);
        }
    }

    static void translate(Runnable call) {
        try {
            call.run();
        } catch (TuttiException e) {
            throw new MPIException(e);
        }
    }
}
