package dev.tutti.launcher.rank;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.Properties;

/** A job's private temporary folder: the compiled program, and a file for each rank that threw. */
public record JobFolder(Path path) {
    private static final String RELEASED = "released";

    public static JobFolder create() throws IOException {
        JobFolder folder = new JobFolder(Files.createTempDirectory("tutti-job-").toAbsolutePath());
        Files.createDirectory(folder.classes());
        return folder;
    }

    public Path classes() {
        return path.resolve("classes");
    }

    /** Returns the folder for the socket of {@code tutti status}. It is removed with this one. */
    public Path status() {
        return path.resolveSibling(path.toFile().getName().replace("-job-", "-status-"));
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
        try {
            // Another user could have taken the name, and could swap what is in it for links.
            if (Files.exists(status())
                    && Files.getOwner(status(), NOFOLLOW_LINKS).equals(Files.getOwner(path))) {
                delete(status().toFile());
            }
        } catch (IOException _) {
            // Another process has removed them.
        }
        delete(path.toFile());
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
