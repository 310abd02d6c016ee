package dev.tutti.runtime.messaging;

import dev.tutti.CommunicatorFailedException;
import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;

/**
 * The notice that a communicator has failed, as in ULFM's revoke.
 *
 * @param ordinal the number of the first collective that cannot complete; earlier ones still can
 * @param origin the number in the job of the rank that was lost, or else where the collective failed
 * @param lost whether that rank is gone
 */
public record Revocation(long ordinal, int origin, boolean lost, String reason) {
    /** The ordinal of a revocation that fails every call, also on a rank that lags behind. */
    public static final long AT_ONCE = -1;

    /** Describes a failure on this rank. One that came from another rank keeps its origin. */
    public static Revocation of(long ordinal, int number, TuttiException cause) {
        String message = String.valueOf(cause.getMessage());
        return switch (cause) {
            case RankFailedException gone -> new Revocation(ordinal, gone.rank(), true, message);
            case CommunicatorFailedException echo -> new Revocation(ordinal, echo.rank(), false, message);
            default ->
                new Revocation(
                        ordinal, number, false, "The communicator has failed on rank " + number + ". " + message);
        };
    }

    /** Returns what the communicator's calls throw. */
    public TuttiException toException() {
        return lost ? new RankFailedException(origin, reason) : new CommunicatorFailedException(origin, reason);
    }
}
