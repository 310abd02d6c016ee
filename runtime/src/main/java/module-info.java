import org.jspecify.annotations.NullMarked;

/** The job: rendezvous, communicators, message matching, progress and failure. */
@NullMarked
module dev.tutti.runtime {
    requires com.fasterxml.jackson.core;
    requires dev.tutti;
    requires dev.tutti.base;
    requires transitive dev.tutti.mca;
    requires dev.tutti.transport;
    requires static java.management;
    requires static jdk.jfr;
    requires static jdk.management;

    exports dev.tutti.runtime.config to
            dev.tutti.launcher,
            dev.tutti.tools;
    exports dev.tutti.runtime.bootstrap to
            dev.tutti.launcher;
    exports dev.tutti.runtime.bootstrap.spawn to
            dev.tutti.launcher;
    exports dev.tutti.runtime.status.socket to
            dev.tutti.launcher;

    provides dev.tutti.Tutti.Builder with
            dev.tutti.runtime.job.JobBuilder;
}
