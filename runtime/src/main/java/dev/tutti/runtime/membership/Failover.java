package dev.tutti.runtime.membership;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A rank's search for the next coordinator. Every rank keeps a standby coordinator, and all choose that of the lowest
 * rank that is neither gone nor silent: they probe the lower ranks, and connect to the first that accepts. A rank that
 * finds none makes its own take over. The choice only ever moves to higher ranks.
 */
final class Failover {
    private static final int PROBES_AT_ONCE = 64;

    /** Keeps a rank from spinning on a port that accepts probes and drops connections. */
    private static final long RETRY_MILLIS = 10;

    private enum State {
        IDLE,
        BACKING_OFF,
        PROBING,
        CONNECTING
    }

    private final int rank;
    private final HeartbeatTimeouts timeouts;
    private final Clock clock;
    private final VerdictLog log;
    private final Member.Network network;
    private final Member.Standby standby;

    /** The ranks that did not answer. They may be running beyond a partition, so only a quorum may expel them. */
    private final BitSet silent = new BitSet();

    /** Whether a rank has been silent in this search, or in an earlier one and is not yet known to be gone. */
    private boolean afterSilence;

    /** By the clock, the time until which no coordinator can have expelled this rank for its silence. */
    private long leaseEnd;

    private State state = State.IDLE;
    private @Nullable LivenessProbe probe;
    private int coordinator;
    private long deadline;

    Failover(
            int rank,
            HeartbeatTimeouts timeouts,
            Clock clock,
            VerdictLog log,
            Member.Network network,
            Member.Standby standby) {
        this.clock = clock;
        this.rank = rank;
        this.timeouts = timeouts;
        this.log = log;
        this.network = network;
        this.standby = standby;
    }

    Member.Standby standby() {
        return standby;
    }

    /** Returns the rank whose coordinator this one follows, or is connecting to. */
    int coordinator() {
        return coordinator;
    }

    /** Returns whether other ranks may have gone on without this one, and have died only afterwards. */
    boolean mayBeSplit() {
        return afterSilence || clock.millis() >= leaseEnd;
    }

    /** Starts a search, after the coordinator has fallen silent or else has closed the connection. */
    void start(long now, boolean coordinatorWasSilent, long leaseEnd) {
        this.leaseEnd = leaseEnd;
        afterSilence = silent.stream().anyMatch(other -> !log.isGone(other)) || silent.intersects(log.unconfirmed());
        probeLowerRanks(now, coordinatorWasSilent);
    }

    void probeAnswered(int other) {
        if (probe != null) {
            probe.answered(other);
        }
    }

    void connected() {
        state = State.IDLE;
    }

    void connectFailed(long now) {
        state = State.BACKING_OFF;
        deadline = now + RETRY_MILLIS;
    }

    /** Takes the next step if it is due, and returns in how many milliseconds to come again. */
    long tick(long now) {
        if (state == State.BACKING_OFF && now >= deadline) {
            probeLowerRanks(now, false);
        } else if (state == State.CONNECTING && now >= deadline) {
            network.disconnect();
            probeLowerRanks(now, true);
        }
        if (probe != null && probe.finish(now)) {
            silent.or(probe.unanswered());
            afterSilence |= !probe.unanswered().isEmpty();
            probe = null;
            connect(now);
        }
        return state == State.IDLE || state == State.CONNECTING ? timeouts.tick() : RETRY_MILLIS;
    }

    private void probeLowerRanks(long now, boolean coordinatorWasSilent) {
        if (coordinatorWasSilent) {
            silent.set(coordinator);
            afterSilence = true;
        }
        BitSet lower = new BitSet();
        for (int count = 0, next = candidate(0); count < PROBES_AT_ONCE && next < rank; count++) {
            lower.set(next);
            next = candidate(next + 1);
        }
        probe = new LivenessProbe(network, lower, now + timeouts.probe());
        state = State.PROBING;
    }

    private void connect(long now) {
        coordinator = candidate(0);
        if (coordinator == rank) {
            standby.takeOver(afterSilence ? silent : new BitSet(), afterSilence ? 0 : leaseEnd, timeouts);
        }
        network.connect(coordinator);
        state = State.CONNECTING;
        deadline = now + timeouts.overdue();
    }

    private int candidate(int from) {
        int other = from;
        while (other < rank && (silent.get(other) || log.isGone(other))) {
            other++;
        }
        return other;
    }
}
