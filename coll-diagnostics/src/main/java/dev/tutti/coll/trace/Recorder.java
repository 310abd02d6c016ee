package dev.tutti.coll.trace;

import dev.tutti.Communicator;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.Companion;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * One rank's record of its calls, which goes to the {@link Collector} in batches.
 *
 * <p>A batch takes credit, which an empty message returns once it is written. A rank that has none left and a full batch
 * only counts its calls, so it neither waits nor grows. So does one that is over its {@link Allowance}.
 */
final class Recorder implements Companion {
    private static final int JOB_BATCHES = 512;
    private static final long LONG_CALL_NANOS = 100_000_000;
    private static final byte[] CREDIT = {};

    private final int rank;
    private final String file;
    private final Mail mail;
    private final boolean hasFlightRecorder =
            ModuleLayer.boot().findModule("jdk.jfr").isPresent();
    private final Allowance allowance;
    private final AtomicInteger credit;
    private final Batch batch = new Batch();
    private final List<@Nullable Span> lanes = new ArrayList<>();
    private @Nullable Collector collector;

    /** What is taken from this rank's clock to give the time in the trace. */
    private long origin;

    /** No lane below this one is free. */
    private int firstFree;

    private boolean left;

    Recorder(int rank, int size, String file, int rate, Mail mail) {
        allowance = new Allowance(rate);
        this.rank = rank;
        this.file = file;
        this.mail = mail;
        credit = new AtomicInteger(Math.clamp(JOB_BATCHES / size, 2, 64));
    }

    /** Opens the file on rank 0, and aligns the clocks; all ranks of the world call it. */
    static Recorder join(CollContext world, Mail mail) {
        Recorder recorder = new Recorder(
                world.rank(),
                world.size(),
                world.parameters().get(TraceComponent.FILE),
                world.parameters().get(TraceComponent.RATE),
                mail);
        if (world.rank() == 0) {
            recorder.collector = new Collector(recorder.file, world, recorder::giveCredit);
        }
        try (Communicator all = world.subgroup(0, 0)) {
            recorder.origin = Clocks.origin(all);
        } catch (RuntimeException e) {
            if (recorder.collector != null) {
                recorder.collector.abandon();
            }
            throw e;
        }
        return recorder;
    }

    String file() {
        return file;
    }

    void begin(Span span) {
        while (firstFree < lanes.size() && lanes.get(firstFree) != null) {
            firstFree++;
        }
        if (firstFree == lanes.size()) {
            lanes.add(span);
        } else {
            lanes.set(firstFree, span);
        }
        span.lane = firstFree++;
        span.run++;
        // Loading an event's class takes long, and is left until there has been a recording.
        if (hasFlightRecorder && FlightRecorder.isInitialized()) {
            span.event = CollectiveEvent.begun();
        }
        span.start = now();
    }

    void end(Span span, boolean failed) {
        long end = now();
        if (span.event != null) {
            span.event.commit(rank, span, failed);
            span.event = null;
        }
        if (span.announced) {
            batch.add(failed ? Batch.Type.END_OF_FAILED : Batch.Type.END, span, end);
        } else if (failed || (!batch.isFull() && allowance.take(end))) {
            batch.add(failed ? Batch.Type.FAILED : Batch.Type.WHOLE, span, end);
        } else {
            batch.count(span, end);
        }
        lanes.set(span.lane, null);
        firstFree = Math.min(firstFree, span.lane);
        span.lane = Span.NOT_RUNNING;
        span.announced = false;
        if (failed || batch.isFull()) {
            flush();
        }
    }

    @Override
    public void tick() {
        long now = now();
        for (Span span : lanes) {
            if (span != null && !span.announced && now - span.start >= LONG_CALL_NANOS && !batch.isFull()) {
                span.announced = true;
                batch.add(Batch.Type.BEGIN, span, now);
            }
        }
        if (!batch.isEmpty()) {
            flush();
        }
        if (collector != null) {
            collector.tick(now);
        }
    }

    @Override
    public void received(int jobRank, byte[] message) {
        if (collector == null) {
            credit.incrementAndGet();
        } else {
            collector.take(jobRank, message);
        }
    }

    @Override
    public void gone(int jobRank) {
        if (collector != null) {
            collector.gone(jobRank);
        }
    }

    @Override
    public void leaving() {
        send(true);
        left = true;
    }

    @Override
    public boolean mayLeave() {
        return collector == null || collector.hasHeardEnough();
    }

    @Override
    public void close() {
        if (collector != null) {
            collector.close();
        }
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    private void flush() {
        if (!left && credit.get() > 0) {
            credit.decrementAndGet();
            send(false);
        }
    }

    private void send(boolean last) {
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
