package dev.tutti.runtime.messaging;

import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.list.ListNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hash index of a {@link KeyedQueue}: open addressing from a key to its entries, the oldest first.
 *
 * <p>It is not told when a member leaves. A search drops the stale entries that it meets, and the rest go when the
 * table is full and is built anew. So leaving costs nothing, and a steady loop allocates nothing.
 */
final class KeyIndex<T extends ListNode<T>> {
    private static final int LEAST = 64;
    private static final int LARGE = 4096;

    /** Entries are numbered from 1. */
    private static final int NONE = 0;

    final IntrusiveList<T> members = new IntrusiveList<>();
    private final KeyedQueue<T> queue;
    private Table<T> table = new Table<>(LEAST);

    private static final class Table<T> {
        final int capacity;

        // By entry.
        final List<T> members;
        final long[] serials;
        final int[] nextWithKey;

        // By slot. A slot is free while it has no last entry.
        final long[] keys;
        final int[] firsts;
        final int[] lasts;

        Table(int capacity) {
            this.capacity = capacity;
            members = new ArrayList<>(capacity);
            serials = new long[capacity + 1];
            nextWithKey = new int[capacity + 1];
            keys = new long[2 * capacity];
            firsts = new int[2 * capacity];
            lasts = new int[2 * capacity];
        }

        int slotOf(long key) {
            int mask = keys.length - 1;
            int slot = (int) ((key * 0x9E3779B97F4A7C15L) >>> Long.numberOfLeadingZeros(mask));
            while (lasts[slot] != NONE && keys[slot] != key) {
                slot = (slot + 1) & mask;
            }
            return slot;
        }

        void add(T member, long key, long serial) {
            members.add(member);
            int entry = members.size();
            serials[entry] = serial;
            nextWithKey[entry] = NONE;
            int slot = slotOf(key);
            if (firsts[slot] == NONE) {
                firsts[slot] = entry;
            } else {
                nextWithKey[lasts[slot]] = entry;
            }
            keys[slot] = key;
            lasts[slot] = entry;
        }

        void clear() {
            members.clear();
            Arrays.fill(firsts, NONE);
            Arrays.fill(lasts, NONE);
        }
    }

    KeyIndex(KeyedQueue<T> queue) {
        this.queue = queue;
    }

    boolean isLarge() {
        return table.capacity > LARGE;
    }

    void add(T member) {
        if (table.members.size() == table.capacity) {
            rebuild();
        }
        table.add(member, queue.key(member), queue.serial(member));
        members.add(member);
    }

    @Nullable
    T find(long key) {
        int slot = table.slotOf(key);
        for (int entry = table.firsts[slot]; entry != NONE; entry = table.firsts[slot]) {
            T member = table.members.get(entry - 1);
            if (member.isIn(members) && queue.serial(member) == table.serials[entry]) {
                return member;
            }
            table.firsts[slot] = table.nextWithKey[entry];
        }
        return null;
    }

    private void rebuild() {
        int live = 0;
        for (T member = members.first(); member != null; member = member.next()) {
            live++;
        }
        if (live > table.capacity / 2) {
            table = new Table<>(2 * table.capacity);
        } else {
            table.clear();
        }
        for (T member = members.first(); member != null; member = member.next()) {
            table.add(member, queue.key(member), queue.serial(member));
        }
    }
}
