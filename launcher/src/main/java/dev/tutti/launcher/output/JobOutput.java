package dev.tutti.launcher.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Merges the ranks' output into the launcher's. */
public final class JobOutput {
    private static final Duration LINE_END_TIMEOUT = Duration.ofSeconds(2);

    /** Only rank 0 reads input, so only its unfinished lines are urgent. */
    private static final Duration PROMPT_DELAY = Duration.ofMillis(100);

    private static final Duration PROGRESS_DELAY = Duration.ofSeconds(1);
    private static final Duration IDLE_PIPE_LIMIT = Duration.ofSeconds(1);

    private final MergedOutput out;
    private final MergedOutput err;
    private final boolean tagged;
    private final Map<LineForwarder, Thread> forwarders = new ConcurrentHashMap<>();

    /** Is told when a stream can no longer be written. What follows is dropped. */
    public interface BrokenStreamListener {
        void onBroken(IOException cause, boolean readerLeft);
    }

    public JobOutput(boolean tagged, BrokenStreamListener listener) {
        this.tagged = tagged;
        out = merged(FileDescriptor.out, 1, listener);
        err = streamsAreOne() ? out : merged(FileDescriptor.err, 2, listener);
    }

    /** Starts to pass on a rank's output. */
    public void attach(int rank, Process process) {
        forward(rank, process, process.getInputStream(), out);
        forward(rank, process, process.getErrorStream(), err);
    }

    /** Waits for the last output of ranks that have ended, but not for a stray process that holds their pipes. */
    public void drain() throws InterruptedException {
        for (Map.Entry<LineForwarder, Thread> forwarder : forwarders.entrySet()) {
            while (forwarder.getValue().isAlive() && !forwarder.getKey().hasBeenIdleFor(IDLE_PIPE_LIMIT)) {
                forwarder.getValue().join(50);
            }
        }
    }

    /** Writes the launcher's own lines to standard error. */
    public void report(String lines) throws InterruptedException {
        byte[] bytes = lines.getBytes(UTF_8);
        err.new Source(new byte[0]).write(bytes, bytes.length);
    }

    private void forward(int rank, Process process, InputStream stream, MergedOutput sink) {
        MergedOutput.Source source = sink.new Source((tagged ? "[" + rank + "] " : "").getBytes(UTF_8));
        LineForwarder forwarder =
                new LineForwarder(stream, process::isAlive, source, rank == 0 ? PROMPT_DELAY : PROGRESS_DELAY);
        forwarders.put(
                forwarder, Thread.ofPlatform().daemon().name("output-" + rank).start(forwarder));
    }

    private static MergedOutput merged(FileDescriptor stream, int number, BrokenStreamListener listener) {
        return new MergedOutput(
                new FileOutputStream(stream),
                LINE_END_TIMEOUT,
                cause -> listener.onBroken(cause, BrokenPipe.hasNoReader(number)));
    }

    /** On a terminal, or after {@code 2>&1}, lines of the two streams must not mix either. */
    private static boolean streamsAreOne() {
        try {
            return Files.isSameFile(Path.of("/dev/stdout"), Path.of("/dev/stderr"));
        } catch (IOException _) {
            return false;
        }
    }
}
