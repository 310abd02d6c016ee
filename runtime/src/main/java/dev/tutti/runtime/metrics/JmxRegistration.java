package dev.tutti.runtime.metrics;

import dev.tutti.JobMXBean;
import dev.tutti.JobMetrics;
import dev.tutti.runtime.progress.Threads;
import java.lang.management.ManagementFactory;
import java.util.Map;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One rank's MBean. Starting the platform's MBean server takes a core from the ranks for a large part of a second, so a
 * young job registers only if something else has started a server, as a JMX agent or client does.
 */
final class JmxRegistration implements JobMXBean {
    private static final long START_SERVER_AFTER_NANOS = 10_000_000_000L;

    private final RankMetrics metrics;
    private final int rank;
    private final long created = System.nanoTime();
    private @Nullable Thread registering;
    private @Nullable ObjectName registered;

    JmxRegistration(RankMetrics metrics, int rank) {
        this.metrics = metrics;
        this.rank = rank;
    }

    @Override
    public Map<String, JobMetrics.Operation> getOperations() {
        return metrics.read().operations();
    }

    @Override
    public Map<String, Long> getBytesSent() {
        return metrics.read().bytesSent();
    }

    /** Registers when it is time, on a thread of its own, since the caller must go on answering for the rank. */
    void tick() {
        if (registering == null
                && (System.nanoTime() - created > START_SERVER_AFTER_NANOS
                        || !MBeanServerFactory.findMBeanServer(null).isEmpty())) {
            registering = Thread.ofPlatform().daemon().name("tutti-jmx-" + rank).start(this::register);
        }
    }

    void close() {
        if (registering != null) {
            Threads.join(registering);
        }
        try {
            if (registered != null) {
                ManagementFactory.getPlatformMBeanServer().unregisterMBean(registered);
            }
        } catch (InstanceNotFoundException _) {
            // A client has unregistered it.
        } catch (JMException e) {
            LoggerFactory.getLogger(JmxRegistration.class).warn("Cannot unregister {}.", registered, e);
        }
    }

    private void register() {
        try {
            ObjectName name = new ObjectName("dev.tutti:type=Job,id=" + metrics.job() + ",rank=" + rank);
            registered = ManagementFactory.getPlatformMBeanServer()
                    .registerMBean(this, name)
                    .getObjectName();
        } catch (JMException | RuntimeException e) {
            LoggerFactory.getLogger(JmxRegistration.class).warn("Rank {} cannot show its counters in JMX.", rank, e);
        } catch (OutOfMemoryError _) {
            // The program may recover, and runs as well without the MBean.
        }
    }
}
