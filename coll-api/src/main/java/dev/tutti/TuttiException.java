package dev.tutti;

import org.jspecify.annotations.Nullable;

/** Every failure of Tutti is this, or a subclass. */
public class TuttiException extends RuntimeException {
    /** Makes a failure whose message names the cause and, where there is one, the fix. */
    public TuttiException(String message) {
        super(message);
    }

    /** Makes a failure that another one caused. */
    public TuttiException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
