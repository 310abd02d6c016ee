package dev.tutti.runtime.window;

import dev.tutti.Datatype;

/** The elements that an access touches at its target, the first with its origin at an address in the window. */
record TargetBuffer(long address, long count, Datatype type) {
    static final TargetBuffer NOWHERE = new TargetBuffer(0, 0, Datatype.BYTE);

    long lowest() {
        return address + type.trueLowerBound() + Math.min(0, (count - 1) * type.extent());
    }

    long bytes() {
        return count * type.size();
    }
}
