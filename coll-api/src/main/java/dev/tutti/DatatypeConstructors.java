package dev.tutti;

import static java.lang.Math.multiplyExact;

import dev.tutti.datatype.BasicType;
import dev.tutti.datatype.NestingDepth;
import dev.tutti.datatype.TypeMap;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.PaddingLayout;
import java.lang.foreign.SequenceLayout;
import java.lang.foreign.UnionLayout;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Locale;

/** MPI's datatype constructors, with the checks of their arguments. Overflow throws {@link ArithmeticException}. */
final class DatatypeConstructors {
    private DatatypeConstructors() {}

    static TypeMap contiguous(long count, TypeMap type) {
        return type.repeated(notNegative("count", count), type.extent());
    }

    /** The stride is in multiples of {@code unit} bytes. */
    static TypeMap vector(long count, long blockLength, long stride, long unit, TypeMap type) {
        notNegative("count", count);
        TypeMap block = type.repeated(notNegative("blockLength", blockLength), type.extent());
        return block.repeated(blockLength == 0 ? 0 : count, multiplyExact(stride, unit));
    }

    /** The displacements are in multiples of {@code unit} bytes. */
    static TypeMap blocks(long[] blockLengths, long[] displacements, long unit, TypeMap[] types) {
        sameLength("displacements", displacements.length, "blockLengths", blockLengths.length);
        sameLength("types", types.length, "blockLengths", blockLengths.length);
        TypeMap.Builder builder = new TypeMap.Builder();
        for (int i = 0; i < types.length; i++) {
            long length = notNegative("blockLengths", blockLengths[i]);
            builder.add(types[i], length, multiplyExact(displacements[i], unit), types[i].extent());
        }
        return builder.build();
    }

    static TypeMap subarray(int[] sizes, int[] subsizes, int[] starts, boolean rowMajor, TypeMap type) {
        if (sizes.length == 0) {
            throw new BadArgumentException("sizes", "an array needs at least one dimension");
        }
        sameLength("subsizes", subsizes.length, "sizes", sizes.length);
        sameLength("starts", starts.length, "sizes", sizes.length);
        TypeMap part = type;
        long stride = type.extent();
        for (int step = 0; step < sizes.length; step++) {
            int i = rowMajor ? sizes.length - 1 - step : step;
            long size = notNegative("sizes", sizes[i]);
            if (notNegative("starts", starts[i]) + notNegative("subsizes", subsizes[i]) > size) {
                throw new BadArgumentException(
                        "subsizes",
                        "%d elements from %d do not fit dimension %d, which has %d"
                                .formatted(subsizes[i], starts[i], i, size));
            }
            part = new TypeMap.Builder()
                    .add(part, subsizes[i], multiplyExact(stride, starts[i]), stride)
                    .build();
            stride = multiplyExact(stride, size);
        }
        return part.resized(0, stride);
    }

    static TypeMap of(MemoryLayout layout) {
        TypeMap map = switch (layout) {
            case ValueLayout value -> primitive(value);
            case PaddingLayout _ -> new TypeMap.Builder().build();
            case SequenceLayout sequence -> contiguous(sequence.elementCount(), of(sequence.elementLayout()));
            case UnionLayout _ ->
                throw new BadArgumentException(
                        "layout", NestingDepth.describe(layout) + " is a union; describe the member that is in use");
            case GroupLayout struct -> members(struct);
        };
        return map.lowerBound() == 0 && map.extent() == layout.byteSize() ? map : map.resized(0, layout.byteSize());
    }

    /** Returns the depth of a new datatype, or throws if that is beyond the limit. */
    static int checkDepth(String argument, int depth) {
        if (depth > NestingDepth.LIMIT) {
            throw new BadArgumentException(
                    argument,
                    "the datatype would be nested more than " + NestingDepth.LIMIT + " levels deep, which is the limit."
                            + " Give all blocks to one struct or indexed type, instead of adding one at a time.");
        }
        return depth;
    }

    private static TypeMap members(GroupLayout struct) {
        TypeMap.Builder builder = new TypeMap.Builder();
        long offset = 0;
        for (MemoryLayout member : struct.memberLayouts()) {
            if (!(member instanceof PaddingLayout)) {
                builder.add(of(member), 1, offset, 0);
            }
            offset += member.byteSize();
        }
        return builder.build();
    }

    private static TypeMap primitive(ValueLayout value) {
        if (!value.carrier().isPrimitive()) {
            throw new BadArgumentException(
                    "layout",
                    NestingDepth.describe(value)
                            + " is an address, which means nothing to another rank; make it padding");
        }
        if (value.byteSize() > 1 && value.order() != ByteOrder.nativeOrder()) {
            throw new BadArgumentException("layout", value + " is not in native byte order; describe it as bytes");
        }
        return TypeMap.primitive(BasicType.valueOf(value.carrier().getName().toUpperCase(Locale.ROOT)));
    }

    private static long notNegative(String argument, long value) {
        if (value < 0) {
            throw new BadArgumentException(argument, value + " is negative");
        }
        return value;
    }

    private static void sameLength(String argument, int length, String other, int otherLength) {
        if (length != otherLength) {
            throw new BadArgumentException(
                    argument, "has " + length + " entries, but " + other + " has " + otherLength);
        }
    }
}
