package dev.tutti.runtime.window;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.memory.OffHeap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A rank's allocated memory, in this address space. Any thread may use it, without the engine's lock.
 *
 * <pre>
 * 0: the {@link LockWord}   128: the window's bytes, padded to a whole word
 * </pre>
 *
 * <p>Every aligned element of up to 8 bytes is updated by the processor's atomics, whether by an origin itself or by the
 * target for a distant one. All other elements are updated only by the target, under its engine's lock. So the updates of
 * one element never mix the two ways.
 */
final class MappedMemory {
    private static final long HEADER = 128;
    private static final VarHandle LONG = JAVA_LONG.varHandle();
    private static final VarHandle INT = JAVA_INT.varHandle();

    /** One thread's room for the words that it is updating. */
    static final class Scratch {
        private static final int BYTES = 2048;

        private final MemorySegment before = Arena.ofAuto().allocate(2 * BYTES, Long.BYTES);
        private final MemorySegment after = before.asSlice(BYTES);
        private final Data values = Data.of(after);
    }

    final LockWord lock;
    final MemorySegment segment;
    final Data data;
    private final MemorySegment words;
    private final ThreadLocal<Scratch> scratch;

    MappedMemory(MemorySegment whole, long bytes, ThreadLocal<Scratch> scratch) {
        this.scratch = scratch;
        lock = new LockWord(whole);
        words = whole.asSlice(HEADER, footprint(bytes) - HEADER);
        segment = words.asSlice(0, bytes);
        data = Data.of(segment);
    }

    static long footprint(long bytes) {
        return HEADER + ((bytes + Long.BYTES - 1) & -Long.BYTES);
    }

    void put(Data origin, long address, long count, Datatype type) {
        if (type.isContiguous(count)) {
            origin.pack(0, segment, address + type.trueLowerBound(), origin.bytes());
        } else {
            origin.copyTo(view(address, count, type));
        }
    }

    void get(Data result, long address, long count, Datatype type) {
        if (type.isContiguous(count)) {
            result.unpack(0, segment, address + type.trueLowerBound(), count * type.size());
        } else {
            view(address, count, type).copyTo(result);
        }
    }

    /** Returns whether one instruction does that to an element. */
    static boolean hasInstruction(Op op, Datatype type, long address) {
        return (type == Datatype.LONG || type == Datatype.INT)
                && (address & (type.size() - 1)) == 0
                && (op == Op.SUM || op == Op.REPLACE || op == Op.NO_OP);
    }

    long fetchAndOp(long operand, long address, Op op) {
        MemorySegment memory = OffHeap.cast(words);
        if (op == Op.SUM) {
            return (long) LONG.getAndAdd(memory, address, operand);
        }
        return op == Op.REPLACE
                ? (long) LONG.getAndSet(memory, address, operand)
                : (long) LONG.getVolatile(memory, address);
    }

    /** Updates one element that {@link #hasInstruction}. */
    void fetchAndOp(Data origin, @Nullable Data result, long address, Datatype type, Op op) {
        MemorySegment word = OffHeap.cast(scratch.get().before);
        if (op != Op.NO_OP) {
            origin.pack(0, word, 0, type.size());
        }
        if (type == Datatype.LONG) {
            word.set(JAVA_LONG, 0, fetchAndOp(word.get(JAVA_LONG, 0), address, op));
        } else {
            word.set(JAVA_INT, 0, fetchAndOpInt(word.get(JAVA_INT, 0), address, op));
        }
        if (result != null) {
            result.unpack(0, word, 0, type.size());
        }
    }

    long compareAndSwap(long value, long compare, long address) {
        return (long) LONG.compareAndExchange(OffHeap.cast(words), address, compare, value);
    }

    /** Updates a target buffer if all its elements are for the processor's atomics, and returns whether they were. */
    boolean tryUpdate(Update update, Data origin, @Nullable Data result, TargetBuffer buffer) {
        long bytes = buffer.bytes();
        if (!update.fitsWord()) {
            return false;
        }
        for (long done = 0; done < bytes; ) {
            Stripes stripes = Stripes.of(buffer, done, bytes - done, Stripes.MOST);
            if (!stripes.areAligned(update.unit())) {
                return false;
            }
            done += stripes.bytes();
        }
        for (long done = 0; done < bytes; ) {
            Stripes stripes = Stripes.of(buffer, done, bytes - done, Stripes.MOST);
            long first = done;
            stripes.each(
                    0,
                    stripes.bytes(),
                    (address, offset, length) -> update(update, origin, result, first + offset, address, length));
            done += stripes.bytes();
        }
        return true;
    }

    /** Updates aligned elements. Their operands and their results are both at that packed offset. */
    void update(Update update, Data operands, @Nullable Data result, long offset, long address, long length) {
        Scratch room = scratch.get();
        for (long done = 0; done < length; ) {
            int skip = (int) (address + done) & (Long.BYTES - 1);
            int end = (int) Math.min(Scratch.BYTES, skip + length - done);
            swapWords(update, operands, offset + done - skip, address + done - skip, skip, end, room);
            if (result != null) {
                result.unpack(offset + done, room.before, skip, end - skip);
            }
            done += end - skip;
        }
    }

    // The op's own kernel computes all new values at once; then each word is swapped in, or redone if it has changed.
    private void swapWords(Update update, Data operands, long offset, long address, int from, int to, Scratch room) {
        MemorySegment memory = OffHeap.cast(words);
        MemorySegment before = OffHeap.cast(room.before);
        MemorySegment after = OffHeap.cast(room.after);
        for (int at = 0; at < to; at += Long.BYTES) {
            long seen = (long) LONG.getVolatile(memory, address + at);
            before.set(JAVA_LONG, at, seen);
            after.set(JAVA_LONG, at, seen);
        }
        update.apply(operands, offset + from, room.values, from, to - from);
        for (int at = 0; at < to; at += Long.BYTES) {
            long expected = before.get(JAVA_LONG, at);
            while (expected != after.get(JAVA_LONG, at)) {
                long seen = (long) LONG.compareAndExchange(memory, address + at, expected, after.get(JAVA_LONG, at));
                if (seen == expected) {
                    break;
                }
                expected = seen;
                before.set(JAVA_LONG, at, seen);
                after.set(JAVA_LONG, at, seen);
                int first = Math.max(from, at);
                update.apply(operands, offset + first, room.values, first, Math.min(to, at + Long.BYTES) - first);
            }
        }
    }

    private int fetchAndOpInt(int operand, long address, Op op) {
        MemorySegment memory = OffHeap.cast(words);
        if (op == Op.SUM) {
            return (int) INT.getAndAdd(memory, address, operand);
        }
        return op == Op.REPLACE
                ? (int) INT.getAndSet(memory, address, operand)
                : (int) INT.getVolatile(memory, address);
    }

    private Data view(long address, long count, Datatype type) {
        if (address <= segment.byteSize()) {
            return data.slice(address, 0).as(count, type);
        }
        // The elements reach back into the window from an origin beyond it.
        return data.as(1, Datatype.hindexedBlock(count, new long[] {address}, type));
    }
}
