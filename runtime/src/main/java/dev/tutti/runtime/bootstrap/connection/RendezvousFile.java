package dev.tutti.runtime.bootstrap.connection;

import dev.tutti.ConfigurationException;
import dev.tutti.TuttiException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.UUID;

/**
 * A rendezvous that is a file, which all hosts see. It holds the addresses of whoever serves the job, and no secret.
 * Since it can be written again, the job's address can move to any host.
 */
public final class RendezvousFile {
    private static final int LONGEST = 1 << 16;

    private final Path file;
    private final Path folder;

    public RendezvousFile(String path) {
        file = Path.of(path);
        folder = Objects.requireNonNullElse(file.getParent(), file);
    }

    CoordinatorAddress read() throws IOException {
        // NFS remembers for up to a minute that a file was missing, but looks again when its folder is opened.
        var _ = folder.toFile().list();
        try (InputStream in = Files.newInputStream(file)) {
            CoordinatorAddress address =
                    CoordinatorAddress.parse(new String(in.readNBytes(LONGEST), StandardCharsets.UTF_8).strip());
            if (!address.isFile()) {
                return address;
            }
        } catch (NoSuchFileException e) {
            throw new IOException("the file is not there", e);
        } catch (ConfigurationException _) {
            // Its message would quote the file, which may hold anything.
        }
        throw new IOException("the file holds no address");
    }

    /** Replaces an earlier address, but nothing else: a mistyped path must not cost the user a file. */
    public void write(String address) {
        try {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw new IOException("it is not a regular file");
            } else if (Files.exists(file) && Files.size(file) > 0) {
                var _ = read();
            }
            // Not a temporary file, which only this user could read: another container's may differ.
            Path draft = folder.resolve(".tutti-" + UUID.randomUUID() + ".draft");
            try {
                Files.writeString(draft, address + "\n", StandardOpenOption.CREATE_NEW);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new TuttiException(
                    "Cannot write the rendezvous " + file + ": " + e
                            + ". Name a new file in a folder that all hosts share.",
                    e);
        }
    }

    /** Removes the file, unless somebody has written another address there. */
    public void withdraw(String address) {
        try {
            if (read().text().equals(address)) {
                Files.delete(file);
            }
        } catch (IOException _) {
            // It is gone already.
        }
    }
}
