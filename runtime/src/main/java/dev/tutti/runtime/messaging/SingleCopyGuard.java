package dev.tutti.runtime.messaging;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.transport.RemoteMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Makes it safe for a receiver to read a message straight out of its sender's memory.
 *
 * <p>A send that fails gives its buffer back to the program while the receiver may be reading it. So the sender first
 * changes a guard word, and the receiver trusts what it read only if that word is unchanged afterwards. Where a read
 * needs a remote key, revoking the key has the same effect.
 */
final class SingleCopyGuard {
    private final MemorySegment words = Arena.ofAuto().allocate(JAVA_LONG, 2);
    private final MemorySegment theirGuard = words.asSlice(Long.BYTES);

    /** The same words. A segment's accessors are linked on first use, which would slow every join. */
    private final ByteBuffer buffer = words.asByteBuffer().order(ByteOrder.nativeOrder());

    SingleCopyGuard() {
        // Not a value that freed or foreign memory is likely to hold.
        buffer.putLong(0, System.nanoTime() * 0x9E3779B97F4A7C15L);
    }

    long guardAddress() {
        return words.address();
    }

    long guardValue() {
        return buffer.getLong(0);
    }

    /** Invalidates the addresses in all RTS frames sent so far. Their receivers fall back to a CTS. */
    void invalidate() {
        buffer.putLong(0, guardValue() + 1);
        VarHandle.fullFence();
    }

    boolean read(RemoteMemory remote, Rts.Source source, MemorySegment target) {
        if (source.key() != RemoteMemory.NO_KEY) {
            return remote.read(source.address(), source.key(), target);
        }
        if (!remote.read(source.address(), target)) {
            return false;
        }
        VarHandle.fullFence();
        return remote.read(source.guardAddress(), theirGuard) && buffer.getLong(Long.BYTES) == source.guardValue();
    }
}
