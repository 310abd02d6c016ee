package mpi;

import dev.tutti.TuttiException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An error that this layer finds itself, on its way to an error handler. */
final class Fault extends TuttiException {
    final int errorClass;

    Fault(int errorClass, String message) {
        super(message);
        this.errorClass = errorClass;
    }

    Fault(int errorClass, String message, Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }

    /** Returns an argument that must not be null. */
    static <T> T given(@Nullable T value, int errorClass, String argument) {
        if (value == null) {
            throw new Fault(errorClass, argument + " is null.");
        }
        return value;
    }

    /** Returns the first entries of an array, which may be longer than a call needs. */
    static int[] first(int count, int @Nullable [] values, String argument) {
        int[] all = values == null ? new int[0] : values;
        if (all.length < count) {
            throw new Fault(MPI.ERR_ARG, argument + " has " + all.length + " entries, but needs " + count + ".");
        }
        return Arrays.copyOf(all, count);
    }

    static int notNegative(int value, int errorClass, String argument) {
        if (value < 0) {
            throw new Fault(errorClass, argument + " is " + value + ", but must not be negative.");
        }
        return value;
    }
}
