package dev.tutti.runtime.messaging;

import dev.tutti.PackedBuffer;
import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Numbers a rank's unexpected messages, and reuses their records so that a steady loop allocates nothing. */
final class UnexpectedMessagePool {
    private static final int MOST_SPARE = 32;
    private static final int BOUNCE_BYTES = 16 << 10;

    private final ArrayDeque<UnexpectedMessage> spare = new ArrayDeque<>(MOST_SPARE);
    private @Nullable PackedBuffer bounce;
    private long count;

    UnexpectedMessage create(int sender, long context, int tag, long length, long signature) {
        UnexpectedMessage unexpected = spare.isEmpty() ? new UnexpectedMessage() : spare.pop();
        unexpected.sender = sender;
        unexpected.context = context;
        unexpected.tag = tag;
        unexpected.length = length;
        unexpected.signature = signature;
        unexpected.order = count++;
        unexpected.stored = 0;
        unexpected.setAside = false;
        return unexpected;
    }

    void recycle(UnexpectedMessage unexpected) {
        unexpected.unlink();
        if (spare.size() < MOST_SPARE) {
            if (unexpected.bytes.length > 1 << 16) {
                unexpected.bytes = UnexpectedMessage.NO_BYTES;
            }
            spare.push(unexpected);
        } else {
            // An index may still point to it.
            unexpected.bytes = UnexpectedMessage.NO_BYTES;
        }
    }

    /** Returns the native memory through which stored bytes pass on their way to a receive. */
    PackedBuffer bounce() {
        if (bounce == null) {
            bounce = PackedBuffer.of(Arena.ofAuto().allocate(BOUNCE_BYTES, 64));
        }
        return bounce;
    }
}
