package dev.tutti;

import java.util.Map;

/** One rank's {@link JobMetrics} in the platform MBean server, named {@code dev.tutti:type=Job,id=ID,rank=RANK}. */
public interface JobMXBean {
    /** Returns {@link JobMetrics#operations}. */
    Map<String, JobMetrics.Operation> getOperations();

    /** Returns {@link JobMetrics#bytesSent}. */
    Map<String, Long> getBytesSent();
}
