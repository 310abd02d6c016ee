package dev.tutti.datatype;

import dev.tutti.BadArgumentException;
import java.lang.foreign.AddressLayout;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SequenceLayout;

/** The limit on how deep datatypes nest. Packing recurses through the levels, on whichever thread moves the bytes. */
public final class Nesting {
    /** A level takes up to half a KiB of stack, so this leaves most of a default stack to the caller. */
    private static final int DEEPEST = 256;

    /** {@link MemoryLayout#toString} takes a dozen frames for each level. */
    private static final int DEEPEST_SHOWN = 32;

    private Nesting() {}

    /** Returns the depth of a new datatype, or throws if that is beyond the limit. */
    public static int checked(String argument, int depth) {
        if (depth > DEEPEST) {
            throw new BadArgumentException(
                    argument,
                    "the datatype would be nested more than " + DEEPEST + " levels deep, which is the limit. Give"
                            + " all blocks to one struct or indexed type, instead of adding one at a time.");
        }
        return depth;
    }

    /** Returns the levels of a layout, counting no further than one beyond the limit. */
    public static int depth(MemoryLayout layout) {
        return depth(layout, 0);
    }

    /** Returns a layout's name for a message. */
    public static String describe(MemoryLayout layout) {
        return depth(layout) <= DEEPEST_SHOWN ? layout.toString() : "a nested layout of " + layout.byteSize() + " B";
    }

    private static int depth(MemoryLayout layout, int above) {
        int deepest = above;
        if (above > DEEPEST) {
            return deepest;
        }
        if (layout instanceof SequenceLayout sequence) {
            deepest = depth(sequence.elementLayout(), above + 1);
        } else if (layout instanceof AddressLayout address
                && address.targetLayout().isPresent()) {
            deepest = depth(address.targetLayout().orElseThrow(), above + 1);
        } else if (layout instanceof GroupLayout group) {
            for (int i = 0; i < group.memberLayouts().size() && deepest <= DEEPEST; i++) {
                deepest = Math.max(deepest, depth(group.memberLayouts().get(i), above + 1));
            }
        }
        return deepest;
    }
}
