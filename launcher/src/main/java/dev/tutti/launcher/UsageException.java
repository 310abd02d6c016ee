package dev.tutti.launcher;

/** The user asked for something that cannot be done. The message alone is shown. */
public final class UsageException extends RuntimeException {
    /** The exit status of every usage or parameter error. */
    public static final int STATUS = 2;

    public UsageException(String message) {
        super(message);
    }

    public UsageException(String message, Throwable cause) {
        super(message, cause);
    }
}
