package dev.tutti;

import org.jspecify.annotations.Nullable;

/** A call on a file has failed. A collective call throws it on every rank, and the communicator stays usable. */
public final class FileFailedException extends TuttiException {
    /** What kind of failure it is. */
    public enum Reason {
        /** The file or its folder is missing. */
        NO_SUCH_FILE,
        /** The file was to be new. */
        ALREADY_EXISTS,
        /** The path names a folder, a pipe or a device, or is not valid. */
        NOT_A_FILE,
        /** A permission is lacking, or the file was not opened for reading. */
        ACCESS_DENIED,
        /** The file system is read-only, or the file was not opened for writing. */
        READ_ONLY,
        /** The disk is full. */
        NO_SPACE,
        /** The user's quota is used up. */
        QUOTA,
        /** The ranks see different files, or have made different calls. */
        NOT_SAME,
        /** Anything else. */
        OTHER
    }

    private final Reason reason;

    /** Makes a failure. Only the rank that met an {@code IOException} has it as the cause. */
    public FileFailedException(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    /** Returns what kind of failure it is. */
    public Reason reason() {
        return reason;
    }
}
