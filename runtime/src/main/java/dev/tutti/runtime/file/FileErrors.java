package dev.tutti.runtime.file;

import dev.tutti.FileFailedException;
import dev.tutti.FileFailedException.Reason;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Words one rank's failures on one file. */
record FileErrors(int rank, Path path) {
    static final String NOT_REGULAR = "it is not a regular file";

    /** Returns the failure "Rank 1 cannot {@code verb} /the/file: {@code why}." */
    FileFailedException of(String verb, Reason reason, String why, @Nullable Throwable cause) {
        return new FileFailedException(
                reason, "Rank " + rank + " cannot " + verb + " " + path.toAbsolutePath() + ": " + why + ".", cause);
    }

    FileFailedException of(String verb, Throwable cause) {
        return switch (cause) {
            case FileFailedException worded -> worded;
            case NoSuchFileException _ -> of(verb, Reason.NO_SUCH_FILE, "no such file or folder", cause);
            case FileAlreadyExistsException _ -> of(verb, Reason.ALREADY_EXISTS, "it exists already", cause);
            case AccessDeniedException _ -> of(verb, Reason.ACCESS_DENIED, "permission denied", cause);
            case FileSystemException e
            when e.getReason() != null -> of(verb, reasonOf(e.getReason()), e.getReason(), cause);
            case IOException e when e.getMessage() != null -> of(verb, reasonOf(e.getMessage()), e.getMessage(), cause);
            default -> of(verb, Reason.OTHER, cause.toString(), cause);
        };
    }

    /** For these errors the JDK gives only the C library's text. */
    private static Reason reasonOf(String text) {
        return switch (text) {
            case "No space left on device" -> Reason.NO_SPACE;
            case "Disk quota exceeded" -> Reason.QUOTA;
            case "Read-only file system" -> Reason.READ_ONLY;
            case "Is a directory", "Not a directory", "File name too long", NOT_REGULAR -> Reason.NOT_A_FILE;
            default -> Reason.OTHER;
        };
    }
}
