package dev.tutti;

import dev.tutti.datatype.BasicType;
import dev.tutti.jit.NotInlined;
import dev.tutti.memory.OffHeap;
import dev.tutti.reduction.Kernel;
import dev.tutti.reduction.KernelTable;
import dev.tutti.reduction.OpSignatures;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a reduction combines two elements. An op is immutable, and must be associative.
 *
 * <p>A user's op gets the lower ranks' value on the left and the higher ranks' on the right, unless it is declared
 * {@link #commutative}, which allows faster algorithms. Predefined ops and lambdas also take any derived datatype that
 * is made of one predefined type.
 */
public final class Op {
    /** The sum of numbers, complex ones too. Integers wrap around. */
    public static final Op SUM = new Op("SUM");
    /** The product of numbers, complex ones too. Integers wrap around. */
    public static final Op PROD = new Op("PROD");
    /** The least number, as by {@link Math#min}: NaN wins, and -0.0 is less than 0.0. */
    public static final Op MIN = new Op("MIN");
    /** The greatest number, as by {@link Math#max}: NaN wins, and 0.0 is greater than -0.0. */
    public static final Op MAX = new Op("MAX");
    /** Logical and, of booleans or of integers, where all but 0 is true. */
    public static final Op LAND = new Op("LAND");
    /** Logical or, of booleans or integers. */
    public static final Op LOR = new Op("LOR");
    /** Logical exclusive or, of booleans or integers. */
    public static final Op LXOR = new Op("LXOR");
    /** Bitwise and, of integers. */
    public static final Op BAND = new Op("BAND");
    /** Bitwise or, of integers. */
    public static final Op BOR = new Op("BOR");
    /** Bitwise exclusive or, of integers. */
    public static final Op BXOR = new Op("BXOR");
    /** Of value-index pairs, the {@link #MIN} value with the least index that has it. */
    public static final Op MINLOC = new Op("MINLOC");
    /** Of value-index pairs, the {@link #MAX} value with the least index that has it. */
    public static final Op MAXLOC = new Op("MAXLOC");

    /**
     * The {@link #SUM} of floating-point numbers, divided by the number of ranks that contribute to it. Only collectives
     * take it.
     */
    public static final Op AVG = new Op("AVG");

    /**
     * The exact sum of floating-point numbers, rounded once, to the nearest. It does not depend on the order of the ranks,
     * the algorithm, the form or the placement. Only collectives take it; {@link ExactSums} takes many terms from each
     * rank.
     */
    public static final Op EXACT_SUM = new Op("EXACT_SUM");

    /** The new value takes the old one's place. Only a {@link Window}'s accumulates take it. */
    public static final Op REPLACE = new Op("REPLACE", false, false, null, null);

    /** The old value stays, and is read atomically. Only a {@link Window}'s accumulates take it. */
    public static final Op NO_OP = new Op("NO_OP", false, false, null, null);

    /** An operator on two floats, which the JDK lacks. */
    @FunctionalInterface
    public interface FloatOperator {
        /** Returns left op right. */
        float apply(float left, float right);
    }

    /** An operator on two booleans, which the JDK lacks. */
    @FunctionalInterface
    public interface BooleanOperator {
        /** Returns left op right. */
        boolean apply(boolean left, boolean right);
    }

    /** An operator on whole elements of any datatype. */
    @FunctionalInterface
    public interface Combiner {
        /**
         * Sets each element of {@code inOut} to {@code in op inOut}. In both segments, element i has its origin at
         * {@code type.origin(count) + i * type.extent()}; the first term is 0 unless the datatype reaches below its
         * origin. The segments are off the heap, aligned to 8 bytes, and valid only during the call.
         */
        void combine(MemorySegment in, MemorySegment inOut, int count, Datatype type);
    }

    private final String name;

    /** Whether the name comes from {@link #named}. */
    private final boolean named;

    private final boolean commutative;
    private final int signature;
    // Every op but REPLACE and NO_OP has one of these two.
    private final @Nullable KernelTable kernels;
    private final @Nullable Combiner combiner;

    private Op(String predefined) {
        this(predefined, false, true, new KernelTable(predefined), null);
    }

    private Op(
            String name,
            boolean named,
            boolean commutative,
            @Nullable KernelTable kernels,
            @Nullable Combiner combiner) {
        this.name = name;
        this.named = named;
        this.commutative = commutative;
        this.kernels = kernels;
        this.combiner = combiner;
        String predefined = kernels == null ? null : kernels.predefined();
        signature = predefined != null
                ? OpSignatures.ofPredefined(predefined)
                : OpSignatures.ofOwn(commutative, named ? name : null);
    }

    /** Returns an op on whole elements of any datatype, such as structs. */
    public static Op of(Combiner function) {
        return new Op("Op.of", false, false, null, requireFunction(function));
    }

    /** Returns an op on doubles. */
    public static Op ofDoubles(DoubleBinaryOperator function) {
        return lambda("ofDoubles", KernelTable.ofDoubles(BasicType.DOUBLE, requireFunction(function)));
    }

    /** Returns an op on floats. */
    public static Op ofFloats(FloatOperator function) {
        FloatOperator floats = requireFunction(function);
        return lambda("ofFloats", KernelTable.ofDoubles(BasicType.FLOAT, (a, b) -> floats.apply((float) a, (float) b)));
    }

    /** Returns an op on longs. */
    public static Op ofLongs(LongBinaryOperator function) {
        return lambda("ofLongs", KernelTable.ofLongs(requireFunction(function)));
    }

    /** Returns an op on ints. */
    public static Op ofInts(IntBinaryOperator function) {
        return lambda("ofInts", KernelTable.ofInts(BasicType.INT, requireFunction(function)));
    }

    /** Returns an op on shorts, whose result is narrowed as by a cast. */
    public static Op ofShorts(IntBinaryOperator function) {
        return lambda("ofShorts", KernelTable.ofInts(BasicType.SHORT, requireFunction(function)));
    }

    /** Returns an op on chars, whose result is narrowed as by a cast. */
    public static Op ofChars(IntBinaryOperator function) {
        return lambda("ofChars", KernelTable.ofInts(BasicType.CHAR, requireFunction(function)));
    }

    /** Returns an op on bytes, whose result is narrowed as by a cast. */
    public static Op ofBytes(IntBinaryOperator function) {
        return lambda("ofBytes", KernelTable.ofInts(BasicType.BYTE, requireFunction(function)));
    }

    /** Returns an op on booleans. */
    public static Op ofBooleans(BooleanOperator function) {
        BooleanOperator booleans = requireFunction(function);
        return lambda(
                "ofBooleans", KernelTable.ofInts(BasicType.BOOLEAN, (a, b) -> booleans.apply(a != 0, b != 0) ? 1 : 0));
    }

    private static Op lambda(String factory, KernelTable kernels) {
        return new Op("Op.".concat(factory), false, false, kernels, null);
    }

    private static <T> T requireFunction(T function) {
        return Objects.requireNonNull(function, "function");
    }

    /** Returns this op with the promise that the order of its operands does not matter. */
    public Op commutative() {
        return commutative ? this : new Op(name, named, true, kernels, combiner);
    }

    /**
     * Returns this op under a name for logs and messages. A program's own op must have the same name on all ranks that
     * name it: nothing else can show that they have passed different functions to one reduction.
     */
    public Op named(String name) {
        return new Op(Objects.requireNonNull(name, "name"), true, commutative, kernels, combiner);
    }

    /** Returns whether operands may be combined in any order. */
    public boolean isCommutative() {
        return commutative;
    }

    /**
     * Returns a number by which ranks compare their ops. Each predefined op has its own. That of a program's op depends
     * on whether it commutes, and on the name that {@link #named} gave it. The value may change with Tutti's version.
     */
    public int signature() {
        return signature;
    }

    /** Returns the name, such as {@code SUM} or {@code Op.ofDoubles}. */
    public String name() {
        return name;
    }

    /**
     * Returns the packed bytes of the smallest piece that can be reduced alone: a primitive or a pair, or a whole
     * element for an op made by {@link #of}.
     *
     * @throws BadArgumentException if the op is not defined on the datatype
     */
    @NotInlined
    public int unit(Datatype type) {
        if (combiner == null) {
            return needsAllOperands() ? unitOfReals(type) : kernel(type).unit();
        }
        if (type.size() > Integer.MAX_VALUE) {
            throw new BadArgumentException("op", name + " takes elements under 2 GiB, but " + type + " is larger");
        }
        return Math.max(1, (int) type.size());
    }

    /** Returns whether this op cannot be applied to two operands at a time, and so has no kernels. */
    private boolean needsAllOperands() {
        return signature == OpSignatures.AVG || signature == OpSignatures.EXACT_SUM;
    }

    private int unitOfReals(Datatype type) {
        BasicType basic = type.basic;
        if (basic == null || !basic.isFloating()) {
            throw new BadArgumentException(
                    "op",
                    name + " is not defined on " + type + ". It takes datatypes made of one of FLOAT, DOUBLE, FLOAT16,"
                            + " BFLOAT16, FLOAT_COMPLEX, DOUBLE_COMPLEX. For integers use SUM, which does not round");
        }
        return basic.size();
    }

    /** Sets {@code inOut} to {@code in op inOut} on this rank alone, as {@code MPI_Reduce_local} does. */
    public void apply(Data in, Data inOut) {
        Datatype type = inOut.type();
        if (in.bytes() != inOut.bytes() || (in.bytes() > 0 && in.type().map.primitives() != type.map.primitives())) {
            throw new BadArgumentException("in", in + " does not match inOut, which is " + inOut);
        }
        apply(type, in, 0, inOut, 0, inOut, 0, inOut.bytes());
    }

    /**
     * Sets target to {@code left op right}, over {@code length} packed bytes of elements of {@code type}. Each view is
     * taken as packed bytes, whatever its own datatype. The target may be the very same range as an operand.
     *
     * @param length a multiple of the {@link #unit}
     */
    public void apply(
            Datatype type,
            Data left,
            long leftOffset,
            Data right,
            long rightOffset,
            Data target,
            long targetOffset,
            long length) {
        left.checkRange(leftOffset, length);
        right.checkRange(rightOffset, length);
        target.checkWritable(targetOffset, length);
        if (combiner == null) {
            KernelTable.Entry kernel = kernel(type);
            if (hasUnits(length, kernel.unit())) {
                KernelReduction.combine(kernel, left, leftOffset, right, rightOffset, target, targetOffset, length);
            }
        } else if (hasUnits(length, unit(type))) {
            CombinerReduction.combine(
                    combiner, type, left, leftOffset, right, rightOffset, target, targetOffset, length);
        }
    }

    /**
     * Does the same with one operand straight out of a segment of packed bytes, such as a transport's buffer.
     *
     * @param incomingOnLeft whether the result is {@code incoming op own} rather than {@code own op incoming}
     * @throws IndexOutOfBoundsException if the segment is too short
     */
    public void apply(
            Datatype type,
            MemorySegment incoming,
            long incomingOffset,
            boolean incomingOnLeft,
            Data own,
            long ownOffset,
            Data target,
            long targetOffset,
            long length) {
        if (combiner == null && OffHeap.is(incoming)) {
            own.checkRange(ownOffset, length);
            target.checkWritable(targetOffset, length);
            KernelTable.Entry entry = kernel(type);
            if (hasUnits(length, entry.unit())) {
                KernelReduction.combine(
                        incomingOnLeft ? entry.forward() : entry.flipped(),
                        entry.unit(),
                        incoming,
                        incomingOffset,
                        own,
                        ownOffset,
                        target,
                        targetOffset,
                        length);
            }
            return;
        }
        Data arrived = Data.of(incoming.asSlice(incomingOffset, length));
        if (incomingOnLeft) {
            apply(type, arrived, 0, own, ownOffset, target, targetOffset, length);
        } else {
            apply(type, own, ownOffset, arrived, 0, target, targetOffset, length);
        }
    }

    /** Returns the kernel that takes the incoming operand first, or null for an op made by {@link #of}. */
    @Nullable
    Kernel kernel(Datatype type, boolean incomingOnLeft, long length) {
        if (combiner != null) {
            return null;
        }
        KernelTable.Entry entry = kernel(type);
        boolean _ = hasUnits(length, entry.unit());
        return incomingOnLeft ? entry.forward() : entry.flipped();
    }

    /** Returns whether there is anything to do, and refuses part of a unit. */
    private static boolean hasUnits(long length, int unit) {
        long rest = (unit & (unit - 1)) == 0 ? length & (unit - 1) : length % unit;
        if (rest != 0) {
            throw new BadArgumentException("length", length + " bytes are no multiple of the op's unit, " + unit);
        }
        return length > 0;
    }

    @NotInlined
    private KernelTable.Entry kernel(Datatype type) {
        KernelTable.Entry entry = find(type.basic);
        if (entry == null) {
            throw notDefinedOn(type);
        }
        return entry;
    }

    private KernelTable.@Nullable Entry find(@Nullable BasicType basic) {
        return basic == null || kernels == null ? null : kernels.find(basic);
    }

    private BadArgumentException notDefinedOn(Datatype type) {
        if (kernels == null) {
            return new BadArgumentException("op", name + " is for a window's accumulates, and reduces nothing");
        }
        if (needsAllOperands()) {
            return new BadArgumentException(
                    "op", name + " needs all ranks' values at once, so only a collective takes it. Use SUM here");
        }
        String choices = Stream.of(BasicType.values())
                .filter(basic -> find(basic) != null)
                .map(BasicType::name)
                .collect(Collectors.joining(", "));
        return new BadArgumentException(
                "op",
                name + " is not defined on " + type + ". It takes datatypes made of one of " + choices
                        + "; view the data as one with Data.as, or write an op with Op.of");
    }

    @Override
    public String toString() {
        return name;
    }
}
