package dev.tutti.runtime.messaging;

import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.list.ListNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A queue in which the oldest member with a key is found in constant time, amortised. Members leave it by
 * {@link ListNode#unlink}.
 *
 * <p>A search walks the queue. One that passes many members moves them into a hash index, so that none is passed
 * twice. A queue that is short, or used in order, never has an index.
 */
abstract class KeyedQueue<T extends ListNode<T>> {
    static final int LONGEST_WALK = 16;

    /** The members that are not indexed. They are younger than all that are. */
    final IntrusiveList<T> recent = new IntrusiveList<>();

    /** While false, {@link #recent} is the whole queue. */
    boolean anyIndexed;

    private @Nullable KeyIndex<T> index;

    abstract long key(T member);

    /** Returns a number that differs each time a member joins the queue, since members are used again. */
    abstract long serial(T member);

    final @Nullable T first() {
        T oldest = anyIndexed && index != null ? index.members.first() : null;
        return oldest != null ? oldest : recent.first();
    }

    /** Returns the oldest member with that key. */
    final @Nullable T find(long key) {
        return find(key, key);
    }

    /** Returns the member with either key that has the lowest serial, if serials rise along the queue. */
    final @Nullable T find(long key, long otherKey) {
        trim();
        if (anyIndexed && index != null) {
            T found = index.find(key);
            T other = otherKey == key ? null : index.find(otherKey);
            if (found != null || other != null) {
                return found == null || (other != null && serial(other) < serial(found)) ? other : found;
            }
        }
        int passed = 0;
        T member = recent.first();
        while (member != null && key(member) != key && key(member) != otherKey) {
            member = member.next();
            passed++;
        }
        if (passed > LONGEST_WALK) {
            indexUpTo(member);
        }
        return member;
    }

    /** Stops using an index that has become empty, and frees a large one. */
    final void trim() {
        if (anyIndexed && index != null && index.members.isEmpty()) {
            anyIndexed = false;
            index = index.isLarge() ? null : index;
        }
    }

    /** Adds the members to a list, the oldest first. */
    final void addTo(List<T> list) {
        if (index != null) {
            list.addAll(index.members.snapshot());
        }
        list.addAll(recent.snapshot());
    }

    private void indexUpTo(@Nullable T end) {
        if (index == null) {
            index = new KeyIndex<>(this);
        }
        anyIndexed = true;
        for (T member = recent.first(); member != null && member != end; member = recent.first()) {
            index.add(member);
        }
    }
}
