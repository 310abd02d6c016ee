package dev.tutti.coll.trace;

import dev.tutti.ConfigurationException;
import dev.tutti.coll.CollContext;
import java.io.IOException;
import java.util.BitSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Rank 0's end of the trace. A thread of its own writes the batches, so that no call waits for the disk. It is
 * synchronised for the {@link ExitHook}.
 */
final class Collector {
    private static final long MARK_NANOS = 500_000_000;

    private final Logger log = LoggerFactory.getLogger(TraceComponent.class);
    private final String path;
    private final int size;
    private final long lingerNanos;
    private final IntConsumer written;

    /** The ranks that have not sent their last batch. */
    private final BitSet open = new BitSet();

    /** The ranks that have reported their calls as their JVMs began to exit. */
    private final BitSet exiting = new BitSet();

    /** The ranks that went without a last report. */
    private final BitSet lost = new BitSet();

    private long lastReport;
    private long lastMark;
    private String loggedTable = "";

    // Only the writer touches these, unless it is known to be idle.
    private final TraceFile file;
    private final Timeline timeline;
    private final Summary summary;
    private boolean broken;

    private final ExecutorService writer = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("tutti-trace").factory());

    /** {@code written} is told of the rank whose batch has been written, on the writer's thread. */
    Collector(String path, CollContext world, IntConsumer written) {
        this.path = path;
        this.written = written;
        size = world.size();
        lingerNanos = world.parameters().get(TraceComponent.LINGER).toNanos();
        open.set(0, size);
        summary = new Summary(size);
        try {
            file = new TraceFile(path, Timeline.head(size, path));
            timeline = new Timeline(
                    file, IntStream.range(0, size).mapToObj(world::host).toList());
        } catch (IOException e) {
            throw new ConfigurationException(
                    "coll_trace_file: rank 0 cannot write " + path + " on " + world.host(0) + ": " + e.getMessage()
                            + ". Name a file in a folder that exists there and is writable.",
                    e);
        }
        write(() -> {});
    }

    synchronized void take(int rank, byte[] batch) {
        lastReport = System.nanoTime();
        if (Batch.isLast(batch)) {
            open.clear(rank);
        }
        write(() -> {
            Batch.read(batch, entry -> {
                summary.add(rank, entry);
                timeline.add(rank, entry);
            });
            written.accept(rank);
        });
    }

    /** Marks unfinished calls twice a second. The argument is the time in the trace. */
    synchronized void tick(long now) {
        if (now - lastMark >= MARK_NANOS) {
            lastMark = now;
            write(() -> timeline.markWaiting(now));
        }
    }

    synchronized void exiting(int rank) {
        exiting.set(rank);
    }

    synchronized void gone(int rank) {
        if (open.get(rank)) {
            lost.set(rank, !exiting.get(rank));
            write(() -> timeline.gone(rank));
        }
        open.clear(rank);
    }

    synchronized boolean allRanksReported() {
        return running().isEmpty();
    }

    // Rank 0 must not wait for ever: another rank may be waiting for rank 0, and learns of its leaving only once it has
    // left.
    synchronized boolean mayStopWaiting() {
        return open.isEmpty() || System.nanoTime() - lastReport >= lingerNanos;
    }

    synchronized void close() {
        abandon();
        logTable("To wait longer, raise coll_trace_linger.");
    }

    /** Logs the table as it stands. The file stays open, for what may come before the JVM halts. */
    synchronized void exit() {
        if (!writer.isShutdown()) {
            awaitWriter();
            logTable("Rank 0's JVM is exiting with its job open.");
        }
    }

    /** Writes what it has taken, and closes the file. */
    void abandon() {
        writer.execute(() -> {
            try {
                file.close();
            } catch (IOException e) {
                report(e);
            }
        });
        awaitWriter();
        writer.close();
    }

    // Unlike the executor's close(), this does not drop the last batches if the thread has been interrupted.
    private void awaitWriter() {
        CompletableFuture.runAsync(() -> {}, writer).join();
    }

    private void logTable(String whyEarly) {
        String table = summary.toString();
        if (table.equals(loggedTable)) {
            return;
        }
        loggedTable = table;
        log.info("The calls in {}, summed over {} {}:{}", path, size, size == 1 ? "rank" : "ranks", table);
        if (!lost.isEmpty()) {
            log.warn("The trace may lack the last calls of {}, which died.", name(lost));
        }
        if (!allRanksReported()) {
            log.warn("The trace ends before {} left the job. {}", name(running()), whyEarly);
        }
    }

    private BitSet running() {
        BitSet running = (BitSet) open.clone();
        running.andNot(exiting);
        return running;
    }

    private static String name(BitSet ranks) {
        int more = ranks.cardinality() - 1;
        return "rank " + ranks.nextSetBit(0) + (more == 0 ? "" : " and " + more + " more");
    }

    private void write(Runnable events) {
        writer.execute(() -> {
            try {
                events.run();
                file.flush();
            } catch (IOException | RuntimeException e) {
                report(e);
            }
        });
    }

    private void report(Exception failure) {
        if (!broken) {
            broken = true;
            log.warn("The trace in {} lacks calls from here on: {}", path, failure.toString());
        }
    }
}
