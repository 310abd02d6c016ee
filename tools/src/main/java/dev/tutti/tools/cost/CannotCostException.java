package dev.tutti.tools.cost;

/** The schedules are too long, or do not fit together. The message is a clause that says which. */
public final class CannotCostException extends RuntimeException {
    CannotCostException(String reason) {
        super(reason);
    }
}
