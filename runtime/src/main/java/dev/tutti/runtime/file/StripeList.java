package dev.tutti.runtime.file;

import dev.tutti.Data;
import dev.tutti.datatype.Stripe;
import dev.tutti.memory.NativeMemory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;

/**
 * Where some packed bytes lie in a buffer that holds a piece of the file. Evenly spaced blocks take one entry however
 * many they are, so the list is short enough to send with the bytes.
 */
final class StripeList {
    /** An entry is a stripe's position, block length, count and stride. */
    static final int ENTRY = 4;

    private int[] entries;
    private int used;

    /** Makes a list of so many ints, to receive other ranks' lists into. */
    StripeList(int length) {
        entries = new int[length];
        used = length;
    }

    /** Adds a range's bytes from {@code from} to {@code to}, for a buffer at an address. Returns how many ints that took. */
    int add(FileRange range, long from, long to, long address) {
        int before = used;
        for (long packed = from; packed < to; ) {
            if (used == entries.length) {
                entries = Arrays.copyOf(entries, 2 * used + ENTRY);
            }
            Stripe stripe = range.stripe(packed, to);
            entries[used++] = (int) (stripe.displacement() - address);
            entries[used++] = (int) stripe.length();
            entries[used++] = (int) stripe.count();
            entries[used++] = (int) stripe.stride();
            packed += stripe.count() * stripe.length();
        }
        return used - before;
    }

    Data data() {
        return Data.of(entries, 0, used);
    }

    /** Copies the listed bytes out of the buffer. */
    void gather(MemorySegment buffer, MemorySegment packed) {
        long offset = 0;
        for (int i = 0; i < used; i += ENTRY) {
            int length = entries[i + 1];
            int count = entries[i + 2];
            NativeMemory.INSTANCE.gather(buffer, entries[i], entries[i + 3], packed, offset, length, length, count);
            offset += (long) length * count;
        }
    }

    /** Copies the listed bytes into the buffer, and sets their bits. */
    void scatter(MemorySegment packed, MemorySegment buffer, BitSet filled) {
        long offset = 0;
        for (int i = 0; i < used; i += ENTRY) {
            int length = entries[i + 1];
            int count = entries[i + 2];
            NativeMemory.INSTANCE.scatter(buffer, entries[i], entries[i + 3], packed, offset, length, length, count);
            offset += (long) length * count;
            for (int block = 0, at = entries[i]; block < count; block++, at += entries[i + 3]) {
                filled.set(at, at + length);
            }
        }
    }
}
