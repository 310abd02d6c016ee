package dev.tutti.runtime.list;

import dev.tutti.jit.NotInlined;
import org.jspecify.annotations.Nullable;

/** A member of at most one {@link IntrusiveList} at a time. */
public abstract class ListNode<T extends ListNode<T>> {
    @Nullable
    IntrusiveList<T> list;

    @Nullable
    T previous;

    @Nullable
    T next;

    /** Returns the member after this one. */
    public final @Nullable T next() {
        return next;
    }

    public final boolean isIn(IntrusiveList<T> candidate) {
        return list == candidate;
    }

    /** Removes it from its list, if it is in one. */
    @NotInlined
    public final void unlink() {
        IntrusiveList<T> owner = list;
        if (owner == null) {
            return;
        }
        if (previous == null) {
            owner.first = next;
        } else {
            previous.next = next;
        }
        if (next == null) {
            owner.last = previous;
        } else {
            next.previous = previous;
        }
        list = null;
        previous = null;
        next = null;
    }
}
