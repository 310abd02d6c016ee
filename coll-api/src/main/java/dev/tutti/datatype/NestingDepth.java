package dev.tutti.datatype;

import java.lang.foreign.AddressLayout;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.SequenceLayout;

/** The limit on how deep datatypes nest. Packing recurses through the levels, on whichever thread moves the bytes. */
public final class NestingDepth {
    /** A level takes up to half a KiB of stack, so this leaves most of a default stack to the caller. */
    public static final int LIMIT = 256;

    /** {@link MemoryLayout#toString} takes a dozen frames for each level. */
    private static final int MAX_PRINTED = 32;

    private NestingDepth() {}

    /** Returns the levels of a layout, counting no further than one beyond the limit. */
    public static int depth(MemoryLayout layout) {
        return depth(layout, 0);
    }

    /** Returns a layout's name for a message. */
    public static String describe(MemoryLayout layout) {
        return depth(layout) <= MAX_PRINTED ? layout.toString() : "a nested layout of " + layout.byteSize() + " B";
    }

    private static int depth(MemoryLayout layout, int above) {
        int deepest = above;
        if (above > LIMIT) {
            return deepest;
        }
        if (layout instanceof SequenceLayout sequence) {
            deepest = depth(sequence.elementLayout(), above + 1);
        } else if (layout instanceof AddressLayout address
                && address.targetLayout().isPresent()) {
            deepest = depth(address.targetLayout().orElseThrow(), above + 1);
        } else if (layout instanceof GroupLayout group) {
            for (int i = 0; i < group.memberLayouts().size() && deepest <= LIMIT; i++) {
                deepest = Math.max(deepest, depth(group.memberLayouts().get(i), above + 1));
            }
        }
        return deepest;
    }
}
