package dev.tutti.runtime.progress;

import dev.tutti.jit.NotInlined;
import org.jspecify.annotations.Nullable;

/** A member of at most one {@link Chain} at a time. */
public abstract class Link<T extends Link<T>> {
    @Nullable
    Chain<T> chain;

    @Nullable
    T previous;

    @Nullable
    T next;

    /** Returns the member after this one. */
    public final @Nullable T next() {
        return next;
    }

    /** Returns whether it is in that chain. */
    public final boolean isIn(Chain<T> candidate) {
        return chain == candidate;
    }

    /** Takes it out of its chain, if it is in one. */
    @NotInlined
    public final void unlink() {
        Chain<T> owner = chain;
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
        chain = null;
        previous = null;
        next = null;
    }
}
