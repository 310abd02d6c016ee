package dev.tutti.launcher.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Merges the ranks' output into the launcher's, and copies it to their files if they have any. */
public final class JobOutput implements AutoCloseable {
    /** Only rank 0 reads input, so only its unfinished lines are urgent. */
    private static final int PROMPT_MILLIS = 100;

    private static final int PROGRESS_MILLIS = 1000;
    private static final byte[] NO_TAG = {};

    /** One of the launcher's own streams. */
    private final class Destination {
        final Spool spool;
        final Ticker ticker;
        final MergedOutput lines;

        Destination(StandardStream stream) {
            spool = new Spool(stream, cause -> onFailedWrite(stream, cause));
            ticker = new Ticker(spool);
            lines = new MergedOutput(spool, ticker);
        }
    }

    private final boolean tagged;
    private final @Nullable OutputFolder folder;
    private final Runnable whenReaderLeaves;
    private final Destination out;
    private final Destination err;
    private final PrintStream systemErr = System.err;

    /** The streams that have not ended, and their ranks. */
    private final Map<RankOutput, Integer> streams = new ConcurrentHashMap<>();

    /** The kinds of failure to write, each of which is reported once. */
    private final Set<String> failures = ConcurrentHashMap.newKeySet();

    private final Set<StandardStream> unread = ConcurrentHashMap.newKeySet();

    /** Until it is closed it takes over {@code System.err}, so that no thread of the launcher waits for a reader. */
    public JobOutput(boolean tagged, @Nullable OutputFolder folder, Runnable whenReaderLeaves) {
        this.tagged = tagged;
        this.folder = folder;
        this.whenReaderLeaves = whenReaderLeaves;
        out = new Destination(StandardStream.out());
        err = StandardStream.areOne() ? out : new Destination(StandardStream.err());
        if (folder != null) {
            report(folder.prepare());
        }
        System.setErr(new PrintStream(new LauncherLog(), false, systemErr.charset()));
    }

    /** Starts to pass on a rank's output. */
    public void attach(int rank, Process process) {
        if (folder == null) {
            forward(rank, process.getInputStream(), out, null, null);
            forward(rank, process.getErrorStream(), err, null, null);
        } else {
            RankLog file = new RankLog(folder, rank, failureOfFile(folder, rank));
            MergedOutput copy = new MergedOutput(file, out.ticker);
            forward(rank, process.getInputStream(), out, copy, file);
            forward(rank, process.getErrorStream(), err, copy, file);
        }
    }

    /** Writes the launcher's own lines to standard error. It does not wait for the reader. */
    public void report(String lines) {
        byte[] bytes = lines.getBytes(UTF_8);
        try {
            err.lines.new Source(NO_TAG, 0).write(bytes, 0, bytes.length);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends the file of a rank that has exited with the launcher's lines about it. */
    public void appendToFile(int rank, String lines) throws InterruptedException {
        if (folder == null || lines.isEmpty()) {
            return;
        }
        long ended = System.nanoTime();
        for (Map.Entry<RankOutput, Integer> stream : streams.entrySet()) {
            if (stream.getValue() == rank) {
                var _ = stream.getKey()
                        .join(Duration.ofNanos(ended + PROGRESS_MILLIS * 1_000_000L - System.nanoTime()));
            }
        }
        try (OutputStream file = folder.open(rank)) {
            file.write(lines.getBytes(UTF_8));
        } catch (IOException e) {
            failureOfFile(folder, rank).accept(e);
        }
    }

    /** Says that the ranks have ended or been killed. What they have left is taken in, however full the spools are. */
    public void ranksEnded() {
        out.spool.liftLimit();
        err.spool.liftLimit();
    }

    /** Takes in the ranks' last output, but does not wait for a stray process that holds their pipes. */
    public void drain() throws InterruptedException {
        long ended = System.nanoTime();
        for (RankOutput stream : streams.keySet()) {
            stream.drain(ended);
        }
    }

    /**
     * Waits until the readers have taken everything.
     *
     * @param givesUp is asked now and then, with the time for which a reader has taken nothing
     */
    public void flush(Predicate<Duration> givesUp) throws InterruptedException {
        long start = System.nanoTime();
        for (Spool spool : List.of(out.spool, err.spool)) {
            while (!spool.awaitEmpty(MergedOutput.TICK_MILLIS)) {
                long now = System.nanoTime();
                if (givesUp.test(Duration.ofNanos(Math.min(now - start, now - spool.lastWrite())))) {
                    break;
                }
            }
        }
    }

    /** Returns whether output was lost, other than to a reader that had left. */
    public boolean hasFailed() {
        return !failures.isEmpty();
    }

    @Override
    public void close() {
        System.setErr(systemErr);
    }

    private void forward(
            int rank, InputStream in, Destination to, @Nullable MergedOutput copy, @Nullable RankLog file) {
        int delay = rank == 0 ? PROMPT_MILLIS : PROGRESS_MILLIS;
        MergedOutput.Source shown = to.lines.new Source(tagged ? ("[" + rank + "] ").getBytes(UTF_8) : NO_TAG, delay);
        List<MergedOutput.Source> targets =
                copy == null ? List.of(shown) : List.of(copy.new Source(NO_TAG, delay), shown);
        RankOutput stream = new RankOutput(rank, in, to.spool, targets, ended -> {
            if (file != null) {
                file.streamEnded();
            }
            streams.remove(ended);
        });
        streams.put(stream, rank);
        stream.start();
    }

    private void onFailedWrite(StandardStream stream, IOException cause) {
        if (unread.contains(stream)) {
            return;
        }
        if (stream.hasNoReader()) {
            unread.add(stream);
            whenReaderLeaves.run();
        } else {
            reportOnce("", cause);
        }
    }

    private Consumer<IOException> failureOfFile(OutputFolder in, int rank) {
        return cause -> reportOnce(" to " + in.file(rank), cause);
    }

    private void reportOnce(String where, IOException cause) {
        String reason = OutputFolder.reason(cause);
        if (failures.add(where.isEmpty() + reason)) {
            report("tutti: cannot write the job's output" + where + ": " + reason + ". The job goes on without it.\n");
        }
    }

    /** What the launcher's own code prints and logs. */
    private final class LauncherLog extends OutputStream {
        private final MergedOutput.Source source = err.lines.new Source(NO_TAG, PROGRESS_MILLIS);

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            try {
                source.write(bytes, offset, length);
            } catch (InterruptedException e) {
                throw new InterruptedIOException();
            }
        }
    }
}
