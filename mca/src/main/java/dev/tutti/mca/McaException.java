package dev.tutti.mca;

import org.jspecify.annotations.Nullable;

/** A refusal of a setting, a component or a plugin. The message names the thing, where it came from, and the fix. */
public final class McaException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Makes a refusal that has no other cause. */
    public McaException(String message) {
        super(message);
    }

    /** Makes a refusal that another failure led to. */
    public McaException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
