package dev.tutti.runtime.membership;

import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.Verdict.Cause;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator's side of the membership protocol. It alone calls a rank gone that may be running, and tells all
 * ranks, that one too, so that all hold the same verdicts.
 *
 * <p>A coordinator inside a rank can be replaced, and cannot tell whether it is the one that is cut off. Three rules
 * keep two parts of a job from both going on:
 *
 * <ol>
 *   <li>A silent rank is only a suspect, until a {@link QuorumVote} shows that a quorum follows this coordinator. When
 *       no quorum is possible, the coordinator ends the job for the ranks that it still reaches.
 *   <li>An expulsion takes effect, and the rank leaves the electorate, only when a second vote shows that a quorum has
 *       heard of it. Any other quorum then includes a rank that passes the verdict on.
 *   <li>A closed connection proves a death only during the rank's lease, the time in which it cannot have failed over.
 *       Later, it makes the rank a suspect. Likewise, a rank that a probe finds dead after some silence may have voted
 *       at another coordinator, and so stays in the electorate as if expelled.
 * </ol>
 */
public final class FailureDetector implements Member.Standby {
    /** Where the coordinator runs. */
    public enum Role {
        /** In the launcher, or among ranks that are threads. It has no successor, and so needs no quorum. */
        SOLE,
        /** In rank 0, from the start of the job. */
        FIRST,
        /** In any rank, ready to take over a job that has begun. */
        STANDBY
    }

    /** A connection to each rank that has come, which delivers in order. */
    public interface Network extends LivenessProbe.Network {
        void send(int rank, ControlMessage message);

        /** Closes all connections after what has been sent, and refuses new ones. */
        void shutDown();

        /** Hears of a rank that is put out of the job, and whose process may therefore never end. */
        void expelled(int rank, String how);
    }

    private static final long PROBE_INTERVAL_MILLIS = 400;
    private static final long NEVER = Long.MAX_VALUE;

    private final int size;
    private final Role role;
    private final Clock clock;
    private final Uptime uptime;
    private final Network network;
    private final VerdictLog log;

    /** The ranks that have spoken on a connection here. A job that is still starting is judged by these alone. */
    private final BitSet arrived;

    private final BitSet connected;

    /** The ranks that are silent or have failed over. */
    private final BitSet suspects;

    /** The ranks that were told to go because of a broken link. */
    private final BitSet dismissed;

    private final @Nullable Verdict[] dismissals;

    /** For each rank, how many entries of the log it has been sent. */
    private final int[] told;

    /** For each rank, its LEAVE, while some rank may yet have to be told how many frames it sent. */
    private final @Nullable ControlMessage[] leaves;

    /** By the uptime. */
    private final long[] lastHeard;

    // By the clock.
    private final long[] connectedAt;
    private final long[] leaseEnd;

    private HeartbeatTimeouts timeouts = new HeartbeatTimeouts(HeartbeatTimeouts.LONGEST_LIMIT);
    private @Nullable BrokenLinks brokenLinks;
    private @Nullable QuorumVote vote;
    private @Nullable LivenessProbe probe;
    private @Nullable IntConsumer onDeparture;
    private boolean limitKnown;
    private boolean active;
    private boolean stopped;

    /** By the clock: from then on, a rank that is found dead may first have voted elsewhere. A quorum ends the doubt. */
    private long ownLeaseEnd = NEVER;

    /** Set from a takeover after silence until the first probes have ended. */
    private boolean suspectUnanswered;

    private int missingFromQuorum = -1;
    private int announced;
    private long votes;
    private long nextCheck;
    private long nextProbe;

    public FailureDetector(int size, Role role, Clock clock, Network network) {
        this.size = size;
        this.role = role;
        this.clock = clock;
        this.network = network;
        uptime = new Uptime(clock);
        log = new VerdictLog(size);
        arrived = new BitSet(size);
        connected = new BitSet(size);
        suspects = new BitSet(size);
        dismissed = new BitSet(size);
        dismissals = new Verdict[size];
        told = new int[size];
        leaves = new ControlMessage[size];
        lastHeard = new long[size];
        connectedAt = new long[size];
        leaseEnd = new long[size];
        active = role != Role.STANDBY;
    }

    /** Returns whether a rank may connect. A standby also lets in one that is gone, to tell it so. */
    public boolean admits(int rank) {
        return role == Role.STANDBY || (!arrived.get(rank) && !log.isGone(rank));
    }

    /** Has a listener hear of each rank that goes from now on, before any other rank does. */
    public void onDeparture(IntConsumer listener) {
        onDeparture = listener;
    }

    /** Returns whether no rank that is still in the job has yet to repeat here what it told an earlier coordinator. */
    public boolean hasCaughtUp() {
        // A rank's first heartbeat follows what it repeats, and begins its lease.
        return role != Role.STANDBY
                || IntStream.range(0, size).allMatch(rank -> log.isGone(rank) || leaseEnd[rank] != 0);
    }

    /** Notes a rank's connection, which replaces any that it had. */
    public void connected(int rank) {
        connected.set(rank);
        // A rank may abandon its attempt to reach a standby without a word, so there it must speak first.
        arrived.set(rank, role != Role.STANDBY);
        told[rank] = 0;
        lastHeard[rank] = now();
        connectedAt[rank] = clock.millis();
        leaseEnd[rank] = role == Role.STANDBY ? 0 : NEVER;
        if (vote != null) {
            vote.askAgain(rank);
        }
        tell(rank);
        decide();
    }

    /** Notes that a rank has closed its connection, or that it was reset. */
    public void disconnected(int rank) {
        if (!connected.get(rank) || stopped) {
            return;
        }
        if (role == Role.SOLE || clock.millis() < leaseEnd[rank]) {
            Verdict dismissal = dismissals[rank];
            log.add(dismissal == null ? Verdict.foundDead(rank, false) : dismissal);
        } else if (arrived.get(rank)) {
            suspects.set(rank);
        }
        connected.clear(rank);
        decide();
    }

    /** Takes any message from a rank, and returns whether it was of this protocol. */
    public boolean receive(int rank, ControlMessage message) {
        if (stopped || !connected.get(rank)) {
            return true;
        }
        Kind kind = message.kind();
        arrived.set(rank);
        if (kind == Kind.FAILING_OVER) {
            connected.clear(rank);
            suspects.set(rank);
        } else if (log.isGone(rank)) {
            return true;
        } else if (kind == Kind.HEARTBEAT) {
            heartbeat(rank, message);
            return true;
        } else if (kind == Kind.LEAVE) {
            leaves[rank] = message;
            log.add(Verdict.left(rank, message.number(0)));
        } else if (kind == Kind.ABORT) {
            log.add(Verdict.failed(rank, Cause.ABORTED, message.text()));
        } else if (Verdict.isIn(message)) {
            log.add(Verdict.of(message));
        } else if (kind == Kind.VOTE) {
            if (vote != null) {
                vote.count(rank, message);
            }
        } else if (kind == Kind.UNREACHABLE) {
            brokenLinks().report(rank, message.rank(), message.text());
        } else if (kind == Kind.PROGRESS_CHECK) {
            brokenLinks().progressConfirmed(rank);
        } else {
            return false;
        }
        decide();
        return true;
    }

    /** Takes the answer to a {@link LivenessProbe}. */
    public void probed(int rank, boolean refused) {
        if (probe != null) {
            probe.answered(rank);
        }
        if (refused && !connected.get(rank)) {
            learn(Verdict.foundDead(rank, clock.millis() >= ownLeaseEnd));
        }
    }

    /** Notes that a rank's process has ended. If it is connected, that tells more: its LEAVE may not be read yet. */
    public void exited(int rank, String how) {
        if (!connected.get(rank)) {
            learn(Verdict.failed(rank, Cause.EXITED, how));
        }
    }

    /** As {@link #exited}, for a program that has failed. It counts as dead even if it has closed its job. */
    public void programFailed(int rank, String how) {
        Verdict earlier = log.of(rank);
        if (earlier == null) {
            exited(rank, how);
        } else if (earlier.hasLeft() && !stopped) {
            log.amend(Verdict.failed(rank, Cause.EXITED, how));
            broadcast(ControlMessage.ofText(Kind.FAILED_AFTER_LEAVING, rank, how));
        }
    }

    @Override
    public void learn(Verdict verdict) {
        if (!stopped) {
            log.add(verdict);
            decide();
        }
    }

    @Override
    public void takeOver(BitSet silent, long ownLease, HeartbeatTimeouts own) {
        if (active || stopped) {
            return;
        }
        adoptLimit(own.limit());
        excuseSilence();
        ownLeaseEnd = ownLease;
        suspects.or(silent);
        if (!silent.isEmpty()) {
            // The silent coordinator may be running, and have kept the other ranks, which would then never come.
            suspectUnanswered = true;
            openVote(now() + timeouts.reply());
        }
        active = true;
        decide();
    }

    @Override
    public void ownRankGone() {
        // A rank that has not come yet may know that this one is gone, and wait at the next standby.
        BitSet accountedFor = (BitSet) arrived.clone();
        accountedFor.or(log.gone());
        if (!active || accountedFor.cardinality() < size) {
            stop();
        }
    }

    @Override
    public OptionalInt missingFromQuorum() {
        return missingFromQuorum < 0 ? OptionalInt.empty() : OptionalInt.of(missingFromQuorum);
    }

    /** Gives no more verdicts, and shuts the network down. */
    public void stop() {
        stopped = true;
        network.shutDown();
    }

    /** Does what is due, and returns in how many milliseconds to call again. Also call it after any other event. */
    public long tick() {
        long now = now();
        if (!active || stopped) {
            return timeouts.tick();
        }
        if (role == Role.STANDBY) {
            probeAbsentRanks(now);
        }
        if (now >= nextCheck) {
            for (int rank = 0; rank < size; rank++) {
                if (isExpected(rank) && now - lastHeard[rank] >= timeouts.overdue()) {
                    suspects.set(rank);
                }
            }
            decide();
            nextCheck = now + timeouts.tick();
        }
        return Math.min(nextCheck - now, timeouts.tick());
    }

    /** Notes that the coordinator could not read for now, which is no silence of the ranks. It allocates nothing. */
    public void excuseSilence() {
        long now = now();
        for (int rank = 0; rank < size; rank++) {
            lastHeard[rank] = now;
        }
    }

    /** Returns whether it has taken over, or was there from the start. */
    public boolean isActive() {
        return active;
    }

    /** Returns whether it has nothing left to do: it has stopped, or all ranks are gone. */
    public boolean isFinished() {
        return stopped || log.gone().nextClearBit(0) == size;
    }

    /** Returns whether a rank is in the job, and can be sent messages. */
    public boolean isPresent(int rank) {
        return !stopped && connected.get(rank) && !log.isGone(rank);
    }

    /** Returns whether a rank has joined the job, here or at an earlier coordinator. */
    public boolean isExpected(int rank) {
        return role == Role.STANDBY || arrived.get(rank);
    }

    public Optional<Verdict> verdict(int rank) {
        return Optional.ofNullable(log.of(rank));
    }

    /** Returns its verdicts so far, in order. The list is its own, and is only to be read. */
    public List<Verdict> verdicts() {
        return log.entries();
    }

    /** Returns the ranks that are gone, in the order that they went. */
    public List<Integer> departures() {
        return log.entries().stream().map(Verdict::rank).distinct().toList();
    }

    private long now() {
        return uptime.millis(timeouts);
    }

    private void heartbeat(int rank, ControlMessage message) {
        long limit = Math.clamp(message.number(0), 1, HeartbeatTimeouts.LONGEST_LIMIT);
        adoptLimit(limit);
        lastHeard[rank] = now();
        suspects.clear(rank);
        // The rank heard from here at that time or later, and fails over only after a full silence from then.
        long heardByRank = Math.clamp(message.number(2), connectedAt[rank], clock.millis());
        leaseEnd[rank] = heardByRank + new HeartbeatTimeouts(limit).overdue();
        network.send(rank, ControlMessage.ofNumbers(Kind.HEARTBEAT_ACK, rank, message.number(1), clock.millis()));
    }

    /** Where the ranks' limits differ, the longest holds. */
    private void adoptLimit(long limit) {
        if (!limitKnown || limit > timeouts.limit()) {
            timeouts = new HeartbeatTimeouts(limit);
            limitKnown = true;
            nextCheck = 0;
        }
    }

    private BrokenLinks brokenLinks() {
        if (brokenLinks == null) {
            brokenLinks = new BrokenLinks();
        }
        return brokenLinks;
    }

    /** After a takeover, finds the ranks that died while there was no coordinator to see their connections close. */
    private void probeAbsentRanks(long now) {
        if (probe == null && now >= nextProbe) {
            BitSet absent = new BitSet();
            absent.set(0, size);
            absent.andNot(arrived);
            absent.andNot(connected);
            absent.andNot(log.gone());
            probe = new LivenessProbe(network, absent, now + timeouts.probe());
        }
        if (probe != null && probe.finish(now)) {
            BitSet unanswered = probe.unanswered();
            probe = null;
            nextProbe = now + PROBE_INTERVAL_MILLIS;
            unanswered.andNot(connected);
            if (!unanswered.isEmpty()) {
                // A rank that cannot reach this one passes it over, without waiting for the lease to end.
                ownLeaseEnd = 0;
            }
            if (suspectUnanswered) {
                suspectUnanswered = false;
                suspects.or(unanswered);
                decide();
            }
        }
    }

    /** Draws the conclusions from all that is known, and tells the ranks. Every event ends here. */
    private void decide() {
        if (stopped) {
            return;
        }
        suspects.andNot(log.gone());
        if (active && brokenLinks != null) {
            settleBrokenLinks(brokenLinks);
        }
        if (active && role == Role.SOLE) {
            expelSuspects();
        } else if (active && (vote != null || isVoteNeeded())) {
            holdVotes();
        }
        announce();
    }

    private void settleBrokenLinks(BrokenLinks links) {
        while (true) {
            links.dropThoseOf(log.gone());
            links.dropThoseOf(dismissed);
            Verdict verdict = links.decide(now(), timeouts, connected, network);
            if (verdict == null) {
                return;
            }
            int rank = verdict.rank();
            network.expelled(rank, verdict.how());
            if (role == Role.SOLE) {
                log.add(verdict);
            } else {
                // Only the rank itself is told, which needs no quorum. It then closes its connection, or falls silent.
                if (connected.get(rank)) {
                    network.send(rank, verdict.toMessage(Verdict.UNKNOWN_FRAMES));
                }
                dismissals[rank] = verdict;
                dismissed.set(rank);
            }
        }
    }

    private void expelSuspects() {
        for (int rank = suspects.nextSetBit(0); rank >= 0; rank = suspects.nextSetBit(rank + 1)) {
            String how = timeouts.exceeded();
            network.expelled(rank, how);
            log.add(role == Role.SOLE ? Verdict.failed(rank, Cause.LOST, how) : Verdict.expelled(rank, how));
            suspects.clear(rank);
        }
    }

    private boolean isVoteNeeded() {
        return !suspects.isEmpty() || !log.unconfirmed().isEmpty();
    }

    private QuorumVote openVote(long deadline) {
        vote = new QuorumVote(++votes, (BitSet) log.unconfirmed().clone(), deadline);
        return vote;
    }

    private void holdVotes() {
        while (vote != null || isVoteNeeded()) {
            QuorumVote open = vote == null ? openVote(NEVER) : vote;
            BitSet electorate = electorate();
            BitSet eligible = (BitSet) electorate.clone();
            eligible.andNot(log.gone());
            eligible.andNot(suspects);
            BitSet voters = (BitSet) eligible.clone();
            voters.and(open.voters());
            if (QuorumVote.isQuorum(voters, electorate)) {
                open.expulsions().stream().forEach(log::confirm);
                expelSuspects();
                ownLeaseEnd = NEVER;
                vote = null;
            } else if (!QuorumVote.isQuorum(eligible, electorate) || open.hasExpired(now())) {
                electorate.andNot(voters);
                giveUp(electorate);
                return;
            } else {
                announce();
                open.ask(connected, network);
                return;
            }
        }
    }

    private BitSet electorate() {
        BitSet ranks = (BitSet) arrived.clone();
        if (role == Role.STANDBY) {
            ranks.set(0, size);
        }
        ranks.andNot(log.gone());
        ranks.or(log.unconfirmed());
        return ranks;
    }

    /** Ends the job for the ranks that are still here, and names one of those that are missing. */
    private void giveUp(BitSet missing) {
        BitSet lost = suspects.isEmpty() ? log.unconfirmed() : suspects;
        missingFromQuorum = (lost.isEmpty() ? missing : lost).nextSetBit(0);
        broadcast(ControlMessage.ofText(Kind.NO_QUORUM, missingFromQuorum, timeouts.exceeded()));
        stop();
    }

    private void broadcast(ControlMessage message) {
        for (int rank = connected.nextSetBit(0); rank >= 0; rank = connected.nextSetBit(rank + 1)) {
            network.send(rank, message);
        }
    }

    /** Sends the new verdicts. A rank hears its own last, since it may then end the process that this runs in. */
    private void announce() {
        List<Verdict> entries = log.entries();
        if (stopped || announced == entries.size()) {
            return;
        }
        for (int next = announced; onDeparture != null && next < entries.size(); next++) {
            onDeparture.accept(entries.get(next).rank());
        }
        for (int rank = connected.nextSetBit(0); rank >= 0; rank = connected.nextSetBit(rank + 1)) {
            if (!log.isGone(rank)) {
                tell(rank);
            }
        }
        for (; announced < entries.size(); announced++) {
            int rank = entries.get(announced).rank();
            if (connected.get(rank)) {
                tell(rank);
            }
            if (role != Role.STANDBY) {
                leaves[rank] = null;
            }
        }
    }

    private void tell(int rank) {
        List<Verdict> entries = log.entries();
        for (; told[rank] < entries.size(); told[rank]++) {
            Verdict verdict = entries.get(told[rank]);
            ControlMessage leave = leaves[verdict.rank()];
            network.send(rank, verdict.toMessage(leave == null ? Verdict.UNKNOWN_FRAMES : leave.number(1 + rank)));
        }
    }
}
