package dev.tutti.coll.trace;

/** One prepared call, and the timing of its latest run. Only a persistent call has more than one. */
class Span {
    static final int NOT_RUNNING = -1;

    /** A collective's number among the communicator's, from 1; or a message's peer and tag, in 32 bits each. */
    long call;

    long bytes;
    Site site;

    /** How often it has been started. */
    long run;

    long start;

    /** Its row in the timeline, which no other call has while it runs. */
    int lane = NOT_RUNNING;

    /** Whether the trace has been told of its start, because it is taking long. */
    boolean announced;

    Span(Site site, long call, long bytes) {
        this.site = site;
        this.call = call;
        this.bytes = bytes;
    }

    final boolean isRunning() {
        return lane != NOT_RUNNING;
    }
}
