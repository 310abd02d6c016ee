package dev.tutti;

import org.jspecify.annotations.Nullable;

/** A parameter, a component or a plugin was refused, or the ranks are not configured alike. */
public final class ConfigurationException extends TuttiException {
    /** Makes a failure whose message names the setting, its source and the fix. */
    public ConfigurationException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Makes one whose message names the setting and the fix. */
    public ConfigurationException(String message) {
        super(message);
    }
}
