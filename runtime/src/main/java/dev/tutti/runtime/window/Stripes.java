package dev.tutti.runtime.window;

import static java.lang.Math.addExact;
import static java.lang.Math.multiplyExact;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.datatype.Stripe;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * The bytes of a window that one request touches: how a piece of the target's datatype travels. A stripe is its four
 * numbers, so a vector of any length takes 32 bytes.
 *
 * @param bytes their packed length
 */
record Stripes(List<Stripe> list, long bytes) {
    static final int BYTES_EACH = 4 * Long.BYTES;
    static final int MOST = 256;
    static final Stripes NONE = new Stripes(List.of(), 0);

    /** Acts on one block, or a part of one, that lies at a packed offset. */
    interface Action {
        void on(long address, long offset, long length);
    }

    /** Returns at most so many stripes of a target buffer's packed bytes, from an offset and up to a limit. */
    static Stripes of(TargetBuffer buffer, long offset, long limit, int most) {
        List<Stripe> list = new ArrayList<>(1);
        long bytes = 0;
        while (bytes < limit && list.size() < most) {
            Stripe next = Stripe.at(buffer.type(), buffer.count(), offset + bytes);
            long length = Math.min(next.length(), limit - bytes);
            long count = Math.min(next.count(), (limit - bytes) / length);
            list.add(new Stripe(buffer.address() + next.displacement(), length, count, next.stride()));
            bytes += length * count;
        }
        return new Stripes(list, bytes);
    }

    /** Reads a peer's stripes from the start of a payload. */
    static Stripes read(long count, MemorySegment memory, long at, int payload) {
        RmaProtocol.require(count >= 0 && count <= Math.min(MOST, payload / BYTES_EACH), "its stripes overrun it");
        List<Stripe> list = new ArrayList<>((int) count);
        long bytes = 0;
        for (long next = at; list.size() < count; next += BYTES_EACH) {
            Stripe stripe = new Stripe(
                    memory.get(JAVA_LONG, next),
                    memory.get(JAVA_LONG, next + 8),
                    memory.get(JAVA_LONG, next + 16),
                    memory.get(JAVA_LONG, next + 24));
            RmaProtocol.require(stripe.length() > 0 && stripe.count() > 0, "a stripe is empty");
            bytes = addExact(bytes, multiplyExact(stripe.length(), stripe.count()));
            list.add(stripe);
        }
        return new Stripes(list, bytes);
    }

    int encodedBytes() {
        return list.size() * BYTES_EACH;
    }

    void write(MemorySegment memory, long at) {
        long next = at;
        for (Stripe stripe : list) {
            memory.set(JAVA_LONG, next, stripe.displacement());
            memory.set(JAVA_LONG, next + 8, stripe.length());
            memory.set(JAVA_LONG, next + 16, stripe.count());
            memory.set(JAVA_LONG, next + 24, stripe.stride());
            next += BYTES_EACH;
        }
    }

    /** Returns whether every block lies in a range. Arithmetic that overflows throws. */
    boolean lieIn(AddressRange range) {
        for (Stripe stripe : list) {
            long lastBlock = multiplyExact(stripe.count() - 1, stripe.stride());
            long lowest = addExact(stripe.displacement(), Math.min(0, lastBlock));
            if (!range.holds(lowest, addExact(Math.absExact(lastBlock), stripe.length()))) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether every block is whole units, each at a multiple of its size, which is a power of two. */
    boolean areAligned(int unit) {
        long bits = 0;
        for (Stripe stripe : list) {
            bits |= stripe.displacement() | stripe.length() | (stripe.count() > 1 ? stripe.stride() : 0);
        }
        return (bits & (unit - 1)) == 0;
    }

    /** Visits the blocks of a packed range, in order. */
    void each(long from, long length, Action action) {
        long end = from + length;
        long offset = from;
        long start = 0;
        for (Stripe stripe : list) {
            long stop = Math.min(end, start + stripe.length() * stripe.count());
            if (offset < stop) {
                long block = stripe.displacement() + (offset - start) / stripe.length() * stripe.stride();
                long inside = (offset - start) % stripe.length();
                for (; offset < stop; block += stripe.stride(), inside = 0) {
                    long piece = Math.min(stripe.length() - inside, stop - offset);
                    action.on(block + inside, offset, piece);
                    offset += piece;
                }
            }
            start += stripe.length() * stripe.count();
        }
    }
}
