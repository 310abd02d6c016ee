package dev.tutti.coll.trace;

import dev.tutti.Communicator;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.Companion;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * One rank's record of its calls, which goes to the {@link Collector} in batches.
 *
 * <p>A batch takes credit, which an empty message returns once it is written. A rank that has none left and a full batch
 * only counts its calls, so it neither waits nor grows. So does one that is over its {@link RateLimiter}.
 */
final class TraceRecorder implements Companion {
    private static final int JOB_BATCHES = 512;
    private static final long LONG_CALL_NANOS = 100_000_000;
    private static final byte[] CREDIT = {};

    /**
     * Says that the JVM is exiting. The shutdown hook may not touch the batch, so it mails this to its own rank, which
     * sends the batch and then passes this on to rank 0.
     */
    private static final byte[] EXITING = {};

    private final int rank;
    private final String file;
    private final Mail mail;
    private final RateLimiter rateLimiter;
    private final int fullCredit;
    private final AtomicInteger credit;
    private final ExitHook exitHook;
    private final Batch batch = new Batch();
    private final Lanes collectives = new Lanes();
    private final Lanes messages = new Lanes();
    private @Nullable Collector collector;

    /** What is taken from this rank's clock to give the time in the trace. */
    private long origin;

    private boolean left;
    private volatile boolean exitReported;

    /** Whether nothing more can reach the file: this rank has closed its job, or rank 0 is gone. */
    private volatile boolean disconnected;

    TraceRecorder(int rank, int size, String file, int rate, Mail mail) {
        rateLimiter = new RateLimiter(rate);
        this.rank = rank;
        this.file = file;
        this.mail = mail;
        fullCredit = Math.clamp(JOB_BATCHES / size, 2, 64);
        credit = new AtomicInteger(fullCredit);
        exitHook = new ExitHook(() -> mail.send(rank, EXITING), this::isAllWritten, this::exit);
    }

    /** Opens the file on rank 0, and aligns the clocks; all ranks of the world call it. */
    static TraceRecorder join(CollContext world, Mail mail) {
        TraceRecorder recorder = new TraceRecorder(
                world.rank(),
                world.size(),
                world.parameters().get(TraceComponent.FILE),
                world.parameters().get(TraceComponent.RATE),
                mail);
        if (world.rank() == 0) {
            recorder.collector = new Collector(fileOf(world), world, recorder::giveCredit);
        }
        try (Communicator all = world.subgroup(0, 0)) {
            recorder.origin = ClockSync.origin(all);
        } catch (RuntimeException e) {
            if (recorder.collector != null) {
                recorder.collector.abandon();
            }
            throw e;
        }
        recorder.exitHook.add();
        return recorder;
    }

    /** Each call that joins more processes makes a new world, which must not overwrite the first one's file. */
    private static String fileOf(CollContext world) {
        String file = world.parameters().get(TraceComponent.FILE);
        String name = world.communicatorName();
        if (!name.equals("world")) {
            return TraceFile.nameWith(file, name.substring(name.lastIndexOf(' ') + 1));
        }
        EarlierTraces.moveAside(file);
        return file;
    }

    String file() {
        return file;
    }

    void begin(Span span) {
        lanesOf(span).enter(span);
        span.run++;
        span.start = now();
    }

    void end(Span span, boolean failed) {
        long end = now();
        if (span.announced) {
            batch.add(failed ? Batch.Type.END_OF_FAILED : Batch.Type.END, span, end);
        } else if (failed || (!batch.isFull() && rateLimiter.take(end))) {
            batch.add(failed ? Batch.Type.FAILED : Batch.Type.WHOLE, span, end);
        } else {
            batch.count(span, end);
        }
        lanesOf(span).leave(span);
        span.announced = false;
        if (failed || batch.isFull()) {
            flush();
        }
    }

    @Override
    public void tick() {
        announce(LONG_CALL_NANOS);
        if (!batch.isEmpty()) {
            flush();
        }
        if (collector != null) {
            collector.tick(now());
        }
    }

    @Override
    public void received(int jobRank, byte[] message) {
        if (jobRank == rank) {
            reportExit();
        } else if (collector == null) {
            credit.incrementAndGet();
        } else if (message.length == 0) {
            collector.exiting(jobRank);
        } else {
            collector.take(jobRank, message);
        }
    }

    @Override
    public void gone(int jobRank) {
        if (collector != null) {
            collector.gone(jobRank);
        } else if (jobRank == 0) {
            disconnected = true;
        }
    }

    @Override
    public void leaving() {
        send(true);
        left = true;
    }

    @Override
    public boolean mayLeave() {
        return collector == null || collector.mayStopWaiting();
    }

    @Override
    public void close() {
        if (collector != null) {
            collector.close();
        }
        disconnected = true;
        exitHook.remove();
    }

    // This is no last batch: the program's own hooks may yet make calls, and close the job.
    private void reportExit() {
        if (left) {
            return;
        }
        announce(0);
        send(false);
        if (collector == null) {
            mail.send(0, EXITING);
        } else {
            collector.exiting(0);
        }
        exitReported = true;
    }

    private boolean isAllWritten() {
        return disconnected
                || (collector == null ? exitReported && credit.get() == fullCredit : collector.allRanksReported());
    }

    private void exit() {
        if (collector != null) {
            collector.exit();
        }
    }

    /** Records the start of each call that has run for at least so long, so that a hang shows in the trace. */
    private void announce(long nanos) {
        announce(collectives, nanos);
        announce(messages, nanos);
    }

    private void announce(Lanes lanes, long nanos) {
        long now = now();
        for (Span span : lanes.spans) {
            if (span != null && !span.announced && now - span.start >= nanos && !batch.isFull()) {
                span.announced = true;
                batch.add(Batch.Type.BEGIN, span, now);
            }
        }
    }

    private Lanes lanesOf(Span span) {
        return span.site.isPointToPoint() ? messages : collectives;
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    private void flush() {
        if (!left && credit.get() > 0) {
            send(false);
        }
    }

    private void send(boolean last) {
        credit.decrementAndGet();
        if (collector == null) {
            mail.send(0, batch.drain(last));
        } else {
            collector.take(0, batch.drain(last));
        }
    }

    private void giveCredit(int jobRank) {
        if (jobRank == rank) {
            credit.incrementAndGet();
        } else {
            mail.send(jobRank, CREDIT);
        }
    }
}
