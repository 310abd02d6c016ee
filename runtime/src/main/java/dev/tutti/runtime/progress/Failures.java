package dev.tutti.runtime.progress;

import dev.tutti.CommunicatorFailedException;
import dev.tutti.FileFailedException;
import dev.tutti.RankFailedException;
import dev.tutti.TruncationException;
import dev.tutti.TuttiException;

/** Carries failures from where progress found them to the calls that they belong to. */
public final class Failures {
    private Failures() {}

    /** Returns the failure as a Tutti one; {@code what} begins the message of any other. */
    public static TuttiException of(Throwable failure, String what) {
        return failure instanceof TuttiException own ? own : new TuttiException(what + ": " + failure, failure);
    }

    /**
     * Returns a copy whose stack trace is the caller's. A stored failure may have been made on another thread, and be
     * thrown by many calls; one that was thrown twice would also suppress itself in a try-with-resources.
     */
    public static TuttiException here(TuttiException stored) {
        String message = String.valueOf(stored.getMessage());
        if (stored instanceof FileFailedException failed) {
            return new FileFailedException(failed.reason(), message, failed.getCause());
        }
        TuttiException copy = switch (stored) {
            case RankFailedException lost -> new RankFailedException(lost.rank(), message);
            case CommunicatorFailedException echo -> new CommunicatorFailedException(echo.rank(), message);
            case TruncationException _ -> new TruncationException(message);
            default -> new TuttiException(message);
        };
        Throwable cause =
                copy.getClass() == stored.getClass() || stored instanceof Traceless ? stored.getCause() : stored;
        if (cause != null) {
            copy.initCause(cause);
        }
        return copy;
    }

    /** Returns a failure that is only ever thrown {@linkplain #here as a copy}, and so needs no costly stack trace. */
    public static TuttiException withoutTrace(String message) {
        return new Traceless(message);
    }

    private static final class Traceless extends TuttiException {
        Traceless(String message) {
            super(message);
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}
