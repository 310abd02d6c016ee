package dev.tutti.runtime.window;

import dev.tutti.Data;
import dev.tutti.Op;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Applies other ranks' requests to this rank's memory, each only after all of it has been checked. */
final class RequestServer {
    private final ExposedMemory exposed;
    private final @Nullable MappedMemory mapped;
    private final WindowState state;
    private final SendRetries retries;
    private final @Nullable OutgoingReplies[] replies;

    /** {@code mapped} is this rank's memory if other ranks have mapped it, and so may update it at any time. */
    RequestServer(
            WindowState state, SendRetries retries, ExposedMemory exposed, @Nullable MappedMemory mapped, int size) {
        this.state = state;
        this.retries = retries;
        this.exposed = exposed;
        this.mapped = mapped;
        replies = new OutgoingReplies[size];
    }

    void serve(int origin, int kind, int detail, long count, MemorySegment memory, long at, int bytes) {
        Stripes stripes = Stripes.read(count, memory, at, bytes);
        long operandsAt = at + stripes.encodedBytes();
        int operandBytes = bytes - stripes.encodedBytes();
        if (kind == RmaProtocol.GET) {
            repliesTo(origin).addRead(stripes, count == 0 ? null : exposed.partOf(stripes));
            return;
        }
        ExposedMemory.Part part = exposed.partOf(stripes);
        if (kind == RmaProtocol.PUT) {
            RmaProtocol.require(operandBytes == stripes.bytes(), "its bytes do not fill its stripes");
            long start = part.range().start();
            stripes.each(
                    0,
                    operandBytes,
                    (address, offset, length) ->
                            part.data().unpack(address - start, memory, operandsAt + offset, length));
            return;
        }
        Data operands = Data.of(memory.asSlice(operandsAt, operandBytes));
        Update update = Update.decode(detail, operands);
        RmaProtocol.require(
                stripes.bytes() <= (update.compare() == null ? RmaProtocol.MOST_OPERANDS : update.unit())
                        && stripes.bytes() % update.unit() == 0
                        && operandBytes == update.operandBytes(stripes.bytes()),
                "its operands do not fit its stripes");
        Data old = kind == RmaProtocol.FETCH ? Data.of(new byte[(int) stripes.bytes()]) : null;
        accumulate(part, stripes, update, operands, old);
        if (old != null) {
            repliesTo(origin).addFetched(stripes, old);
        }
    }

    private void accumulate(
            ExposedMemory.Part part, Stripes stripes, Update update, Data operands, @Nullable Data old) {
        Data memory = part.data();
        long start = part.range().start();
        long bytes = stripes.bytes();
        int unit = update.unit();
        MappedMemory concurrent = update.fitsWord() ? mapped : null;
        if (concurrent != null || bytes == stripes.list().getFirst().length()) {
            stripes.each(0, bytes, (address, offset, length) -> {
                if (concurrent != null && address % unit == 0) {
                    concurrent.update(update, operands, old, offset, address, length);
                    return;
                }
                if (old != null) {
                    memory.copyTo(address - start, old, offset, length);
                }
                update.apply(operands, offset, memory, address - start, length);
            });
            return;
        }
        // Gathered first, because a gap may lie inside an element, and because the kernels like long runs.
        Data values = Data.of(new byte[(int) bytes]);
        stripes.each(0, bytes, (address, offset, length) -> memory.copyTo(address - start, values, offset, length));
        if (old != null) {
            values.copyTo(old);
        }
        if (update.op() != Op.NO_OP) {
            update.apply(operands, 0, values, 0, bytes);
            stripes.each(0, bytes, (address, offset, length) -> values.copyTo(offset, memory, address - start, length));
        }
    }

    private OutgoingReplies repliesTo(int origin) {
        OutgoingReplies queue = replies[origin];
        if (queue == null) {
            queue = new OutgoingReplies(state, retries, exposed, origin);
            replies[origin] = queue;
        }
        return queue;
    }
}
