package dev.tutti.runtime.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Communicator;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.membership.RankNumbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One communicator's messages on this rank: MPI's context. Each rank picks its own context id and tells the others. So
 * making a context needs no agreement, and it exists before any peer can send to it.
 *
 * <p>Its peers are numbered from 0: first this rank's own group, and then an intercommunicator's remote group.
 */
public final class MatchingContext {
    /** Is told of the events that can fail the communicator's collectives. */
    public interface Listener {
        void revoked(Revocation revocation);

        /** Called a few times a second once a member has died. */
        void memberDied(TuttiException death);

        /** Checks an unexpected message of a collective, which may show that the ranks' calls differ. */
        void inspect(UnexpectedMessage unexpected);
    }

    final List<MatchQueues> queues = new ArrayList<>(0);

    /** Whether a collective's message may be waiting for its receive. */
    boolean hasUnexpectedCollective;

    final PendingMessages transfers = new PendingMessages();

    /** Messages that a matched probe has taken out of the queues. */
    final IntrusiveList<UnexpectedMessage> setAside = new IntrusiveList<>();

    private final MessageLayer messages;
    private final Matcher matcher;
    private final long id;

    /** The revocations that came before there was a listener. */
    private final List<Revocation> early = new ArrayList<>(0);

    private @Nullable Listener listener;

    @Nullable
    ActiveMessagePort port;

    /** Made by the first consensus, or by its first message. */
    ConsensusRouter.@Nullable Participants participants;

    private int[] jobRanks = {};
    private long[] ids = {};
    private int firstSource;

    /** Each peer's job rank in the upper half and its number in the lower, sorted. */
    private long[] byJobRank = {};

    /** The peers whose loss the program has acknowledged; null until it first does. */
    private @Nullable BitSet acknowledged;

    MatchingContext(MessageLayer messages, Matcher matcher, long id) {
        this.messages = messages;
        this.matcher = matcher;
        this.id = id;
    }

    /** Returns this rank's context id, which peers put into their frames. */
    public long id() {
        return id;
    }

    /** Sets the peers and their context ids. The program's messages come from the peers from {@code sourcesFrom} on. */
    public void connect(int[] peerJobRanks, long[] peerIds, int sourcesFrom) {
        jobRanks = peerJobRanks;
        ids = peerIds;
        firstSource = sourcesFrom;
        byJobRank = new long[jobRanks.length];
        for (int peer = 0; peer < jobRanks.length; peer++) {
            byJobRank[peer] = (long) jobRanks[peer] << 32 | peer;
        }
        Arrays.sort(byJobRank);
    }

    public void listen(Listener newListener) {
        listener = newListener;
        for (Revocation revocation : early) {
            newListener.revoked(revocation);
        }
    }

    /** Opens the connected matching context to active messages. */
    public ActiveMessagePort openPort() {
        port = new ActiveMessagePort(messages, this, ids);
        return port;
    }

    boolean has(int jobRank) {
        return jobRanks.length > 0
                && jobRank <= byJobRank[byJobRank.length - 1] >> 32
                && jobRanks[peerOf(jobRank)] == jobRank;
    }

    int ownJobRank() {
        return messages.rank();
    }

    /** Returns {@link MessageLayer#bytesSent}. */
    public long[] bytesSent() {
        return messages.bytesSent();
    }

    public int peers() {
        return jobRanks.length;
    }

    public int[] jobRanks() {
        return jobRanks.clone();
    }

    public int jobRank(int peer) {
        return jobRanks[peer];
    }

    /** Returns a peer's number in the job, by which the program knows it. */
    public int number(int peer) {
        return messages.numbers().number(jobRanks[peer]);
    }

    public RankNumbers numbers() {
        return messages.numbers();
    }

    /** Returns the peer whose rank in the job is the lowest. */
    public int lowestPeer() {
        return (int) byJobRank[0];
    }

    /** Returns an id that is the same on all peers, and unique in the job. */
    public long commonId() {
        return (long) jobRanks[lowestPeer()] << 48 | ids[lowestPeer()];
    }

    /** Returns a peer's context id. */
    public long idAt(int peer) {
        return ids[peer];
    }

    /** Returns the peer with that rank in the job, which must be a member. */
    public int peerOf(int jobRank) {
        int found = Arrays.binarySearch(byJobRank, (long) jobRank << 32);
        return (int) byJobRank[found >= 0 ? found : -found - 1];
    }

    public void send(Send send, int peer, int layer, int tag, boolean synchronous) {
        send.context = Frame.context(ids[peer], layer);
        send.tag = tag;
        send.destination = peer - (layer == 0 ? firstSource : 0);
        messages.peer(jobRanks[peer]).out.send(send, synchronous);
        if (layer == 0 && !send.ready()) {
            transfers.add(send);
        }
    }

    /** Starts a receive from a peer, or from any source. */
    @NotInlined
    public void receive(Receive receive, int peer, int layer, int tag) {
        long context = Frame.context(id, layer);
        boolean any = peer == Communicator.ANY_SOURCE;
        int source = any ? peer : jobRanks[peer];
        MatchQueues own = matcher.find(source, context);
        UnexpectedMessage unexpected = any ? findAny(context, tag) : own == null ? null : own.unexpectedFor(tag);
        if (unexpected != null) {
            receive(receive, unexpected);
            return;
        }
        receive.restart(context, tag);
        TuttiException loss = lossOf(peer);
        if (loss == null && own != null) {
            matcher.post(receive, own);
        } else {
            postFirst(receive, source, loss);
        }
    }

    @NotInlined
    private void postFirst(Receive receive, int source, @Nullable TuttiException loss) {
        MatchQueues created = loss == null ? matcher.create(source, receive.context) : null;
        if (created != null) {
            matcher.post(receive, created);
        } else {
            receive.finish(loss != null ? loss : closed());
        }
    }

    /** Starts to receive a message that has come. */
    @NotInlined
    public void receive(Receive receive, UnexpectedMessage unexpected) {
        receive.restart(unexpected.context, unexpected.tag);
        Peer sender = messages.peer(unexpected.sender);
        sender.in.receiveUnexpected(unexpected, receive, this);
        if (sender.gone == null && sender.out.isBusy()) {
            sender.out.push();
        }
    }

    /** Returns the earliest message that fits, from a peer or from any source. */
    public @Nullable UnexpectedMessage find(int peer, int layer, int tag) {
        long context = Frame.context(id, layer);
        return peer == Communicator.ANY_SOURCE ? findAny(context, tag) : findFrom(peer, context, tag);
    }

    /** Returns the earliest message that fits from each peer that has one. It does not visit the other peers. */
    public List<UnexpectedMessage> findEach(int layer, int tag) {
        return matcher.findEach(Frame.context(id, layer), tag);
    }

    private @Nullable UnexpectedMessage findFrom(int peer, long context, int tag) {
        MatchQueues own = matcher.find(jobRanks[peer], context);
        return own == null ? null : own.unexpectedFor(tag);
    }

    @NotInlined
    private @Nullable UnexpectedMessage findAny(long context, int tag) {
        UnexpectedMessage earliest = null;
        for (int source = firstSource; source < jobRanks.length; source++) {
            UnexpectedMessage unexpected = findFrom(source, context, tag);
            if (unexpected != null && (earliest == null || unexpected.order < earliest.order)) {
                earliest = unexpected;
            }
        }
        return earliest;
    }

    /** Hides a message from receives and probes. */
    public void setAside(UnexpectedMessage unexpected) {
        unexpected.setAside = true;
        setAside.add(unexpected);
    }

    /**
     * Returns why no more can come from a peer, or null. Waiting for any source is in vain once all others are gone, or
     * while a death is not acknowledged, since the dead rank may have been the sender.
     */
    public @Nullable TuttiException lossOf(int peer) {
        if (peer != Communicator.ANY_SOURCE) {
            return messages.peer(jobRanks[peer]).gone;
        }
        return messages.anyGone() ? lossOfAny() : null;
    }

    private @Nullable TuttiException lossOfAny() {
        TuttiException death = unacknowledgedDeath();
        if (death != null) {
            return death;
        }
        TuttiException last = null;
        for (int source = firstSource; source < jobRanks.length; source++) {
            Peer other = messages.peer(jobRanks[source]);
            if (other.gone != null) {
                last = other.gone;
            } else if (other.rank != messages.rank()) {
                return null;
            }
        }
        return last;
    }

    /** As {@link #lossOf}, but null if the cause is only that ranks have left, or that acknowledged ones have died. */
    public @Nullable TuttiException deathOf(int peer) {
        if (peer == Communicator.ANY_SOURCE) {
            return messages.anyGone() ? unacknowledgedDeath() : null;
        }
        Peer other = messages.peer(jobRanks[peer]);
        return other.hasLeft() ? null : other.gone;
    }

    private @Nullable TuttiException unacknowledgedDeath() {
        for (int source = firstSource; source < jobRanks.length; source++) {
            Peer other = messages.peer(jobRanks[source]);
            if (other.hasDied() && (acknowledged == null || !acknowledged.get(source))) {
                return other.gone;
            }
        }
        return null;
    }

    /** Lets receives from any source wait again, whichever peers are gone by now. */
    public void acknowledgeLosses() {
        BitSet gone = new BitSet();
        for (int peer = 0; peer < jobRanks.length; peer++) {
            gone.set(peer, lossOf(peer) != null);
        }
        acknowledged = gone;
    }

    /** Returns the death of a member, if there has been one. */
    public @Nullable TuttiException death() {
        for (int jobRank : jobRanks) {
            Peer other = messages.peer(jobRank);
            if (other.hasDied()) {
                return other.gone;
            }
        }
        return null;
    }

    /** As {@link #death}, or else the loss of a member that has failed a collective of any communicator. */
    public @Nullable TuttiException knownLoss() {
        TuttiException loss = death();
        for (int peer = 0; loss == null && peer < jobRanks.length; peer++) {
            Revocation report = messages.peer(jobRanks[peer]).reportedLost;
            loss = report == null ? null : report.toException();
        }
        return loss;
    }

    /** Tells the other ranks that the communicator has failed. */
    public void revoke(Revocation revocation) {
        // The cause may have come from a call in another domain, and name a rank that this one lacks.
        int origin = messages.numbers().rankOf(revocation.origin());
        long word1 = origin < 0 || origin >= messages.size()
                ? Frame.word1(Frame.REVOKE, 0, messages.rank())
                : Frame.word1(Frame.REVOKE, revocation.lost() ? 1 : 0, origin);
        byte[] reason = revocation.reason().getBytes(UTF_8);
        for (int peer = 0; peer < jobRanks.length; peer++) {
            Peer other = messages.peer(jobRanks[peer]);
            if (other.rank != messages.rank() && other.gone == null) {
                other.out.control(ids[peer], word1, revocation.ordinal(), reason);
            }
        }
        messages.push();
    }

    /** Fails the program's pending sends and receives. */
    public void abortPointToPoint(TuttiException cause) {
        long context = Frame.context(id, 0);
        List<Receive> posted = new ArrayList<>();
        for (MatchQueues own : queues) {
            if (own.context == context) {
                own.posted.addTo(posted);
            }
        }
        for (Receive receive : posted) {
            receive.abort(cause);
        }
        for (int peer = firstSource; peer < jobRanks.length; peer++) {
            messages.peer(jobRanks[peer]).in.abortFilling(context, cause);
        }
        transfers.abort(cause);
    }

    /** Fails the receives that are left, and discards the messages that nobody received and those that come later. */
    public void close() {
        matcher.contexts().remove(id);
        List<Receive> posted = new ArrayList<>();
        List<UnexpectedMessage> unreceived = setAside.snapshot();
        for (MatchQueues own : queues) {
            own.posted.addTo(posted);
            own.unexpected.addTo(unreceived);
        }
        for (UnexpectedMessage unexpected : unreceived) {
            messages.peer(unexpected.sender).in.drop(unexpected);
        }
        for (MatchQueues own : queues) {
            matcher.remove(own);
        }
        queues.clear();
        for (Receive receive : posted) {
            receive.abort(closed());
        }
    }

    void revoked(Revocation revocation) {
        if (listener == null) {
            early.add(revocation);
        } else {
            listener.revoked(revocation);
        }
    }

    void reviewLosses() {
        TuttiException death = death();
        if (listener != null && death != null) {
            listener.memberDied(death);
        }
    }

    /** Shows each peer's oldest unexpected collective message to the listener. */
    public void checkStrayMessages() {
        if (hasUnexpectedCollective) {
            inspectOldest();
        }
    }

    @NotInlined
    private void inspectOldest() {
        hasUnexpectedCollective = false;
        for (int i = 0; i < queues.size(); i++) {
            MatchQueues each = queues.get(i);
            UnexpectedMessage oldest =
                    Frame.lane(each.context) == Frame.COLLECTIVE_LANE ? each.unexpected.first() : null;
            if (oldest != null) {
                hasUnexpectedCollective = true;
                inspect(oldest);
            }
        }
    }

    void inspect(UnexpectedMessage unexpected) {
        if (listener != null && has(unexpected.sender)) {
            listener.inspect(unexpected);
        }
    }

    private static TuttiException closed() {
        return new TuttiException("The communicator was closed while a call was pending.");
    }
}
