package dev.tutti.transport.shm;

import dev.tutti.jit.NotInlined;
import dev.tutti.transport.Endpoint;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.Words;
import java.lang.foreign.MemorySegment;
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
 * <p><b>Ordering.</b> Flags, {@code consumed} and {@code writer asleep} are stored as volatile and loaded with
 * acquire, the rest plainly.
 *
 * <ul>
 *   <li>The writer stores the flag after the frame, and the reader loads it before: it sees the whole frame.
 *   <li>The reader stores {@code consumed} after its last access to the frame, and the writer loads that before it
 *       uses the room again: no frame is overwritten while it is read.
 *   <li>The writer stores {@code writer asleep} and then loads {@code consumed}; the reader stores {@code consumed} and
 *       then loads {@code writer asleep}. A full fence follows each such store, so at least one sees the other's
 *       store, and no wake-up is lost. Release and acquire would not give that, even on x86.
 * </ul>
 */
abstract sealed class Ring {
    static final int MIN_CAPACITY = 4096;

    private static final int LINE = 64;
    private static final int CONSUMED = 0;
    private static final int WRITER_ASLEEP = 8;
    private static final int SLOTS = 128;
    private static final int SHORT_PAYLOAD = 32;
    private static final int SHORT_LENGTH = LINE - SHORT_PAYLOAD;

    final int capacity;
    final int slots;
    private final int data;

    /** The frames and data bytes that have passed this end. */
    int frames;

    int bytes;

    /** Where the next frame's payload lies, and what {@link #bytes} becomes after it, as {@link #place} found. */
    int payload;

    int bytesAfter;

    private Ring(int capacity) {
        this.capacity = capacity;
        slots = slots(capacity);
        data = (int) footprint(capacity) - capacity;
    }

    /** Returns the length of a ring whose data area has that capacity, a power of two. */
    static long footprint(int capacity) {
        return ShmMailbox.wholePages(SLOTS + (long) slots(capacity) * LINE) + capacity;
    }

    /** Returns the longest payload: short enough that the writer fills some while the reader empties others. */
    static int maxPayload(int capacity) {
        return capacity / 4;
    }

    private static int slots(int capacity) {
        return Math.clamp(capacity / 512, 32, 256);
    }

    final int nextSlot() {
        return SLOTS + (frames & (slots - 1)) * LINE;
    }

    /** Finds the place of the next frame's payload. */
    @NotInlined
    final void place(int length) {
        if (length <= SHORT_LENGTH) {
            payload = nextSlot() + SHORT_PAYLOAD;
            bytesAfter = bytes;
            return;
        }
        int toEnd = capacity - (bytes & (capacity - 1));
        int start = length <= toEnd ? bytes : bytes + toEnd;
        payload = data + (start & (capacity - 1));
        bytesAfter = start + ((length + LINE - 1) & -LINE);
    }

    /** The sender's end. It is handed the memory for each call, because its mapping may come and go. */
    static final class Writer extends Ring {
        /** As last loaded: the reader's cache line is left alone until the ring looks full. */
        private long consumed;

        private int claimed;

        Writer(int capacity) {
            super(capacity);
        }

        long claim(Words memory, int length) {
            place(length);
            if (!fits()) {
                consumed = memory.getAcquire(CONSUMED);
                if (!fits()) {
                    return Endpoint.FULL;
                }
            }
            claimed = length;
            return payload;
        }

        private boolean fits() {
            return frames - (int) (consumed >>> 32) < slots && bytesAfter - (int) consumed <= capacity;
        }

        void commit(Words memory, long word0, long word1, long word2) {
            int slot = nextSlot();
            place(claimed);
            bytes = bytesAfter;
            frames++;
            memory.set(slot + 8, word0);
            memory.set(slot + 16, word1);
            memory.set(slot + 24, word2);
            memory.setVolatile(slot, (long) frames << 32 | claimed);
        }

        /** Returns how far the reader had got when a claim last looked. */
        long consumed() {
            return consumed;
        }

        /** Asks to be woken when the reader gets further than that; returns false if it already has. */
        boolean sleepWhileAt(Words memory, long seen) {
            memory.setVolatile(WRITER_ASLEEP, 1);
            return memory.getAcquire(CONSUMED) == seen;
        }

        void awake(Words memory) {
            memory.setVolatile(WRITER_ASLEEP, 0);
        }
    }

    /** The receiver's end. */
    static final class Reader extends Ring {
        private final MemorySegment memory;
        private final Words words;

        Reader(MemorySegment memory, int capacity) {
            super(capacity);
            this.memory = memory;
            words = new Words(memory);
        }

        boolean hasFrame() {
            return (int) (words.getAcquire(nextSlot()) >>> 32) == frames + 1;
        }

        /** Delivers the frame that {@link #hasFrame} saw, and frees its room. */
        @NotInlined
        void deliver(int peer, Receiver receiver, CacheLineHandBack handBack) throws ProtocolException {
            int slot = nextSlot();
            int length = (int) words.get(slot);
            if (length < 0 || length > maxPayload(capacity)) {
                throw new ProtocolException("it wrote a frame of " + length + " bytes to shared memory, where at most "
                        + maxPayload(capacity) + " fit");
            }
            place(length);
            receiver.deliver(
                    peer, words.get(slot + 8), words.get(slot + 16), words.get(slot + 24), memory, payload, length);
            handBack.apply(words, payload, length);
            bytes = bytesAfter;
            frames++;
            words.setVolatile(CONSUMED, (long) frames << 32 | Integer.toUnsignedLong(bytes));
        }

        /** Returns whether the caller must wake the writer: true once for each sleep. */
        boolean clearSleepFlag() {
            return words.take(WRITER_ASLEEP);
        }
    }
}
