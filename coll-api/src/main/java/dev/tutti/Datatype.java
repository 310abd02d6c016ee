package dev.tutti;

import dev.tutti.datatype.BasicType;
import dev.tutti.datatype.CodecSignature;
import dev.tutti.datatype.ContiguousLayout;
import dev.tutti.datatype.DatatypeBase;
import dev.tutti.datatype.ElementOverlap;
import dev.tutti.datatype.NestingDepth;
import dev.tutti.datatype.TypeMap;
import java.lang.foreign.MemoryLayout;
import java.util.Arrays;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Which primitives make up one element, and where they lie. The constructors and their figures are MPI's, and all
 * figures are in bytes. A datatype is immutable, and needs no commit and no freeing.
 *
 * <p>Constructors nest up to 256 levels deep, not counting {@link #resized}. One more throws
 * {@link BadArgumentException}.
 */
@SuppressWarnings("exports") // The superclass has no public member.
public final class Datatype extends DatatypeBase {
    /** A {@code byte}: a signed integer, or one byte of anything. */
    public static final Datatype BYTE = new Datatype(BasicType.BYTE);
    /** A {@code boolean}, in one byte. */
    public static final Datatype BOOLEAN = new Datatype(BasicType.BOOLEAN);
    /** A {@code char}: an unsigned integer of two bytes. */
    public static final Datatype CHAR = new Datatype(BasicType.CHAR);
    /** A {@code short}. */
    public static final Datatype SHORT = new Datatype(BasicType.SHORT);
    /** An {@code int}. */
    public static final Datatype INT = new Datatype(BasicType.INT);
    /** A {@code long}. */
    public static final Datatype LONG = new Datatype(BasicType.LONG);
    /** A {@code float}. */
    public static final Datatype FLOAT = new Datatype(BasicType.FLOAT);
    /** A {@code double}. */
    public static final Datatype DOUBLE = new Datatype(BasicType.DOUBLE);
    /**
     * An IEEE 754 number of half precision, in a {@code short}: 11 significant bits, up to 65,504. {@link Data#convertTo}
     * converts it. A collective combines such numbers as floats, and rounds once.
     */
    public static final Datatype FLOAT16 = new Datatype(BasicType.FLOAT16);
    /** As {@link #FLOAT16}, in the format that is a {@code float}'s upper half: 8 significant bits, and its range. */
    public static final Datatype BFLOAT16 = new Datatype(BasicType.BFLOAT16);
    /** A complex number: two {@code float}s, the real part first. */
    public static final Datatype FLOAT_COMPLEX =
            new Datatype(BasicType.FLOAT_COMPLEX, BasicType.FLOAT, BasicType.FLOAT);
    /** A complex number: two {@code double}s, the real part first. */
    public static final Datatype DOUBLE_COMPLEX =
            new Datatype(BasicType.DOUBLE_COMPLEX, BasicType.DOUBLE, BasicType.DOUBLE);
    /** A {@code short} value and its {@code int} index for MINLOC and MAXLOC, laid out as a C struct. */
    public static final Datatype SHORT_INT = new Datatype(BasicType.SHORT_INT, BasicType.SHORT, BasicType.INT);
    /** A value and its index for MINLOC and MAXLOC, as two neighbours in an {@code int[]}. */
    public static final Datatype INT_INT = new Datatype(BasicType.INT_INT, BasicType.INT, BasicType.INT);
    /** A {@code long} value and its {@code int} index for MINLOC and MAXLOC, laid out as a C struct. */
    public static final Datatype LONG_INT = new Datatype(BasicType.LONG_INT, BasicType.LONG, BasicType.INT);
    /** A {@code float} value and its {@code int} index for MINLOC and MAXLOC, laid out as a C struct. */
    public static final Datatype FLOAT_INT = new Datatype(BasicType.FLOAT_INT, BasicType.FLOAT, BasicType.INT);
    /** A {@code double} value and its {@code int} index for MINLOC and MAXLOC, laid out as a C struct. */
    public static final Datatype DOUBLE_INT = new Datatype(BasicType.DOUBLE_INT, BasicType.DOUBLE, BasicType.INT);
    /** A value and its index for MINLOC and MAXLOC, as two neighbours in a {@code long[]}. */
    public static final Datatype LONG_LONG = new Datatype(BasicType.LONG_LONG, BasicType.LONG, BasicType.LONG);
    /** A value and its index for MINLOC and MAXLOC, as two neighbours in a {@code float[]}. */
    public static final Datatype FLOAT_FLOAT = new Datatype(BasicType.FLOAT_FLOAT, BasicType.FLOAT, BasicType.FLOAT);
    /** A value and its index for MINLOC and MAXLOC, as two neighbours in a {@code double[]}. */
    public static final Datatype DOUBLE_DOUBLE =
            new Datatype(BasicType.DOUBLE_DOUBLE, BasicType.DOUBLE, BasicType.DOUBLE);

    /** In the order of {@link BasicType}. */
    private static final Datatype[] PREDEFINED = {
        BYTE,
        BOOLEAN,
        CHAR,
        SHORT,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        FLOAT16,
        BFLOAT16,
        FLOAT_COMPLEX,
        DOUBLE_COMPLEX,
        SHORT_INT,
        INT_INT,
        LONG_INT,
        FLOAT_INT,
        DOUBLE_INT,
        LONG_LONG,
        FLOAT_FLOAT,
        DOUBLE_DOUBLE
    };

    private static final int LONGEST_NAME = 200;
    private static final int LISTED_ENTRIES = 8;

    /** Which index of a multi-dimensional array runs fastest in memory. */
    public enum Order {
        /** The last, as in C and Java. */
        ROW_MAJOR,
        /** The first, as in Fortran. */
        COLUMN_MAJOR
    }

    final TypeMap map;
    /** The one predefined type that this one is made of, if there is one. */
    final @Nullable BasicType basic;
    /** See {@link #primitives()}. */
    final int primitives;

    private final long size;
    private final String name;
    /** The levels of constructors in it. */
    private final int depth;

    /** Made when it is first needed. Threads that race only repeat the work. */
    private volatile @Nullable ElementOverlap elementOverlap;

    private Datatype(BasicType primitive) {
        this(TypeMap.primitive(primitive), primitive.name(), 0);
    }

    private Datatype(BasicType pair, BasicType first, BasicType second) {
        this(TypeMap.pair(pair, first, second), pair.name(), 0);
    }

    private Datatype(TypeMap map, String name, int depth) {
        this(map, name, depth, 0);
    }

    private Datatype(TypeMap map, String name, int depth, int codecSignature) {
        super(map, codecSignature);
        this.map = map;
        this.name = name;
        this.depth = depth;
        size = map.size();
        basic = map.basic();
        primitives = basic == BasicType.BYTE ? 0 : map.primitives();
    }

    /** Returns {@code count} elements, one after another. */
    public static Datatype contiguous(long count, Datatype type) {
        return derive(() -> DatatypeConstructors.contiguous(count, type.map), "contiguous", count, type);
    }

    /** Returns {@code count} blocks of {@code blockLength} elements, whose starts are {@code stride} elements apart. */
    public static Datatype vector(long count, long blockLength, long stride, Datatype type) {
        return derive(
                () -> DatatypeConstructors.vector(count, blockLength, stride, type.extent(), type.map),
                "vector",
                count,
                blockLength,
                stride,
                type);
    }

    /** Returns a {@link #vector} whose stride is in bytes. */
    public static Datatype hvector(long count, long blockLength, long stride, Datatype type) {
        return derive(
                () -> DatatypeConstructors.vector(count, blockLength, stride, 1, type.map),
                "hvector",
                count,
                blockLength,
                stride,
                type);
    }

    /** Returns blocks that each have a length and a displacement of their own, both in elements. */
    public static Datatype indexed(int[] blockLengths, int[] displacements, Datatype type) {
        return indexed(widen(blockLengths), widen(displacements), type);
    }

    /** Returns blocks that each have a length and a displacement of their own, both in elements. */
    public static Datatype indexed(long[] blockLengths, long[] displacements, Datatype type) {
        return derive(
                () -> blocks(blockLengths, displacements, type.extent(), type),
                "indexed",
                blockLengths,
                displacements,
                type);
    }

    /** Returns an {@link #indexed(int[], int[], Datatype) indexed} type whose displacements are in bytes. */
    public static Datatype hindexed(int[] blockLengths, long[] displacements, Datatype type) {
        long[] lengths = widen(blockLengths);
        return derive(() -> blocks(lengths, displacements, 1, type), "hindexed", lengths, displacements, type);
    }

    /** Returns blocks of one length, at displacements in elements. */
    public static Datatype indexedBlock(long blockLength, int[] displacements, Datatype type) {
        return indexedBlock(blockLength, widen(displacements), type);
    }

    /** Returns blocks of one length, at displacements in elements. */
    public static Datatype indexedBlock(long blockLength, long[] displacements, Datatype type) {
        long[] lengths = repeat(blockLength, displacements.length);
        return derive(
                () -> blocks(lengths, displacements, type.extent(), type),
                "indexedBlock",
                blockLength,
                displacements,
                type);
    }

    /** Returns blocks of one length, at displacements in bytes. */
    public static Datatype hindexedBlock(long blockLength, long[] displacements, Datatype type) {
        long[] lengths = repeat(blockLength, displacements.length);
        return derive(() -> blocks(lengths, displacements, 1, type), "hindexedBlock", blockLength, displacements, type);
    }

    /** Returns blocks that each have a datatype of their own, at displacements in bytes. The extent is padded as in C. */
    public static Datatype struct(int[] blockLengths, long[] displacements, Datatype... types) {
        long[] lengths = widen(blockLengths);
        TypeMap[] maps = Arrays.stream(types).map(type -> type.map).toArray(TypeMap[]::new);
        return derive(
                () -> DatatypeConstructors.blocks(lengths, displacements, 1, maps),
                "struct",
                lengths,
                displacements,
                types);
    }

    /** Returns the box of {@code subsizes} from {@code starts} in an array of {@code sizes}, with the array's extent. */
    public static Datatype subarray(int[] sizes, int[] subsizes, int[] starts, Order order, Datatype type) {
        return derive(
                () -> DatatypeConstructors.subarray(sizes, subsizes, starts, order == Order.ROW_MAJOR, type.map),
                "subarray",
                widen(sizes),
                widen(subsizes),
                widen(starts),
                order,
                type);
    }

    /** Returns the same primitives with other bounds, so that consecutive elements lie {@code extent} bytes apart. */
    public static Datatype resized(Datatype type, long lowerBound, long extent) {
        return derive(type.depth, () -> type.map.resized(lowerBound, extent), "resized", type, lowerBound, extent);
    }

    /**
     * Returns the datatype of a layout of values, structs and sequences. Padding is a gap, and the extent is the
     * layout's size.
     *
     * @throws BadArgumentException if it holds a union, an address, or a value that is not in native byte order
     */
    public static Datatype of(MemoryLayout layout) {
        int depth = DatatypeConstructors.checkDepth("layout", NestingDepth.depth(layout));
        return derive(depth, () -> DatatypeConstructors.of(layout), "of", NestingDepth.describe(layout));
    }

    /** Returns the packed bytes of one element: those of its primitives, without gaps. */
    public long size() {
        return size;
    }

    /** Returns where an element begins, from its origin. */
    public long lowerBound() {
        return map.lowerBound();
    }

    /** Returns where an element ends, from its origin. */
    public long upperBound() {
        return map.lowerBound() + map.extent();
    }

    /** Returns the distance from one element to the next. */
    public long extent() {
        return map.extent();
    }

    /** Returns where an element's lowest byte lies, from its origin. */
    public long trueLowerBound() {
        return map.trueLowerBound();
    }

    /** Returns the bytes from an element's lowest byte to its highest, inclusive. */
    public long trueExtent() {
        return map.trueExtent();
    }

    /** Returns the bytes from the lowest byte of {@code count} elements to their highest, inclusive. */
    public long span(long count) {
        if (count < 0) {
            throw new BadArgumentException("count", count + " is negative");
        }
        if (count == 0 || size == 0) {
            return 0;
        }
        try {
            long _ = Math.multiplyExact(count, size);
            return Math.addExact(trueExtent(), Math.absExact(Math.multiplyExact(count - 1, extent())));
        } catch (ArithmeticException _) {
            throw new BadArgumentException("count", count + " x " + this + " is more bytes than a long can count");
        }
    }

    /**
     * Returns the set of primitives in it, with one bit for each in the order of the constants here, from bit 0 for
     * {@link #BYTE}. A type of bytes alone stands for anything, and gives 0.
     */
    public int primitives() {
        return primitives;
    }

    /**
     * Returns a hash of the order of its primitives, whatever the gaps between them and however often that order repeats.
     * Two buffers of equally many bytes hold the same primitives in the same order if their types' signatures are equal.
     * The value may change with Tutti's version, so compare it within a job and do not store it.
     */
    public long signature() {
        return map.signature().hash();
    }

    /**
     * Returns the {@link #signature()} of a range of the packed bytes of consecutive elements. The range may begin and
     * end anywhere, and an empty one gives 0.
     */
    public long signature(long offset, long length) {
        if ((offset | length | (offset + length)) < 0) {
            throw new BadArgumentException(
                    offset < 0 ? "offset" : "length", length + " B from offset " + offset + " is no range of bytes");
        }
        return length == 0 ? 0 : map.signature().hash(offset, length);
    }

    /** Returns the same datatype, marked with the {@link CodecSignature} of the codec that its bytes come from. */
    Datatype withCodecSignature(int signature) {
        return new Datatype(map, name, depth, signature);
    }

    /**
     * Returns the least offset in a segment at which the first of {@code count} elements can have its origin: 0, unless
     * the true lower bound or the extent is negative.
     */
    public long origin(long count) {
        return span(count) == 0 ? 0 : Math.max(0, -lowest(count));
    }

    /** Returns the displacement of the lowest byte of that many elements, whose span is known not to overflow. */
    long lowest(long count) {
        return trueLowerBound() + Math.min(0, (count - 1) * extent());
    }

    /** Returns the one predefined type that this one is made of, or else BYTE. */
    Datatype basicTypeOrByte() {
        return basic == null ? BYTE : PREDEFINED[basic.ordinal()];
    }

    /** Returns the primitive that this one is made of, unless it is made of several. */
    Optional<Datatype> onlyPrimitive() {
        if (Integer.bitCount(primitives) > 1) {
            return Optional.empty();
        }
        return Optional.of(primitives == 0 ? BYTE : PREDEFINED[Integer.numberOfTrailingZeros(primitives)]);
    }

    /** Returns the one predefined type that this one is made of, unless it is made of several. */
    public Optional<Datatype> predefined() {
        return basic == null ? Optional.empty() : Optional.of(basicTypeOrByte());
    }

    /** Returns whether the packed bytes of that many elements lie in order and without gaps. */
    public boolean isContiguous(long count) {
        return map.layout() instanceof ContiguousLayout && (count <= 1 || size == 0 || extent() == size);
    }

    /** Returns whether {@code count} elements touch a byte twice. Such elements can be sent, but not received into. */
    public boolean overlapsItself(long count) {
        return span(count) > 0 && !isContiguous(count) && elementOverlap().overlaps(count);
    }

    ElementOverlap elementOverlap() {
        ElementOverlap known = elementOverlap;
        if (known == null) {
            known = new ElementOverlap(map);
            elementOverlap = known;
        }
        return known;
    }

    /** Returns how many elements fit that many bytes from the first one's origin. */
    long countThatFits(long bytes) {
        if (extent() <= 0) {
            throw new BadArgumentException(
                    "type", this + " has the extent " + extent() + "; give a count, with as(count, type)");
        }
        long end = size == 0 ? extent() : Math.max(1, trueLowerBound() + trueExtent());
        return bytes < end ? 0 : (bytes - end) / extent() + 1;
    }

    /** Returns the name or the construction, as in {@code vector(3, 2, 4, INT)}; a long one is cut short. */
    @Override
    public String toString() {
        return name;
    }

    static long[] widen(int[] values) {
        long[] wide = new long[values.length];
        for (int i = 0; i < values.length; i++) {
            wide[i] = values[i];
        }
        return wide;
    }

    private static long[] repeat(long blockLength, int count) {
        if (blockLength < 0) {
            throw new BadArgumentException("blockLength", blockLength + " is negative");
        }
        long[] lengths = new long[count];
        Arrays.fill(lengths, blockLength);
        return lengths;
    }

    private static TypeMap blocks(long[] blockLengths, long[] displacements, long unit, Datatype type) {
        if (blockLengths.length == 0 && displacements.length == 0) {
            return type.map.repeated(0, 0);
        }
        TypeMap[] maps = new TypeMap[blockLengths.length];
        Arrays.fill(maps, type.map);
        return DatatypeConstructors.blocks(blockLengths, displacements, unit, maps);
    }

    private static Datatype derive(Supplier<TypeMap> map, String constructor, Object... arguments) {
        int deepest = 0;
        for (Object argument : arguments) {
            if (argument instanceof Datatype type) {
                deepest = type.depth;
            } else if (argument instanceof Datatype[] types) {
                for (Datatype type : types) {
                    deepest = Math.max(deepest, type.depth);
                }
            }
        }
        return derive(DatatypeConstructors.checkDepth("type", deepest + 1), map, constructor, arguments);
    }

    private static Datatype derive(int depth, Supplier<TypeMap> map, String constructor, Object... arguments) {
        StringJoiner call = new StringJoiner(", ", constructor.concat("("), ")");
        for (Object argument : arguments) {
            call.add(describe(argument));
        }
        String name = call.length() <= LONGEST_NAME
                ? call.toString()
                : call.toString().substring(0, LONGEST_NAME) + "...";
        try {
            return new Datatype(map.get(), name, depth);
        } catch (ArithmeticException _) {
            throw new BadArgumentException("type", name + " is more bytes than a long can count");
        }
    }

    private static String describe(Object argument) {
        if (argument instanceof long[] values) {
            return values.length <= LISTED_ENTRIES ? Arrays.toString(values) : "[" + values.length + " values]";
        }
        if (argument instanceof Datatype[] types) {
            return types.length <= LISTED_ENTRIES ? Arrays.toString(types) : "[" + types.length + " types]";
        }
        return argument.toString();
    }
}
