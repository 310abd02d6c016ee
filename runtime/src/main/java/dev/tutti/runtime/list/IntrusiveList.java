package dev.tutti.runtime.list;

import dev.tutti.jit.NotInlined;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A doubly linked list whose members hold the links, so that adding, and removing from anywhere, allocate nothing. */
public final class IntrusiveList<T extends ListNode<T>> {
    @Nullable
    T first;

    @Nullable
    T last;

    public @Nullable T first() {
        return first;
    }

    public boolean isEmpty() {
        return first == null;
    }

    /** Moves a member to the end of this list, from whichever list it is in. */
    @NotInlined
    public void add(T member) {
        ListNode<T> link = member;
        link.unlink();
        link.list = this;
        link.previous = last;
        ListNode<T> tail = last;
        if (tail == null) {
            first = member;
        } else {
            tail.next = member;
        }
        last = member;
    }

    /** Returns a copy of the members, for a loop that may change the list. */
    public List<T> snapshot() {
        List<T> members = new ArrayList<>(0);
        for (T member = first; member != null; member = member.next()) {
            members.add(member);
        }
        return members;
    }
}
