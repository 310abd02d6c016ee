package dev.tutti.transport.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.net.ProtocolException;

/**
 * The frames from one rank to another: one writer, one reader, no lock.
 *
 * <pre>
 *   0  consumed        the reader's counts of frames (high half) and of data bytes (low half)
 *   8  writer asleep   1 while the writer sleeps for want of room
 * 128  slots           one cache line for each frame:
 *                      +-----------------+--------+--------+--------+--------------------+
 *                      | number | length | word 0 | word 1 | word 2 | payload up to 32 B |
 *                      +-----------------+--------+--------+--------+--------------------+
 *                      0      flag       8        16       24       32                  64
 * next page  data      longer payloads in order, each on a cache line; one that would straddle the end starts at 0
 * </pre>
 *
 * <p>Frames are numbered from 1. A flag's place never holds anything but a flag, and the last one there was numbered a
 * whole lap lower, so nothing stale passes for the next frame. Both ends work out a payload's place from the lengths,
 * so the length is the only figure that the reader must check. Counts wrap, and only their differences are used.
 *
 * <p><b>Ordering.</b> Flags, {@code consumed} and {@code writer asleep} are accessed as volatile, the rest plainly.
 *
 * <ul>
 *   <li>The writer stores the flag after the frame, and the reader loads it before: it sees the whole frame.
 *   <li>The reader stores {@code consumed} after its last access to the frame, and the writer loads that before it
 *       uses the room again: no frame is overwritten while it is read.
 *   <li>The writer stores {@code writer asleep} and then loads {@code consumed}; the reader stores {@code consumed} and
 *       then loads {@code writer asleep}. Volatile accesses have one total order, so at least one sees the other's
 *       store, and no wake-up is lost. Release and acquire would not give that, even on x86.
 * </ul>
 */
abstract sealed class Ring {
    static final int MIN_CAPACITY = 4096;

    private static final VarHandle LONG = JAVA_LONG.varHandle();
    private static final int LINE = 64;
    private static final int CONSUMED = 0;
    private static final int WRITER_ASLEEP = 8;
    private static final int SLOTS = 128;
    private static final int SHORT_PAYLOAD = 32;
    private static final int SHORT_LENGTH = LINE - SHORT_PAYLOAD;

    final long base;
    final int capacity;
    final int slots;
    private final long data;

    /** The frames and data bytes that have passed this end. */
    int frames;

    int bytes;

    private Ring(long base, int capacity) {
        this.base = base;
        this.capacity = capacity;
        slots = slots(capacity);
        data = base + footprint(capacity) - capacity;
    }

    /** Returns the length of a ring whose data area has that capacity, a power of two. */
    static long footprint(int capacity) {
        return Mailbox.wholePages(SLOTS + (long) slots(capacity) * LINE) + capacity;
    }

    /** Returns the longest payload: short enough that the writer fills some while the reader empties others. */
    static int maxPayload(int capacity) {
        return capacity / 4;
    }

    private static int slots(int capacity) {
        return Math.clamp(capacity / 512, 32, 256);
    }

    final long nextSlot() {
        return base + SLOTS + (long) (frames & (slots - 1)) * LINE;
    }

    /** Returns what {@link #bytes} becomes when the next frame has this length. */
    final int bytesAfter(int length) {
        return length <= SHORT_LENGTH ? bytes : start(length) + ((length + LINE - 1) & -LINE);
    }

    final long nextPayload(int length) {
        return length <= SHORT_LENGTH ? nextSlot() + SHORT_PAYLOAD : data + (start(length) & (capacity - 1));
    }

    private int start(int length) {
        int toEnd = capacity - (bytes & (capacity - 1));
        return length <= toEnd ? bytes : bytes + toEnd;
    }

    /** The sender's end. It is handed the memory for each call, because its mapping may come and go. */
    static final class Writer extends Ring {
        /** As last loaded: the reader's cache line is left alone until the ring looks full. */
        private long consumed;

        private int claimed;

        Writer(long base, int capacity) {
            super(base, capacity);
        }

        long claim(MemorySegment memory, int length) {
            if (!fits(length)) {
                consumed = (long) LONG.getVolatile(memory, base + CONSUMED);
                if (!fits(length)) {
                    return Endpoint.FULL;
                }
            }
            claimed = length;
            return nextPayload(length);
        }

        private boolean fits(int length) {
            return frames - (int) (consumed >>> 32) < slots && bytesAfter(length) - (int) consumed <= capacity;
        }

        void commit(MemorySegment memory, long word0, long word1, long word2) {
            long slot = nextSlot();
            bytes = bytesAfter(claimed);
            frames++;
            memory.set(JAVA_LONG, slot + 8, word0);
            memory.set(JAVA_LONG, slot + 16, word1);
            memory.set(JAVA_LONG, slot + 24, word2);
            LONG.setVolatile(memory, slot, (long) frames << 32 | claimed);
        }

        /** Returns how far the reader had got when a claim last looked. */
        long consumed() {
            return consumed;
        }

        /** Asks to be woken when the reader gets further than that; returns false if it already has. */
        boolean sleepWhileAt(MemorySegment memory, long seen) {
            LONG.setVolatile(memory, base + WRITER_ASLEEP, 1L);
            return (long) LONG.getVolatile(memory, base + CONSUMED) == seen;
        }

        void awake(MemorySegment memory) {
            LONG.setVolatile(memory, base + WRITER_ASLEEP, 0L);
        }
    }

    /** The receiver's end. */
    static final class Reader extends Ring {
        private final MemorySegment memory;

        Reader(MemorySegment memory, long base, int capacity) {
            super(base, capacity);
            this.memory = memory;
        }

        boolean hasFrame() {
            return (int) ((long) LONG.getVolatile(memory, nextSlot()) >>> 32) == frames + 1;
        }

        /** Delivers the frame that {@link #hasFrame} saw, and frees its room. */
        void deliver(int peer, Receiver receiver, HandBack handBack) throws ProtocolException {
            long slot = nextSlot();
            int length = (int) memory.get(JAVA_LONG, slot);
            if (length < 0 || length > maxPayload(capacity)) {
                throw new ProtocolException("it wrote a frame of " + length + " bytes to shared memory, where at most "
                        + maxPayload(capacity) + " fit");
            }
            long payload = nextPayload(length);
            receiver.deliver(
                    peer,
                    memory.get(JAVA_LONG, slot + 8),
                    memory.get(JAVA_LONG, slot + 16),
                    memory.get(JAVA_LONG, slot + 24),
                    memory,
                    payload,
                    length);
            handBack.apply(memory, payload, length);
            bytes = bytesAfter(length);
            frames++;
            LONG.setVolatile(memory, base + CONSUMED, (long) frames << 32 | Integer.toUnsignedLong(bytes));
        }

        /** Returns whether the caller must wake the writer: true once for each sleep. */
        boolean takeSleeper() {
            return (long) LONG.getVolatile(memory, base + WRITER_ASLEEP) != 0
                    && (long) LONG.getAndSet(memory, base + WRITER_ASLEEP, 0L) != 0;
        }
    }
}
