package dev.tutti.runtime.bootstrap.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.progress.WaitTimeout;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** A store in a folder that all hosts see, and that only the user can enter. The job's id only names the file. */
final class AddressFile implements AddressStore {
    private static final String SUFFIX = ".rendezvous";
    private static final Duration ABANDONED_AFTER = Duration.ofDays(1);
    private static final long LONGEST_PAUSE_MILLIS = 250;

    private final Path folder;
    private final Path file;

    AddressFile(Path folder, String jobId) {
        this.folder = folder;
        file = folder.resolve(UUID.nameUUIDFromBytes(jobId.getBytes(UTF_8)) + SUFFIX);
    }

    @Override
    public void publish(String line, WaitTimeout timeout) throws IOException {
        prepare();
        long abandoned = System.currentTimeMillis() - ABANDONED_AFTER.toMillis();
        for (String name : list()) {
            File other = folder.resolve(name).toFile();
            if (name.endsWith(SUFFIX) && other.lastModified() < abandoned) {
                var _ = other.delete();
            }
        }
        Path draft = Files.writeString(Files.createTempFile(folder, "draft", SUFFIX), line);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public String read(WaitTimeout timeout) throws IOException {
        prepare();
        WaitTimeout.Wait wait =
                timeout.begin(() -> "rank 0 to write " + file + " (if its host does not share that folder," + " set "
                        + Launchers.FOLDER + ", or TUTTI_RENDEZVOUS and TUTTI_SECRET)");
        // NFS remembers for up to a minute that a file was missing, but looks again when its folder is opened.
        for (long pause = 5; !list().contains(String.valueOf(file.getFileName())); ) {
            Threads.pause(pause);
            pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
            wait.check();
        }
        return Files.readString(file);
    }

    @Override
    public void clear() {
        var _ = file.toFile().delete();
    }

    @Override
    public String toString() {
        return "the folder " + folder + " (" + Launchers.FOLDER + ")";
    }

    private void prepare() throws IOException {
        try {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (FileSystemException e) {
            throw new IOException("it cannot be made: " + e, e);
        }
        if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(folder))
                .endsWith("------")) {
            throw new IOException("others have access to it, and it is to hold the job's secret. Run chmod 700 on it");
        }
    }

    private List<String> list() throws IOException {
        String[] names = folder.toFile().list();
        if (names == null) {
            throw new IOException("it cannot be read");
        }
        return List.of(names);
    }
}
