package dev.tutti.runtime.status.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The address of a Unix socket at a path of any length. A long path is reached through a link, until this is closed. */
record SocketName(UnixDomainSocketAddress address, @Nullable Path link) implements AutoCloseable {
    /** An address holds 108 bytes on Linux and 104 on macOS, a few of which the JDK keeps. */
    private static final int LONGEST = 100;

    static SocketName of(Path file) throws IOException {
        if (file.toString().getBytes(UTF_8).length <= LONGEST) {
            return new SocketName(UnixDomainSocketAddress.of(file), null);
        }
        // Only this user can enter a temporary folder, or change its link.
        Path link = Files.createTempDirectory(Path.of("/tmp"), "tutti-link-").resolve("to");
        Files.createSymbolicLink(
                link, Objects.requireNonNull(file.toAbsolutePath().getParent()));
        return new SocketName(UnixDomainSocketAddress.of(link.resolve(file.getFileName())), link);
    }

    static SocketChannel connect(Path file) throws IOException {
        try (SocketName name = of(file)) {
            return SocketChannel.open(name.address);
        }
    }

    @Override
    public void close() {
        if (link != null) {
            StatusFolders.remove(link);
        }
    }
}
