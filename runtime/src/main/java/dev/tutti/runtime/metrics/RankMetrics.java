package dev.tutti.runtime.metrics;

import dev.tutti.JobMetrics;
import dev.tutti.call.OperationNames;
import dev.tutti.runtime.progress.CallCounters;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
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
    /** The counters of one domain. Both {@code bytesSent} and the names of the {@code transports} are by its ranks. */
    @SuppressWarnings("ArrayRecordComponent") // The array is the live counter.
    public record Traffic(int rank, CallCounters counters, long[] bytesSent, List<String> transports) {
        void addTo(CallCounters totals, Map<String, Long> sent) {
            for (int i = 0; i < OperationNames.COUNT; i++) {
                totals.calls[i] += counters.calls[i];
                totals.bytes[i] += counters.bytes[i];
                totals.waitNanos[i] += counters.waitNanos[i];
            }
            for (int peer = 0; peer < bytesSent.length; peer++) {
                sent.merge(peer == rank ? "self" : transports.get(peer), bytesSent[peer], Long::sum);
            }
        }
    }

    private final String job;
    private final int rank;
    private final CallCounters counters;
    private @Nullable JmxRegistration jmx;

    // Guarded by this: the open domains, and the sums of those that the rank has left.
    private final List<Traffic> domains = new ArrayList<>();
    private final CallCounters retired = new CallCounters();
    private final Map<String, Long> retiredSent = new HashMap<>();

    public RankMetrics(String job, int rank, Traffic firstDomain) {
        this.job = job;
        this.rank = rank;
        counters = firstDomain.counters();
        domains.add(firstDomain);
        if (hasRecorderThread()) {
            checkFlightRecorder();
        }
    }

    public String job() {
        return job;
    }

    public synchronized void add(Traffic domain) {
        domains.add(domain);
        domain.counters().recordedJob = counters.recordedJob;
    }

    /** Keeps only the sums of a domain that has ended. */
    public synchronized void retire(Traffic domain) {
        domains.remove(domain);
        domain.addTo(retired, retiredSent);
    }

    /** Takes no engine's lock: a reader must not wait for a call, nor look like activity to the search for deadlocks. */
    public synchronized JobMetrics read() {
        VarHandle.acquireFence();
        CallCounters totals = new CallCounters();
        Map<String, Long> sent = new HashMap<>(retiredSent);
        for (Traffic domain : domains) {
            domain.addTo(totals, sent);
        }
        Map<String, JobMetrics.Operation> operations = new HashMap<>();
        for (int i = 0; i < OperationNames.COUNT; i++) {
            operations.put(
                    OperationNames.of(i),
                    new JobMetrics.Operation(
                            retired.calls[i] + totals.calls[i],
                            retired.bytes[i] + totals.bytes[i],
                            retired.waitNanos[i] + totals.waitNanos[i]));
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

    private synchronized void checkFlightRecorder() {
        if (hasModule("jdk.jfr") && FlightRecorder.isInitialized()) {
            for (Traffic domain : domains) {
                domain.counters().recordedJob = job;
            }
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
