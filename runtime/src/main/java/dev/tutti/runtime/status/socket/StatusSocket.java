package dev.tutti.runtime.status.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.JobStatus;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.status.StatusJson;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * Answers {@code tutti status} on a Unix socket, in a {@linkplain StatusFolders folder} that only this user can enter. A
 * client sends one byte, the ordinal of its {@link Question}, and reads UTF-8 until the connection ends.
 */
public final class StatusSocket implements AutoCloseable {
    /** What a client can ask for. */
    public enum Question {
        /** One line that tells the job from others. */
        DESCRIPTION,
        TEXT,
        JSON,
        /** {@link dev.tutti.Job#id}, or nothing if that is not known. */
        JOB_ID
    }

    private final Path file;
    private final ServerSocketChannel listener;
    private final String description;
    private final Supplier<String> jobId;
    private final Supplier<JobStatus> status;
    private final Thread acceptor =
            Thread.ofPlatform().daemon().name("tutti-status").unstarted(this::accept);

    /** For a JVM that exits with its job open. */
    private final Thread exitHook = new Thread(this::release, "tutti-status-exit");

    private StatusSocket(
            Path file,
            ServerSocketChannel listener,
            String description,
            Supplier<String> jobId,
            Supplier<JobStatus> status) {
        this.file = file;
        this.listener = listener;
        this.description = description;
        this.jobId = jobId;
        this.status = status;
    }

    /**
     * Makes the folder, which must not exist, and listens in it. Returns nothing if it cannot: a job runs as well without.
     *
     * @param id what {@code tutti status} calls the job; it starts with this process's id
     */
    public static Optional<StatusSocket> open(
            Supplier<Path> folder, String id, String description, Supplier<String> jobId, Supplier<JobStatus> status) {
        try {
            Path file = StatusFolders.create(folder.get()).resolve(id);
            StatusSocket socket = new StatusSocket(file, listen(file), description, jobId, status);
            socket.start();
            return Optional.of(socket);
        } catch (IOException | RuntimeException e) {
            LoggerFactory.getLogger(StatusSocket.class).debug("tutti status will not find this job.", e);
            return Optional.empty();
        }
    }

    /** Asks the job behind a socket. An interrupt ends the wait. */
    public static String ask(Path file, Question question) throws IOException {
        try (SocketChannel job = SocketName.connect(file)) {
            Channels.newOutputStream(job).write(question.ordinal());
            return new String(Channels.newInputStream(job).readAllBytes(), UTF_8);
        }
    }

    @Override
    public void close() {
        release();
        Threads.join(acceptor);
        try {
            var _ = Runtime.getRuntime().removeShutdownHook(exitHook);
        } catch (IllegalStateException _) {
            // The JVM is exiting.
        }
    }

    private static ServerSocketChannel listen(Path file) throws IOException {
        try {
            ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
            try (SocketName name = SocketName.of(file)) {
                return listener.bind(name.address());
            } catch (IOException e) {
                listener.close();
                throw e;
            }
        } catch (IOException | RuntimeException e) {
            Files.deleteIfExists(Objects.requireNonNull(file.getParent()));
            throw e;
        }
    }

    private void start() {
        try {
            Runtime.getRuntime().addShutdownHook(exitHook);
        } catch (IllegalStateException exiting) {
            release();
            throw exiting;
        }
        acceptor.start();
    }

    private void release() {
        try {
            listener.close();
        } catch (IOException _) {
            // The socket is released either way.
        }
        StatusFolders.remove(file);
    }

    private void accept() {
        StatusFolders.removeStale(Objects.requireNonNull(file.getParent()));
        while (listener.isOpen()) {
            try {
                SocketChannel client = listener.accept();
                // A client that is stopped must not hold up the next.
                Thread.ofPlatform().daemon().name("tutti-status-client").start(() -> answer(client));
            } catch (IOException | OutOfMemoryError _) {
                // Closed, or out of descriptors or memory for now.
                if (listener.isOpen()) {
                    Threads.pause(100);
                }
            }
        }
    }

    private void answer(SocketChannel client) {
        try (client) {
            int asked = Channels.newInputStream(client).read();
            if (asked >= 0 && asked < Question.values().length) {
                String answer = switch (Question.values()[asked]) {
                    case DESCRIPTION -> description;
                    case JOB_ID -> jobId.get();
                    case TEXT -> status.get().toString();
                    case JSON -> StatusJson.of(status.get());
                };
                Channels.newOutputStream(client).write(answer.getBytes(UTF_8));
            }
        } catch (IOException _) {
            // The client has gone.
        }
    }
}
