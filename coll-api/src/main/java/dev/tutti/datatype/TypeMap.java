package dev.tutti.datatype;

import static java.lang.Math.addExact;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.subtractExact;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * MPI's type map, in bytes from an element's origin. Arithmetic that overflows throws {@link ArithmeticException}.
 *
 * @param first where the first packed byte lies, from which the layout counts
 * @param explicit whether the bounds were set by resizing; such bounds win over all others in a type built on this one
 * @param alignment the size of the widest primitive, to a multiple of which an extent that is not explicit is padded
 * @param primitives the {@link BasicType#bit}s of the primitives in it
 * @param signature the order of those primitives
 * @param basic the one predefined type that it is made of, or null if there are several
 */
public record TypeMap(
        TypeLayout layout,
        long first,
        long lowerBound,
        long extent,
        long trueLowerBound,
        long trueExtent,
        boolean explicit,
        int alignment,
        int primitives,
        TypeSignature signature,
        @Nullable BasicType basic) {

    public static TypeMap primitive(BasicType basic) {
        int size = basic.size();
        return new TypeMap(
                new ContiguousLayout(size),
                0,
                0,
                size,
                0,
                size,
                false,
                size,
                basic.bit(),
                TypeSignature.of(basic),
                basic);
    }

    /** Returns C's layout of a struct of two primitives. */
    public static TypeMap pair(BasicType pair, BasicType value, BasicType index) {
        TypeMap map = new Builder()
                .add(primitive(value), 1, 0, 0)
                .add(primitive(index), 1, max(value.size(), index.size()), 0)
                .build();
        return new TypeMap(
                map.layout,
                0,
                0,
                map.extent,
                0,
                map.trueExtent,
                false,
                map.alignment,
                map.primitives,
                map.signature,
                pair);
    }

    public long size() {
        return layout.size();
    }

    /** Returns that many copies, {@code stride} bytes apart. */
    public TypeMap repeated(long count, long stride) {
        return new Builder().add(this, count, 0, stride).build();
    }

    public TypeMap resized(long newLowerBound, long newExtent) {
        long _ = addExact(newLowerBound, newExtent);
        return new TypeMap(
                layout,
                first,
                newLowerBound,
                newExtent,
                trueLowerBound,
                trueExtent,
                true,
                alignment,
                primitives,
                signature,
                basic);
    }

    /** Collects blocks in packed order. Like Open MPI, it pads the extent after each one. */
    public static final class Builder {
        private final List<IndexedLayout.Part> parts = new ArrayList<>();
        private final TypeSignature.Builder signatures = new TypeSignature.Builder();
        private long size;
        private long lower = Long.MAX_VALUE;
        private long upper = Long.MIN_VALUE;
        private long trueLower = Long.MAX_VALUE;
        private long trueUpper = Long.MIN_VALUE;
        private boolean bounded;
        private boolean explicit;
        private int alignment = 1;
        private int primitives;
        private @Nullable BasicType basic;

        /** Adds {@code count} copies of a type, {@code stride} bytes apart, the first at {@code displacement}. */
        public Builder add(TypeMap type, long count, long displacement, long stride) {
            if (parts.isEmpty()) {
                basic = type.basic;
            }
            if (count == 0) {
                return this;
            }
            long last = addExact(displacement, multiplyExact(count - 1, stride));
            long lowest = min(displacement, last);
            long highest = max(displacement, last);
            alignment = max(alignment, type.alignment);
            bound(type, addExact(lowest, type.lowerBound), addExact(highest, type.lowerBound + type.extent));
            if (type.size() > 0) {
                trueLower = min(trueLower, addExact(lowest, type.trueLowerBound));
                trueUpper = max(trueUpper, addExact(highest, type.trueLowerBound + type.trueExtent));
                primitives |= type.primitives;
                basic = basic == type.basic ? basic : null;
                append(addExact(displacement, type.first), StridedLayout.of(count, stride, type.layout));
                signatures.add(type.signature, count * type.size());
            }
            return this;
        }

        private void bound(TypeMap type, long from, long to) {
            if (type.explicit == explicit) {
                lower = min(lower, from);
                upper = max(upper, to);
            } else if (type.explicit) {
                lower = from;
                upper = to;
                explicit = true;
            }
            if (!explicit) {
                upper = addExact(upper, Math.floorMod(subtractExact(lower, upper), alignment));
            }
            bounded = true;
        }

        private void append(long address, TypeLayout layout) {
            size = addExact(size, layout.size());
            if (!parts.isEmpty()
                    && layout instanceof ContiguousLayout
                    && parts.getLast().layout() instanceof ContiguousLayout before
                    && parts.getLast().address() + before.size() == address) {
                parts.add(new IndexedLayout.Part(
                        parts.removeLast().address(), new ContiguousLayout(before.size() + layout.size())));
            } else {
                parts.add(new IndexedLayout.Part(address, layout));
            }
        }

        public TypeMap build() {
            long lowerBound = bounded ? lower : 0;
            long extent = bounded ? subtractExact(upper, lower) : 0;
            if (parts.isEmpty()) {
                return new TypeMap(
                        new ContiguousLayout(0),
                        0,
                        lowerBound,
                        extent,
                        0,
                        0,
                        explicit,
                        alignment,
                        0,
                        signatures.build(),
                        basic);
            }
            long trueExtent = subtractExact(trueUpper, trueLower);
            TypeLayout layout = parts.size() == 1 ? parts.getFirst().layout() : new IndexedLayout(parts);
            return new TypeMap(
                    layout,
                    parts.getFirst().address(),
                    lowerBound,
                    extent,
                    trueLower,
                    trueExtent,
                    explicit,
                    alignment,
                    primitives,
                    signatures.build(),
                    basic);
        }
    }
}
