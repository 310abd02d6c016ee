package dev.tutti.testkit.check;

/** The checker found a mistake. The message names the algorithm, the rank and its shape. */
public final class WrongScheduleException extends RuntimeException {
    WrongScheduleException(String message) {
        super(message);
    }

    WrongScheduleException(String message, Throwable cause) {
        super(message, cause);
    }
}
