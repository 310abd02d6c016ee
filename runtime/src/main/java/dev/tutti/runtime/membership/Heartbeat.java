package dev.tutti.runtime.membership;

import dev.tutti.runtime.membership.ControlMessage.Kind;

/** A rank's heartbeats to one coordinator, and how long that coordinator has been silent. */
final class Heartbeat {
    private final int rank;
    private final HeartbeatTimeouts timeouts;
    private final Clock clock;
    private final Uptime uptime;

    // By the uptime.
    private long lastHeard;
    private long nextDue;

    /** By the clock: when the last heartbeat that any coordinator has acknowledged was sent. */
    private long acknowledged;

    /** The coordinator's clock in that acknowledgement. Sending it back renews this rank's lease there. */
    private long coordinatorTime = -1;

    private ControlMessage last;

    /** A new coordinator may have expelled this rank already, so only its acknowledgement renews the lease. */
    Heartbeat(int rank, HeartbeatTimeouts timeouts, Clock clock, Uptime uptime, long acknowledged) {
        this.rank = rank;
        this.timeouts = timeouts;
        this.clock = clock;
        this.uptime = uptime;
        lastHeard = uptime.millis(timeouts);
        this.acknowledged = acknowledged;
        last = next();
    }

    /** Notes any message from the coordinator. */
    void heard() {
        lastHeard = uptime.millis(timeouts);
    }

    void acknowledged(ControlMessage ack) {
        acknowledged = ack.number(0);
        coordinatorTime = ack.number(1);
    }

    /** Sends a heartbeat if one is due, and returns the milliseconds until the next. */
    long sendIfDue(Member.Network network) {
        long now = uptime.millis(timeouts);
        if (now >= nextDue) {
            try {
                last = next();
            } catch (OutOfMemoryError _) {
                // The last one serves again while the program's heap is full.
            }
            network.send(last);
            nextDue = now + timeouts.interval();
        }
        return nextDue - now;
    }

    boolean isCoordinatorOverdue() {
        return uptime.millis(timeouts) - lastHeard >= timeouts.overdue();
    }

    long lastAcknowledged() {
        return acknowledged;
    }

    /** Returns whether this process was paused for over half the limit, and no heartbeat since has been answered. */
    boolean isUnansweredSinceLongPause() {
        long _ = uptime.millis(timeouts);
        return uptime.lastLongPause() > acknowledged;
    }

    private ControlMessage next() {
        return ControlMessage.ofNumbers(Kind.HEARTBEAT, rank, timeouts.limit(), clock.millis(), coordinatorTime);
    }
}
