package dev.tutti.runtime.metrics;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.StackTrace;

/** The fields that all of Tutti's Flight Recorder events have. The recorder skips a superclass's private fields. */
@Category("Tutti")
@StackTrace(false)
public abstract class CallEvent extends Event {
    @Label("Job")
    String job = "";

    @Label("Rank")
    @Description("The rank in the job")
    int rank;

    @Label("Operation")
    String operation = "";

    @Label("Bytes")
    @DataAmount
    long bytes;

    @Label("Communicator")
    String communicator = "";

    @Label("Failed")
    boolean failed;

    CallEvent() {}

    public final void commit(String job, int rank, String operation, long bytes, String communicator, boolean failed) {
        this.job = job;
        this.rank = rank;
        this.operation = operation;
        this.bytes = bytes;
        this.communicator = communicator;
        this.failed = failed;
        commit();
    }
}
