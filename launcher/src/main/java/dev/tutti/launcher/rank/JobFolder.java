package dev.tutti.launcher.rank;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.program.ClassPath;
import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/** A job's private temporary folder: the compiled program, and a file for each rank that threw. */
public record JobFolder(Path path) {
    private static final String RELEASED = "released";

    public static JobFolder create() throws IOException {
        Path parent = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
        try {
            JobFolder folder = new JobFolder(Files.createTempDirectory(parent, "tutti-job-"));
            Files.createDirectory(folder.classes());
            return folder;
        } catch (FileSystemException e) {
            throw new UsageException(
                    "cannot make the job's folder (" + e + "). Set TMPDIR to a folder that you can write to.", e);
        }
    }

    public Path classes() {
        return path.resolve("classes");
    }

    /** Returns the folder for the socket of {@code tutti status}. It is removed with this one. */
    public Path status() {
        return path.resolveSibling(path.toFile().getName().replace("-job-", "-status-"));
    }

    /** Returns a class path in which links stand for the entries that have a colon, at which a JVM would split them. */
    public ClassPath withoutColons(ClassPath classPath) throws IOException {
        List<Path> entries = new ArrayList<>();
        for (Path entry : classPath.entries()) {
            entries.add(entry.toString().contains(":") ? link(entry) : entry);
        }
        return new ClassPath(entries);
    }

    private Path link(Path target) throws IOException {
        Files.createDirectories(
                links(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        if (!isOwn(links())) {
            throw new IOException(links() + " belongs to another user. Set TMPDIR to a path without a colon.");
        }
        // A jar's name can give its module's.
        String name = target.toFile().getName().replace(':', '_');
        return Files.createSymbolicLink(Files.createTempDirectory(links(), "").resolve(name), target);
    }

    private Path links() {
        return path.toString().contains(":")
                ? Path.of("/tmp", path.toFile().getName() + "-links")
                : path.resolve("links");
    }

    /**
     * Tells the ranks that the job is being stopped, and that the launcher keeps the time. After Ctrl-C they wait for
     * this, so that it can ask what they were doing.
     */
    public void release() {
        try {
            Files.createFile(path.resolve(RELEASED));
        } catch (IOException _) {
            // They have been told already, or none is on this host.
        }
    }

    boolean isReleased() {
        return Files.exists(path.resolve(RELEASED));
    }

    void write(int rank, FailureReport failure) throws IOException {
        Properties fields = new Properties();
        fields.setProperty("peer", Integer.toString(failure.peer()));
        fields.setProperty("summary", failure.summary());
        fields.setProperty("stackTrace", failure.stackTrace());
        StringWriter text = new StringWriter();
        fields.store(text, null);
        // The rank may be killed at any moment, and half a report would mislead.
        Path draft = Files.write(path.resolve(rank + ".draft"), text.toString().getBytes(StandardCharsets.UTF_8));
        Files.move(draft, report(rank), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Returns what a rank threw, if it could report that. */
    public Optional<FailureReport> failure(int rank) {
        Properties fields = new Properties();
        try (Reader reader = Files.newBufferedReader(report(rank))) {
            fields.load(reader);
        } catch (IOException _) {
            return Optional.empty();
        }
        return Optional.of(new FailureReport(
                Integer.parseInt(fields.getProperty("peer", "-1")),
                fields.getProperty("summary", ""),
                fields.getProperty("stackTrace", "")));
    }

    /** Removes it. Several processes may do so at once. */
    public void delete() {
        for (Path other : List.of(status(), links())) {
            if (isOwn(other)) {
                delete(other.toFile());
            }
        }
        delete(path.toFile());
    }

    /** Another user could have taken a folder's name, and could swap what is in it for links. */
    private boolean isOwn(Path other) {
        try {
            return Files.exists(other) && Files.getOwner(other, NOFOLLOW_LINKS).equals(Files.getOwner(path));
        } catch (IOException _) {
            // Another process has removed them.
            return false;
        }
    }

    private Path report(int rank) {
        return path.resolve(rank + ".failure");
    }

    private static void delete(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        if (children != null) {
            for (File child : children) {
                delete(child);
            }
        }
        var _ = file.delete();
    }
}
