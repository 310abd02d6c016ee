package mpi;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Checks of the arguments that never reach Tutti's own checks. Each failure has an MPI error class. */
final class MpiArguments {
    private MpiArguments() {}

    /** Returns an argument that must not be null. */
    static <T> T notNull(@Nullable T value, int errorClass, String argument) {
        if (value == null) {
            throw new ErrorClassException(errorClass, argument + " is null.");
        }
        return value;
    }

    /** Returns the first entries of an array, which may be longer than a call needs. */
    static int[] prefix(int count, int @Nullable [] values, String argument) {
        int[] all = values == null ? new int[0] : values;
        if (all.length < count) {
            throw new ErrorClassException(
                    MPI.ERR_ARG, argument + " has " + all.length + " entries, but needs " + count + ".");
        }
        return Arrays.copyOf(all, count);
    }

    static int notNegative(int value, int errorClass, String argument) {
        if (value < 0) {
            throw new ErrorClassException(errorClass, argument + " is " + value + ", but must not be negative.");
        }
        return value;
    }
}
