package dev.tutti.runtime.metrics;

import dev.tutti.JobMetrics;
import dev.tutti.call.OperationNames;
import dev.tutti.runtime.progress.CallCounters;
import java.lang.invoke.VarHandle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * Reads one rank's counters, and connects the rank to Flight Recorder and JMX. Both are slow to load, and a runtime image
 * may lack them, so neither is touched as the rank joins.
 */
public final class RankMetrics {
    private final String job;
    private final int rank;
    private final CallCounters counters;
    private final long[] bytesSent;
    private final List<String> transports;
    private @Nullable JmxRegistration jmx;

    /** Both {@code bytesSent} and the names of the {@code transports} are by rank in the job. */
    public RankMetrics(String job, int rank, CallCounters counters, long[] bytesSent, List<String> transports) {
        this.job = job;
        this.rank = rank;
        this.counters = counters;
        this.bytesSent = bytesSent;
        this.transports = transports;
        if (hasRecorderThread()) {
            checkFlightRecorder();
        }
    }

    public String job() {
        return job;
    }

    /** Takes no lock: a reader must not wait for a call, nor look like activity to the search for deadlocks. */
    public JobMetrics read() {
        VarHandle.acquireFence();
        Map<String, JobMetrics.Operation> operations = new HashMap<>();
        for (int i = 0; i < OperationNames.COUNT; i++) {
            operations.put(
                    OperationNames.of(i),
                    new JobMetrics.Operation(counters.calls[i], counters.bytes[i], counters.waitNanos[i]));
        }
        Map<String, Long> sent = new HashMap<>();
        for (int peer = 0; peer < bytesSent.length; peer++) {
            sent.merge(peer == rank ? "self" : transports.get(peer), bytesSent[peer], Long::sum);
        }
        return new JobMetrics(operations, sent);
    }

    /** Notices a recording that has started, and registers the MBean when it is time. One background thread calls it. */
    public void tick() {
        if (counters.recordedJob == null) {
            checkFlightRecorder();
        }
        if (jmx == null && hasModule("java.management")) {
            jmx = new JmxRegistration(this, rank);
        }
        if (jmx != null) {
            jmx.tick();
        }
    }

    /** Unregisters the MBean. The thread that called {@link #tick} must have ended. */
    public void close() {
        if (jmx != null) {
            jmx.close();
        }
    }

    private void checkFlightRecorder() {
        if (hasModule("jdk.jfr") && FlightRecorder.isInitialized()) {
            counters.recordedJob = job;
        }
    }

    private static boolean hasModule(String name) {
        return ModuleLayer.boot().findModule(name).isPresent();
    }

    /** Flight Recorder starts this thread with its first recording. Looking for it loads none of its classes. */
    private static boolean hasRecorderThread() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount()];
        for (int i = root.enumerate(threads) - 1; i >= 0; i--) {
            if (threads[i].getName().equals("JFR Periodic Tasks")) {
                return true;
            }
        }
        return false;
    }
}
