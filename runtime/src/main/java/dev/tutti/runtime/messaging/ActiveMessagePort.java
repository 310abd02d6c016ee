package dev.tutti.runtime.messaging;

import dev.tutti.TuttiException;
import dev.tutti.runtime.membership.RankNumbers;
import dev.tutti.transport.Endpoint;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A matching context's active messages: single frames that are not matched or stored, but given to a handler in the
 * transport's memory. Those to one peer arrive in order. There is no flow control.
 */
public final class ActiveMessagePort {
    /** Is called in the middle of a poll. It may {@link #signal}, but must not claim, push or throw. */
    public interface Handler {
        /** Takes a frame, whose payload is valid only during the call. */
        void receive(int peer, int kind, int detail, long value, MemorySegment memory, long at, int bytes);

        /** Called when a peer has left the job, or else died. */
        void gone(int peer, TuttiException cause, boolean left);
    }

    private final MessageLayer messages;
    private final MatchingContext matching;
    private final long[] ids;
    private @Nullable Handler handler;

    ActiveMessagePort(MessageLayer messages, MatchingContext matching, long[] ids) {
        this.messages = messages;
        this.matching = matching;
        this.ids = ids;
    }

    public void listen(Handler newHandler) {
        handler = newHandler;
    }

    public RankNumbers numbers() {
        return matching.numbers();
    }

    public int jobRank(int peer) {
        return matching.jobRank(peer);
    }

    public int maxPayload(int peer) {
        return out(peer).maxPayload();
    }

    /** Returns where in {@link #memory} to write a payload, or {@link Endpoint#FULL}. */
    public long claim(int peer, int bytes) {
        return out(peer).claimActive(bytes);
    }

    public MemorySegment memory(int peer) {
        return out(peer).memory();
    }

    /** Sends the frame that was claimed. */
    public void commit(int peer, int kind, int detail, long value) {
        out(peer).commitActive(ids[peer], Frame.word1(Frame.ACTIVE, kind, detail), value);
    }

    /** Queues a short frame for the next poll or {@link #push}. */
    public void signal(int peer, int kind, int detail, long value, byte[] payload) {
        out(peer).control(ids[peer], Frame.word1(Frame.ACTIVE, kind, detail), value, payload);
    }

    /** Sends the queued signals that there is room for. */
    public void push() {
        messages.push();
    }

    /** Discards whatever comes from now on. */
    public void close() {
        matching.close();
    }

    void deliver(int jobRank, long word1, long value, MemorySegment memory, long at, int bytes) {
        if (handler != null && matching.has(jobRank)) {
            handler.receive(matching.peerOf(jobRank), Frame.length(word1), Frame.tag(word1), value, memory, at, bytes);
        }
    }

    void gone(Peer peer, TuttiException cause) {
        if (handler != null && matching.has(peer.rank)) {
            handler.gone(matching.peerOf(peer.rank), cause, peer.hasLeft());
        }
    }

    private Outbound out(int peer) {
        return messages.peer(matching.jobRank(peer)).out;
    }
}
