package dev.tutti.coll.shm;

import dev.tutti.Collective;
import dev.tutti.jit.NotInlined;
import java.util.Arrays;

/**
 * The step in which ranks agree on which persistent calls can run: each lists those that it has started, and all
 * intersect the lists.
 *
 * <pre>
 * head:  0 flag | 8 signature | 16 how many | 24 their numbers, if they fit; else they fill the slots
 * </pre>
 */
final class VotePattern extends Pattern {
    private static final int MOST_INLINE = ShmLayout.INLINE_BYTES / Long.BYTES - 1;

    private final int perSlot;
    private final int[] counts;

    /** This rank's list, rising, and how many of the others have each. */
    private long[] numbers = new long[MOST_INLINE];

    private int[] votes = new int[MOST_INLINE];

    VotePattern(ShmSlots slots) {
        super(slots);
        perSlot = slots.layout.slotBytes() / Long.BYTES;
        counts = new int[size];
        writes = true;
        readFrom(0, size);
    }

    @Override
    void plan(Collective call) {
        counts[rank] = 0;
        steps = 1;
    }

    /** Adds a call to this rank's list, after those with lower numbers. */
    void propose(long number) {
        int index = counts[rank]++;
        if (index == numbers.length) {
            numbers = Arrays.copyOf(numbers, 2 * index);
            votes = Arrays.copyOf(votes, 2 * index);
        }
        numbers[index] = number;
        votes[index] = 0;
        steps = index / perSlot + 1L;
    }

    int proposed() {
        return counts[rank];
    }

    long number(int index) {
        return numbers[index];
    }

    /** Returns whether all ranks have proposed the call at that place in this rank's list. */
    boolean isUnanimous(int index) {
        return votes[index] == size - 1;
    }

    @Override
    @NotInlined
    void write(long step, long index) {
        slots.words.set(slots.head(rank, step) + ShmLayout.INLINE, counts[rank]);
        int at = list(rank, step);
        for (int i = 0; i < listed(rank, index); i++) {
            slots.words.set(at + i * Long.BYTES, numbers[(int) index * perSlot + i]);
        }
    }

    @Override
    @NotInlined
    void read(long step, long index) {
        for (int peer = 0; peer < size; peer++) {
            if (peer != rank) {
                counts[peer] = (int) slots.words.get(slots.head(peer, step) + ShmLayout.INLINE);
                steps = Math.max(steps, Math.ceilDiv(counts[peer], perSlot));
                count(list(peer, step), listed(peer, index));
            }
        }
    }

    private void count(int at, int listed) {
        for (int i = 0; i < listed; i++) {
            int found = Arrays.binarySearch(numbers, 0, counts[rank], slots.words.get(at + i * Long.BYTES));
            if (found >= 0) {
                votes[found]++;
            }
        }
    }

    private int listed(int writer, long index) {
        return (int) Math.min(perSlot, counts[writer] - index * perSlot);
    }

    private int list(int writer, long step) {
        return counts[writer] <= MOST_INLINE
                ? slots.head(writer, step) + ShmLayout.INLINE + Long.BYTES
                : slots.slot(writer, step);
    }
}
