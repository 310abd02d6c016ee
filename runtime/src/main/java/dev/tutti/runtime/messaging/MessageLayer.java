package dev.tutti.runtime.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.Communicator;
import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.membership.RankNumbers;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.MessagePoller;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A rank's messaging: it polls the transports, and dispatches each frame to the state of the peer that sent it. */
public final class MessageLayer implements MessagePoller, Receiver {
    private static final long BRIEF_SLEEP_MILLIS = 20;

    private final ProgressEngine engine;
    private final int rank;
    private final int size;
    private final Matcher matcher;
    private final PeerDepartures departures;
    private final BacklogBudget budget;
    private final Consumer<TuttiException> fatal;
    private final SelfEndpoint self = new SelfEndpoint();
    private final IntrusiveList<Outbound> busy = new IntrusiveList<>();
    private final List<Receive> deferred = new ArrayList<>();
    private final long[] bytesSent;
    private RankNumbers numbers = RankNumbers.FIRST_DOMAIN;
    private Transport[] transports = {};
    private Peer[] peers = {};
    private @Nullable LinkWatch links;
    private @Nullable Fallbacks fallbacks;
    private long contexts;
    private boolean anyGone;
    private @Nullable ConsensusRouter consensuses;

    /** The error that made this rank lose a frame. It is kept until there is enough memory to report it. */
    private @Nullable OutOfMemoryError unreported;

    /**
     * Makes a layer that is not connected yet.
     *
     * @param unreachable is told of each peer that this rank cannot reach, and why; the coordinator decides who has
     *     failed
     * @param fatal is told why this rank cannot go on
     */
    public MessageLayer(
            ProgressEngine engine,
            int rank,
            int size,
            BiConsumer<Integer, String> unreachable,
            Consumer<TuttiException> fatal) {
        this.fatal = fatal;
        budget = new BacklogBudget(engine);
        departures = new PeerDepartures(this::fail, unreachable);
        this.engine = engine;
        this.rank = rank;
        this.size = size;
        matcher = new Matcher(size);
        bytesSent = new long[size];
    }

    /** Returns the counters themselves of the payload sent to each rank. Adding to them takes the engine's lock. */
    public long[] bytesSent() {
        return bytesSent;
    }

    /** Says by which numbers the program knows the ranks. */
    public void renumber(RankNumbers ofRanks) {
        numbers = ofRanks;
        departures.numbers = ofRanks;
    }

    public RankNumbers numbers() {
        return numbers;
    }

    /** Sets how many bytes of unexpected messages this rank takes beyond its peers' credit. */
    public void limitBacklog(long bytes) {
        budget.limit(bytes);
    }

    /** Starts to use the transports, with the endpoint of each other rank. */
    public void wire(List<Transport> inUse, IntFunction<Endpoint> endpoints) {
        transports = inUse.toArray(Transport[]::new);
        SingleCopyGuard copyGuard = new SingleCopyGuard();
        peers = new Peer[size];
        Arrays.setAll(peers, peer -> {
            Endpoint endpoint = peer == rank ? self : endpoints.apply(peer);
            Credit[] credit = {new Credit(size, budget), new Credit(size, budget)};
            Outbound out = new Outbound(engine, busy, copyGuard, endpoint, credit, bytesSent, peer);
            Inbound in = new Inbound(peer, matcher, out, credit, budget, copyGuard, deferred);
            return new Peer(peer, in, out, credit);
        });
    }

    /**
     * Lets peers have a second transport, once wired.
     *
     * @param open the transports that were wired, by name
     * @param chosen the name of the transport to each rank, which is changed when that pair falls back
     */
    public Fallbacks fallbacks(Map<String, Transport> open, List<String> chosen) {
        if (fallbacks == null) {
            fallbacks = new Fallbacks(this, departures, open, chosen);
        }
        return fallbacks;
    }

    /** Opens a matching context. The first has the id 0 on every rank. */
    public MatchingContext openContext() {
        MatchingContext matching = new MatchingContext(this, matcher, contexts++);
        matcher.contexts().put(matching.id(), matching);
        return matching;
    }

    /** Few programs call agree or shrink, so this is made on first use. */
    public ConsensusRouter consensuses() {
        if (consensuses == null) {
            consensuses = new ConsensusRouter(this, size);
        }
        return consensuses;
    }

    public void left(int peer, long frames) {
        departures.left(peers[peer], frames);
    }

    public void failed(int peer, String how) {
        departures.failed(peers[peer], how);
        // A peer that had left was no reason to stop waiting for any source, but one that has failed since is.
        abortWildcards();
    }

    /** Has each tick look after the links to some peers. */
    public void watchLinks(BitSet ranks, HeartbeatTimeouts silence) {
        links = new LinkWatch(ranks.stream().mapToObj(this::peer).toList(), silence, departures);
        if (fallbacks != null) {
            fallbacks.keepWithin(silence);
        }
        departures.allowFor(silence);
    }

    /** Does what depends on time passing. */
    public void tick() {
        checkStrayMessages();
        long _ = review(engine.hasWaiters(), false);
        if (links != null) {
            links.tick();
        }
        if (fallbacks != null) {
            fallbacks.pollAllNext();
        }
        if (anyGone) {
            List.copyOf(matcher.contexts().values()).forEach(MatchingContext::reviewLosses);
        }
    }

    /** Sends nothing more, because the job is over for this rank. */
    public void abandon(TuttiException cause) {
        for (Peer peer : peers) {
            peer.out.giveUp(cause);
        }
    }

    /** Returns a wait that ends when all queued frames have been sent. */
    public Awaited drained() {
        return new Awaited() {
            @Override
            public boolean ready() {
                return busy.isEmpty();
            }

            @Override
            public String describe() {
                return "its last messages to leave";
            }
        };
    }

    /** Ends all traffic, and returns how many frames each peer was sent. */
    public long[] stop(TuttiException cause) {
        transports = new Transport[0];
        fallbacks = null;
        long[] frames = new long[size];
        for (Peer peer : peers) {
            peer.out.close(cause);
            frames[peer.rank] = peer.out.frames();
        }
        return frames;
    }

    @Override
    @NotInlined
    public boolean poll() {
        boolean moved = !self.flushed();
        if (moved) {
            self.deliverTo(this, rank);
        }
        if (fallbacks == null) {
            for (Transport transport : transports) {
                moved |= transport.poll();
            }
        } else {
            moved |= fallbacks.poll();
        }
        if (departures.isDraining()) {
            departures.afterPoll(moved);
        }
        if (!busy.isEmpty()) {
            moved |= push();
        }
        if (!deferred.isEmpty()) {
            placeDeferred();
        }
        return moved;
    }

    @Override
    public long arm() {
        long millis = review(engine.hasWaiters(), true);
        boolean quiet = self.flushed();
        for (Transport transport : transports) {
            quiet &= transport.arm();
        }
        boolean timed = departures.isDraining() || (fallbacks != null && fallbacks.isUnderWay());
        return !quiet ? 0 : timed ? Math.min(millis, BRIEF_SLEEP_MILLIS) : millis;
    }

    @Override
    public void onIdleTest() {
        long _ = review(true, false);
    }

    @Override
    public void disarm() {
        for (Transport transport : transports) {
            transport.disarm();
        }
        if (fallbacks != null) {
            fallbacks.pollAllNext();
        }
    }

    @Override
    public void checkStrayMessages() {
        matcher.checkStrayMessages();
    }

    @Override
    @NotInlined
    public void deliver(int from, long word0, long word1, long word2, MemorySegment memory, long at, int bytes) {
        Peer peer = peers[from];
        if (peer.ignored) {
            // Counted, so that its link is not taken for a silent one.
            peer.framesReceived++;
            return;
        }
        int type = Frame.type(word1);
        boolean valid;
        try {
            valid = type == Frame.EAGER
                    ? peer.in.onEager(word0, Frame.tag(word1), Frame.length(word1), word2, memory, at, bytes)
                    : dispatch(peer, type, word0, word1, word2, memory, at, bytes);
        } catch (OutOfMemoryError e) {
            // The frame has had a part of its effect, so no later one can be trusted to fit.
            peer.ignored = true;
            unreported = e;
            return;
        }
        if (!valid) {
            departures.malformed(peer, type);
        } else if (++peer.framesReceived >= peer.lastFrame) {
            departures.settle(peer);
        }
    }

    @Override
    public void lost(int peer, String reason) {
        if (fallbacks == null || fallbacks.lost(peer, reason)) {
            departures.lost(peers[peer], reason);
        }
    }

    Peer peer(int jobRank) {
        return peers[jobRank];
    }

    Matcher matcher() {
        return matcher;
    }

    int rank() {
        return rank;
    }

    int size() {
        return size;
    }

    boolean anyGone() {
        return anyGone;
    }

    /** Sends what each peer has room for. It must not be called from a delivery. */
    @NotInlined
    boolean push() {
        boolean moved = false;
        Outbound out = busy.first();
        while (out != null) {
            Outbound next = out.next();
            moved |= out.push();
            out = next;
        }
        return moved;
    }

    /** Does the work of an idle rank, and returns in how many milliseconds to call this again. */
    @NotInlined
    private long review(boolean waiting, boolean aboutToSleep) {
        if (unreported != null) {
            reportOutOfMemory(unreported);
        }
        return waiting && budget.hasBlockedSenders() ? budget.unblockSenders(aboutToSleep) : Long.MAX_VALUE;
    }

    BacklogBudget budget() {
        return budget;
    }

    private void reportOutOfMemory(OutOfMemoryError error) {
        try {
            fatal.accept(new TuttiException(outOfMemory(), error));
            unreported = null;
        } catch (OutOfMemoryError _) {
            // The next review tries again.
        }
    }

    private String outOfMemory() {
        // No string concatenation: its first use links code, which fails for good while the heap is full.
        return "Rank "
                .concat(numbers.name(rank))
                .concat(" was out of memory when a message came, and has lost it. Give it a larger heap (-Xmx).");
    }

    private void placeDeferred() {
        deferred.removeIf(receive -> receive.placeDeferred(matcher.pool().bounce()));
        if (!deferred.isEmpty()) {
            engine.wakeAll();
        }
    }

    @NotInlined
    private boolean dispatch(
            Peer peer, int type, long word0, long word1, long word2, MemorySegment memory, long at, int bytes) {
        switch (type) {
            case Frame.FRAGMENT -> {
                return peer.in.onFragment(memory, at, bytes);
            }
            case Frame.RTS -> {
                return peer.in.onRts(word0, Frame.tag(word1), Frame.length(word1), word2, memory, at, bytes);
            }
            case Frame.DATA -> {
                return peer.in.onData(word0, word2, memory, at, bytes);
            }
            case Frame.CTS, Frame.FIN, Frame.REJECT, Frame.CANCEL_ACK, Frame.CANCEL_NACK, Frame.DEFER ->
                peer.out.onRtsReply(type, word0);
            case Frame.HEARTBEAT -> peer.heartbeatsReceived++;
            case Frame.PROBE, Frame.CONFIRM -> {
                // Neither rank counts these, because some are lost with the transport that does not connect.
                peer.framesReceived--;
                return fallbacks != null && fallbacks.received(peer.rank, type, memory.asSlice(at, bytes));
            }
            case Frame.CANCEL -> peer.in.onCancel(word0);
            case Frame.WITHDRAW -> peer.in.onWithdraw(word0);
            case Frame.ABORT -> peer.in.onAbort();
            case Frame.CREDIT -> peer.credit[(int) word0 & 1].refund(word2);
            case Frame.REVOKE -> {
                String reason = new String(memory.asSlice(at, bytes).toArray(ValueLayout.JAVA_BYTE), UTF_8);
                revoke(
                        peer,
                        word0,
                        new Revocation(word2, numbers.number(Frame.tag(word1)), Frame.length(word1) != 0, reason));
            }
            case Frame.ACTIVE -> {
                MatchingContext matching = matcher.contexts().get(word0);
                if (matching != null && matching.port != null) {
                    matching.port.deliver(peer.rank, word1, word2, memory, at, bytes);
                }
            }
            case Frame.AGREE -> {
                return consensuses().receive(peer, word0, word1, word2, memory.asSlice(at, bytes));
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    // Failing a task runs its plugin's code, which must not happen inside a transport's poll.
    private void revoke(Peer sender, long id, Revocation revocation) {
        int origin = numbers.rankOf(revocation.origin());
        if (revocation.lost() && origin >= 0 && origin < size) {
            peers[origin].reportedLost = revocation;
        }
        sender.revocationsQueued++;
        engine.post(() -> {
            sender.revocationsQueued--;
            MatchingContext matching = matcher.contexts().get(id);
            if (matching != null) {
                matching.revoked(revocation);
            }
            departures.settle(sender);
        });
    }

    private void fail(Peer peer) {
        if (peer.ignored) {
            // What is missing from this peer is not its fault.
            peer.gone = new RankFailedException(numbers.number(rank), outOfMemory());
        }
        peer.ignored = true;
        TuttiException cause = Objects.requireNonNull(peer.gone);
        anyGone = true;
        peer.out.giveUp(cause);
        peer.in.close(cause);
        matcher.postedFor(peer.rank).forEach(receive -> receive.abort(cause));
        for (MatchingContext matching : matcher.contexts().values()) {
            if (matching.port != null) {
                matching.port.gone(peer, cause);
            }
        }
        if (consensuses != null) {
            consensuses.peerGone(peer);
        }
        abortWildcards();
    }

    private void abortWildcards() {
        for (Receive wildcard : matcher.wildcards()) {
            MatchingContext matching =
                    Objects.requireNonNull(matcher.contexts().get(Frame.contextId(wildcard.context)));
            TuttiException loss = matching.lossOf(Communicator.ANY_SOURCE);
            if (loss != null) {
                wildcard.abort(loss);
            }
        }
        engine.noteEvent();
    }
}
