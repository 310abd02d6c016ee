package dev.tutti.runtime.membership;

import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A rank's side of the membership protocol: it sends heartbeats, hears verdicts, votes, and follows the coordinator
 * when that moves. It never calls a rank gone that may be running; the {@link FailureDetector} does.
 */
public final class Member {
    /** One connection at a time to a coordinator, which delivers in order. */
    public interface Network extends LivenessProbe.Network {
        void send(ControlMessage message);

        /** Ends in {@link #connected}, {@link #connectFailed}, or never. */
        void connect(int coordinator);

        /** Closes the connection after what has been sent, or abandons the attempt. No more is heard of either. */
        void disconnect();
    }

    /** The coordinator that this rank keeps ready. Ranks may come to it before it has taken over. */
    public interface Standby {
        void learn(Verdict verdict);

        /**
         * Makes it the coordinator.
         *
         * @param silent the ranks that this one could not reach; if there are any, a quorum must come first
         * @param leaseEnd by the clock, the time until which no other coordinator can have expelled this rank
         */
        void takeOver(BitSet silent, long leaseEnd, HeartbeatTimeouts timeouts);

        /** Its rank is out of the job. It stops, unless all other ranks follow it. */
        void ownRankGone();

        /** Returns a rank that it could not do without, if it has stopped for lack of a quorum. */
        OptionalInt missingFromQuorum();
    }

    /** Hears what the protocol means for the rank. */
    public interface Listener {
        /** A rank is gone, perhaps this one. One that has left had sent this one so many frames. */
        void departed(Verdict verdict, long frames);

        /** The process of a rank that had left has failed; {@code how} continues the sentence "Rank 3 ...". */
        void failedAfterLeaving(int rank, String how);

        /** Another rank cannot reach this one. Call {@link #confirmProgress} later, if this rank still works. */
        void progressChecked();

        /** The coordinator in rank 0, or a successor, is lost with all that it was doing. */
        void coordinatorLost(String how);

        /** The job is over for this rank. */
        void aborted(TuttiException cause);
    }

    private static final long NONE = -1;

    private final int rank;
    private final boolean launched;
    private final HeartbeatTimeouts timeouts;
    private final Clock clock;
    private final Uptime uptime;
    private final Network network;
    private final Listener listener;
    private final VerdictLog log;

    /** What this rank has said that each new coordinator must hear again. */
    private final List<ControlMessage> repeated = new ArrayList<>();

    /** Null while the rank has no coordinator. */
    private @Nullable Heartbeat heartbeat;

    private RankNumbers numbers = RankNumbers.FIRST_DOMAIN;
    private @Nullable Failover failover;
    private boolean finished;

    /** By the clock: when the last heartbeat that an earlier coordinator acknowledged was sent. */
    private long acknowledged = NONE;

    /** {@code launched} says that the coordinator is in a launcher, and so has no successor. */
    public Member(
            int rank,
            int size,
            boolean launched,
            HeartbeatTimeouts timeouts,
            Clock clock,
            Network network,
            Listener listener) {
        this.rank = rank;
        this.launched = launched;
        this.timeouts = timeouts;
        this.clock = clock;
        this.network = network;
        this.listener = listener;
        uptime = new Uptime(clock);
        log = new VerdictLog(size);
    }

    /** Called once the network can reach every rank's standby. Until then, losing the coordinator ends this rank. */
    public void enableFailover(Standby standby) {
        failover = new Failover(rank, timeouts, clock, log, network, standby);
        for (Verdict verdict : log.entries()) {
            standby.learn(verdict);
        }
        if (finished) {
            standby.ownRankGone();
        }
    }

    /** Returns whether this rank is out of the job, in good order or not. */
    public boolean isFinished() {
        return finished;
    }

    /** Leaves in good order. The rank is finished when it hears its own verdict. */
    public void leave(long checksum, long[] framesSent) {
        long[] numbers = new long[1 + framesSent.length];
        numbers[0] = checksum;
        System.arraycopy(framesSent, 0, numbers, 1, framesSent.length);
        sendReliably(ControlMessage.ofNumbers(Kind.LEAVE, rank, numbers));
    }

    /** Leaves as a failed rank; {@code how} continues the sentence "Rank 3 ...". */
    public void abort(String how) {
        sendReliably(ControlMessage.ofText(Kind.ABORT, rank, how));
    }

    /** Reports a broken link. The coordinator then puts one of its two ends out of the job. */
    public void reportUnreachable(int other, String reason) {
        sendReliably(ControlMessage.ofText(Kind.UNREACHABLE, other, reason));
    }

    public void confirmProgress() {
        send(ControlMessage.ofNumbers(Kind.PROGRESS_CHECK, rank));
    }

    /** Sends a message to the present coordinator, if there is one. */
    public void send(ControlMessage message) {
        if (heartbeat != null) {
            network.send(message);
        }
    }

    /** Sends a message to the present coordinator, and to each that takes over. */
    public void sendReliably(ControlMessage message) {
        repeated.add(message);
        send(message);
    }

    /** Notes a connection to a coordinator, the first one included. */
    public void connected() {
        if (failover != null) {
            failover.connected();
        }
        heartbeat = new Heartbeat(rank, timeouts, clock, uptime, acknowledged == NONE ? clock.millis() : acknowledged);
        // The last coordinator may have been lost between telling one rank and the next. This goes ahead of any vote.
        for (Verdict verdict : log.entries()) {
            network.send(verdict.toMessage(Verdict.UNKNOWN_FRAMES));
        }
        for (ControlMessage message : repeated) {
            network.send(message);
        }
    }

    /** {@code portReused} says that what answered is not of this job, so that the rank that had the port is dead. */
    public void connectFailed(boolean portReused) {
        if (failover == null) {
            return;
        }
        // This rank's own standby may have given up before the rank could connect and be told.
        OptionalInt missing = failover.standby().missingFromQuorum();
        if (missing.isPresent()) {
            noQuorum(missing.getAsInt(), timeouts.exceeded());
        } else {
            failover.connectFailed(uptime.millis(timeouts));
            if (portReused) {
                probed(failover.coordinator(), true);
            }
        }
    }

    /** Takes the answer to a {@link LivenessProbe}. */
    public void probed(int other, boolean refused) {
        if (failover != null && !finished) {
            failover.probeAnswered(other);
            if (refused) {
                learn(Verdict.foundDead(other, failover.mayBeSplit()), Verdict.UNKNOWN_FRAMES);
            }
        }
    }

    /** Notes that the coordinator has closed the connection. */
    public void disconnected() {
        if (heartbeat != null) {
            coordinatorLost(heartbeat, false);
        }
    }

    /** Takes any message from the coordinator, and returns whether it was of this protocol. */
    public boolean receive(ControlMessage message) {
        if (heartbeat == null) {
            return true;
        }
        heartbeat.heard();
        Kind kind = message.kind();
        if (kind == Kind.HEARTBEAT_ACK) {
            heartbeat.acknowledged(message);
        } else if (Verdict.isIn(message)) {
            learn(Verdict.of(message), kind == Kind.LEFT ? message.number(0) : Verdict.UNKNOWN_FRAMES);
        } else if (kind == Kind.VOTE) {
            network.send(message);
        } else if (kind == Kind.PROGRESS_CHECK) {
            listener.progressChecked();
        } else if (kind == Kind.FAILED_AFTER_LEAVING) {
            listener.failedAfterLeaving(message.rank(), message.text());
        } else if (kind == Kind.NO_QUORUM) {
            noQuorum(message.rank(), message.text());
        } else {
            return false;
        }
        return true;
    }

    /** Does what is due, and returns in how many milliseconds to call again. Also call it after any other event. */
    public long tick() {
        if (heartbeat != null && heartbeat.isCoordinatorOverdue()) {
            network.send(ControlMessage.ofNumbers(Kind.FAILING_OVER, rank));
            coordinatorLost(heartbeat, true);
        }
        long wait = timeouts.tick();
        if (heartbeat != null) {
            wait = Math.min(wait, heartbeat.sendIfDue(network));
        } else if (failover != null && !finished) {
            wait = Math.min(wait, failover.tick(uptime.millis(timeouts)));
        }
        return wait;
    }

    /** Notes that this rank cannot read for now, which is no silence of the coordinator. It allocates nothing. */
    public void excuseSilence() {
        if (heartbeat != null) {
            heartbeat.heard();
        }
    }

    // The listener is told first: if the heap is full and this is run again, it must not be skipped.
    private void learn(Verdict verdict, long frames) {
        // Until it is confirmed, an expulsion may be lost with its coordinator, and the rank go on after all.
        boolean certain = verdict.kind() != Kind.EXPELLED || verdict.rank() == rank;
        if (certain && (!log.isGone(verdict.rank()) || log.unconfirmed().get(verdict.rank()))) {
            listener.departed(verdict, frames);
        }
        log.add(verdict);
        if (failover != null) {
            failover.standby().learn(verdict);
        }
        if (verdict.rank() == rank) {
            finish();
        }
    }

    /** Says by which numbers its errors name the ranks. */
    public void renumber(RankNumbers ofRanks) {
        numbers = ofRanks;
    }

    private void noQuorum(int lost, String how) {
        listener.aborted(new RankFailedException(
                numbers.number(lost),
                "Rank " + numbers.name(lost) + " is gone: it " + how + ". Rank " + numbers.name(rank)
                        + " reaches too few ranks to go on, since the others may be going on without it."));
        finish();
    }

    private void coordinatorLost(Heartbeat last, boolean silent) {
        if (launched) {
            listener.aborted(new TuttiException(
                    "The job is over: its launcher " + (silent ? timeouts.exceeded() : "has gone") + "."));
            finish();
            return;
        }
        listener.coordinatorLost(silent ? timeouts.exceeded() : Verdict.DIED);
        if (failover == null) {
            finish();
        } else if (last.isUnansweredSinceLongPause()) {
            // The verdict may have been lost, and the others may have finished since, which would look like deaths.
            learn(Verdict.failed(rank, Verdict.Cause.LOST, timeouts.exceeded()), Verdict.UNKNOWN_FRAMES);
        } else {
            network.disconnect();
            acknowledged = last.lastAcknowledged();
            failover.start(uptime.millis(timeouts), silent, acknowledged + timeouts.overdue());
            heartbeat = null;
        }
    }

    private void finish() {
        finished = true;
        heartbeat = null;
        network.disconnect();
        if (failover != null) {
            network.cancelProbes();
            failover.standby().ownRankGone();
        }
    }
}
