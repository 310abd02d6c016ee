package dev.tutti.runtime.status.socket;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.net.ConnectException;
import java.nio.channels.SocketChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the {@link StatusSocket}s lie: {@code $TMPDIR/tutti-status-RANDOM/ID}. Each job makes a folder of its own, so
 * that no other user can take its name beforehand, and no job removes a folder that another is about to use.
 */
public final class StatusFolders {
    private static final String PREFIX = "tutti-status-";
    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");
    private static final Pattern ID = Pattern.compile("(\\d{1,18})(-\\d+)?");

    private StatusFolders() {}

    /** Returns the folder that holds them. A JVM's own temporary folder would differ between a rank and the command. */
    public static Path parent() {
        String given = System.getenv("TMPDIR");
        return Path.of(given == null || given.isEmpty() ? "/tmp" : given).toAbsolutePath();
    }

    /** Returns the sockets of this user's jobs, and removes those that killed jobs have left. */
    public static List<Path> sockets(Path parent) throws IOException {
        // Java has no call for the user's id, and a user in a container may have no name.
        Path own = create(unused(parent));
        try {
            return sockets(parent, Files.getOwner(own));
        } finally {
            Files.delete(own);
        }
    }

    static Path unused(Path parent) {
        return parent.resolve(
                PREFIX + Long.toUnsignedString(ThreadLocalRandom.current().nextLong(), Character.MAX_RADIX));
    }

    /** Throws if it exists, whoever owns it. */
    static Path create(Path folder) throws IOException {
        return Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
    }

    /** Removes what killed jobs have left beside a folder of this user's. */
    static void removeStale(Path own) {
        try {
            var _ = sockets(Objects.requireNonNull(own.getParent()), Files.getOwner(own));
        } catch (IOException _) {
            // The next job tries again.
        }
    }

    /** Removes a socket and its folder. Several processes may do so at once. */
    public static void remove(Path socket) {
        var _ = socket.toFile().delete();
        var _ = socket.toFile().getParentFile().delete();
    }

    static List<Path> sockets(Path parent, UserPrincipal user) throws IOException {
        List<Path> live = new ArrayList<>();
        for (Path folder : list(parent, PREFIX + "*")) {
            for (Path socket : contentsIfPrivate(folder, user)) {
                Matcher id = ID.matcher(socket.getFileName().toString());
                if (!id.matches()) {
                    continue;
                }
                if (isStale(socket, Long.parseLong(id.group(1)))) {
                    remove(socket);
                } else {
                    live.add(socket);
                }
            }
        }
        return live;
    }

    private static List<Path> contentsIfPrivate(Path folder, UserPrincipal user) {
        try {
            PosixFileAttributes found = Files.readAttributes(folder, PosixFileAttributes.class, NOFOLLOW_LINKS);
            boolean own = found.isDirectory()
                    && found.owner().equals(user)
                    && found.permissions().equals(PRIVATE);
            return own ? list(folder, "*") : List.of();
        } catch (IOException _) {
            return List.of(); // Its job has just ended.
        }
    }

    // A connection to a stopped process could block. One in another container has no id here, but accepts.
    private static boolean isStale(Path socket, long pid) {
        if (ProcessHandle.of(pid).isPresent()) {
            return false;
        }
        try (SocketChannel _ = SocketName.connect(socket)) {
            return false;
        } catch (IOException e) {
            return e instanceof ConnectException;
        }
    }

    private static List<Path> list(Path folder, String glob) throws IOException {
        List<Path> found = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
            entries.forEach(found::add);
        } catch (DirectoryIteratorException e) {
            throw new IOException(e);
        }
        return found;
    }
}
