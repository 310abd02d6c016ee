package dev.tutti.runtime.window;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.runtime.messaging.ActiveMessagePort;
import dev.tutti.transport.Endpoint;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The replies that this rank has yet to send to one origin. A get is copied from the window only when there is room to
 * send it.
 */
final class OutgoingReplies implements SendRetries.Source {
    /** The bytes to send are those of the stripes in a part of the window, or else the fetched ones. */
    private record Reply(Stripes stripes, ExposedMemory.@Nullable Part part, Data fetched, int cost) {}

    private final WindowState state;
    private final SendRetries retries;
    private final ExposedMemory exposed;
    private final int origin;
    private final Queue<Reply> queue = new ArrayDeque<>();
    private int held;
    private long sent;

    OutgoingReplies(WindowState state, SendRetries retries, ExposedMemory exposed, int origin) {
        this.state = state;
        this.retries = retries;
        this.exposed = exposed;
        this.origin = origin;
    }

    void addRead(Stripes stripes, ExposedMemory.@Nullable Part part) {
        add(new Reply(stripes, part, Data.empty(), RmaProtocol.cost(RmaProtocol.GET, stripes)));
    }

    void addFetched(Stripes stripes, Data fetched) {
        add(new Reply(Stripes.NONE, null, fetched, RmaProtocol.cost(RmaProtocol.FETCH, stripes)));
    }

    @Override
    public boolean push() {
        ActiveMessagePort port = state.port;
        for (Reply reply = queue.peek(); reply != null && state.departure(origin) == null; reply = queue.peek()) {
            long left = reply.stripes().bytes() + reply.fetched().bytes() - sent;
            int bytes = (int) Math.min(left, port.maxPayload(origin));
            long at = port.claim(origin, bytes);
            if (at == Endpoint.FULL) {
                return false;
            }
            write(reply, port.memory(origin), at, bytes);
            port.commit(origin, RmaProtocol.REPLY, 0, 0);
            state.engine.noteEvent();
            sent += bytes;
            if (bytes == left) {
                held -= queue.remove().cost();
                sent = 0;
            }
        }
        return true;
    }

    private void add(Reply reply) {
        held += reply.cost();
        RmaProtocol.require(held <= RmaProtocol.REPLY_BUDGET, "too many wait for a reply");
        queue.add(reply);
        retries.pushLater(this);
    }

    private void write(Reply reply, MemorySegment memory, long at, int bytes) {
        ExposedMemory.Part part = reply.part();
        if (part == null) {
            reply.fetched().pack(sent, memory, at, bytes);
            return;
        }
        long start = part.range().start();
        if (!exposed.startsAt(start)) {
            throw new TuttiException("Memory was detached from the window while rank " + origin + " read it.");
        }
        long base = at - sent;
        reply.stripes()
                .each(
                        sent,
                        bytes,
                        (address, offset, length) -> part.data().pack(address - start, memory, base + offset, length));
    }
}
