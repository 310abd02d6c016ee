package dev.tutti.runtime.window;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.runtime.messaging.ActiveMessagePort;
import dev.tutti.transport.Endpoint;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** What this rank owes one origin. A read is copied from the window only as there is room to send it. */
final class OutgoingReplies implements SendRetries.Source {
    /** The bytes to send are those of the stripes in a part of the window, or else the fetched ones. */
    private record Reply(Stripes stripes, ExposedMemory.@Nullable Part part, Data fetched, int cost) {}

    private final WindowState fate;
    private final SendRetries pump;
    private final ExposedMemory exposure;
    private final int origin;
    private final Queue<Reply> queue = new ArrayDeque<>();
    private int held;
    private long sent;

    OutgoingReplies(WindowState fate, SendRetries pump, ExposedMemory exposure, int origin) {
        this.fate = fate;
        this.pump = pump;
        this.exposure = exposure;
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
        ActiveMessagePort port = fate.port;
        for (Reply reply = queue.peek(); reply != null && fate.departure(origin) == null; reply = queue.peek()) {
            long left = reply.stripes().bytes() + reply.fetched().bytes() - sent;
            int bytes = (int) Math.min(left, port.maxPayload(origin));
            long at = port.claim(origin, bytes);
            if (at == Endpoint.FULL) {
                return false;
            }
            write(reply, port.memory(origin), at, bytes);
            port.commit(origin, RmaProtocol.REPLY, 0, 0);
            fate.engine.noteEvent();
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
        pump.pushLater(this);
    }

    private void write(Reply reply, MemorySegment memory, long at, int bytes) {
        ExposedMemory.Part part = reply.part();
        if (part == null) {
            reply.fetched().pack(sent, memory, at, bytes);
            return;
        }
        long start = part.extent().start();
        if (!exposure.startsAt(start)) {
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
