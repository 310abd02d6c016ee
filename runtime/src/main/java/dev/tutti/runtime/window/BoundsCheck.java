package dev.tutti.runtime.window;

import dev.tutti.BadArgumentException;
import dev.tutti.Datatype;
import dev.tutti.runtime.messaging.Primitives;
import org.jspecify.annotations.Nullable;

/**
 * Checks at the origin that an access lies in its target's memory.
 *
 * @param attached how to find the memory of a dynamic window
 */
record BoundsCheck(@Nullable Lookup attached) {
    private static final String DISPLACEMENT = "displacement";

    interface Lookup {
        /** Returns the range that holds an address of a target, or the empty one. */
        AddressRange find(int target, long address);
    }

    /** Returns whether an aligned long lies at a displacement, in a window that is not dynamic. */
    static boolean holdsWord(Target target, long displacement) {
        long address = displacement * target.unit;
        return Math.unsignedMultiplyHigh(displacement, target.unit) == 0
                && (address & (Long.BYTES - 1)) == 0
                && target.range.holds(address, Long.BYTES);
    }

    /** Returns the address of the first element's origin, once all the elements are known to lie in the window. */
    long locate(Target target, long displacement, long count, Datatype type) {
        long address = displacement * target.unit;
        if ((displacement | address) < 0 || Math.multiplyHigh(displacement, target.unit) != 0) {
            throw new BadArgumentException(DISPLACEMENT, displacement + " is negative, or beyond any window.");
        }
        long span = type.span(count);
        if (span == 0) {
            return address;
        }
        long lowest;
        try {
            lowest = Math.addExact(
                    Math.addExact(address, type.trueLowerBound()), Math.min(0, (count - 1) * type.extent()));
        } catch (ArithmeticException _) {
            throw new BadArgumentException("type", type + " lies beyond any window.");
        }
        AddressRange range = attached == null ? target.range : attached.find(target.rank, lowest);
        if (!range.holds(lowest, span) || !Primitives.fit(type.primitives(), range.primitives())) {
            throw mismatch(target, range, lowest, count, type);
        }
        return address;
    }

    private BadArgumentException mismatch(Target target, AddressRange range, long lowest, long count, Datatype type) {
        long span = type.span(count);
        if (range.holds(lowest, span)) {
            return new BadArgumentException(
                    "type",
                    type + " does not fit the window of rank " + target.rank + ", which holds "
                            + Primitives.names(range.primitives()) + ".");
        }
        String there = attached == null
                ? "exposes " + range.bytes() + " B"
                : range.bytes() == 0
                        ? "has nothing attached there"
                        : "has attached " + range.bytes() + " B from byte " + range.start();
        return new BadArgumentException(
                DISPLACEMENT,
                count + " x " + type + " spans " + span + " B from byte " + lowest + ", but rank " + target.rank + " "
                        + there + ".");
    }
}
