package mpi;

import dev.tutti.Data;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which elements of an array make up one item. All figures count array elements, never bytes. */
public final class Datatype {
    /** MPJ Express's number for what the array holds. */
    public final int baseType;

    final ElementType base;
    final dev.tutti.Datatype layout;
    final int size;

    /** Whether items are plain runs of elements, back to back from the offset. */
    final boolean dense;

    private final TypeBounds bounds;

    private Datatype(ElementType base, dev.tutti.Datatype layout, TypeBounds bounds) {
        this.base = base;
        this.bounds = bounds;
        baseType = base.code;
        size = narrow(layout.size() / base.bytes);
        dense = layout.isContiguous(1) && layout.trueLowerBound() == 0 && bounds.extent() == size;
        this.layout = layout == base.primitive
                ? layout
                : dev.tutti.Datatype.resized(
                        layout, (long) bounds.lower() * base.bytes, (long) bounds.extent() * base.bytes);
    }

    static Datatype of(ElementType base) {
        return new Datatype(base, base.primitive, TypeBounds.of(1));
    }

    static Datatype pairOf(ElementType base) {
        return new Datatype(base, dev.tutti.Datatype.contiguous(2, base.primitive), TypeBounds.of(2));
    }

    static Datatype marker(boolean lower, boolean upper) {
        return new Datatype(
                ElementType.NONE,
                dev.tutti.Datatype.contiguous(0, ElementType.NONE.primitive),
                new TypeBounds(0, 0, lower, upper, !lower && !upper));
    }

    /** Returns so many items, one after another. */
    public static Datatype Contiguous(int count, Datatype oldtype) {
        return Hvector(1, count, 0, oldtype);
    }

    /** Returns blocks of items, whose starts are {@code stride} items apart. */
    public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) {
        return Hvector(count, blocklength, narrow((long) stride * oldtype.Extent()), oldtype);
    }

    /** Returns blocks of items, whose starts are {@code stride} array elements apart. */
    public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) {
        return MPIException.translating(() -> new Datatype(
                oldtype.base,
                dev.tutti.Datatype.hvector(count, blocklength, (long) stride * oldtype.base.bytes, oldtype.layout),
                oldtype.bounds.repeated(blocklength, 0, oldtype.Extent()).repeated(count, 0, stride)));
    }

    /** Returns blocks that each have a length and a displacement, both in items. */
    public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
        int[] elements = Arrays.stream(displacements)
                .map(items -> narrow((long) items * oldtype.Extent()))
                .toArray();
        return Hindexed(blocklengths, elements, oldtype);
    }

    /** Returns blocks that each have a length in items and a displacement in array elements. */
    public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) {
        if (blocklengths.length == 0) {
            return Contiguous(0, oldtype);
        }
        Datatype[] types = new Datatype[blocklengths.length];
        Arrays.fill(types, oldtype);
        return Struct(blocklengths, displacements, types);
    }

    /** Returns blocks that each have a datatype too. Apart from LB and UB, all must be for one kind of array. */
    public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) {
        int blocks = blocklengths.length;
        if (displacements.length < blocks || types.length < blocks) {
            throw new MPIException("Each of the " + blocks + " blocks needs a displacement and a datatype.");
        }
        ElementType base = commonBase(Arrays.copyOf(types, blocks));
        TypeBounds bounds = TypeBounds.EMPTY;
        long[] bytes = new long[blocks];
        dev.tutti.Datatype[] layouts = new dev.tutti.Datatype[blocks];
        for (int i = 0; i < blocks; i++) {
            bounds = bounds.with(types[i].bounds.repeated(blocklengths[i], displacements[i], types[i].Extent()));
            bytes[i] = (long) displacements[i] * base.bytes;
            layouts[i] = types[i].size == 0 ? dev.tutti.Datatype.contiguous(0, base.primitive) : types[i].layout;
        }
        return new Datatype(
                base, MPIException.translating(() -> dev.tutti.Datatype.struct(blocklengths, bytes, layouts)), bounds);
    }

    private static ElementType commonBase(Datatype[] types) {
        List<ElementType> bases = Arrays.stream(types)
                .map(type -> type.base)
                .filter(base -> base != ElementType.NONE)
                .distinct()
                .toList();
        if (bases.size() > 1) {
            throw new MPIException("A Struct lies in one array, so it cannot mix " + bases + ".");
        }
        return bases.isEmpty() ? ElementType.NONE : bases.getFirst();
    }

    static int narrow(long elements) {
        if (elements != (int) elements) {
            throw new MPIException(elements + " elements are more than an array holds.");
        }
        return (int) elements;
    }

    /** Returns the elements in one item, without gaps. */
    public int Size() {
        return size;
    }

    /** Returns the distance from one item to the next. */
    public int Extent() {
        return bounds.extent();
    }

    /** Returns where an item begins. */
    public int Lb() {
        return bounds.lower();
    }

    /** Returns where an item ends. */
    public int Ub() {
        return bounds.upper();
    }

    /** Returns {@link #baseType}. */
    public int getType() {
        return baseType;
    }

    /** Returns the bytes in one item; 0 for objects. */
    public int getByteSize() {
        return holdsObjects() ? 0 : narrow(layout.size());
    }

    /** Does nothing: a datatype is ready when it is made. */
    public void Commit() {}

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    /** As {@link #free}. */
    @Override
    @SuppressWarnings({"removal", "Finalize"}) // Programs call it. The JVM skips one that is empty.
    public void finalize() {}

    boolean holdsObjects() {
        return base == ElementType.OBJECT;
    }

    /** Returns items in an array of primitives. Where they have no elements, any buffer and offset will do. */
    Data view(@Nullable Object array, int offset, int count) {
        if (count == 0 || size == 0) {
            return Data.empty().as(count, layout);
        }
        if (layout == base.primitive) {
            return base.view(array, offset, count);
        }
        return base.view(array, offset, 0).as(count, layout);
    }
}
