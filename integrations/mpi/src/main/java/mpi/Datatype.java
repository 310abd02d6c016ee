package mpi;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which primitives make up an element, and where they lie. Its figures count elements of its base type, which is
 * {@code byte} for structs and pairs.
 */
public final class Datatype implements Freeable, Cloneable {
    final BaseType base;
    final ElementSequence elementSequence;

    private final AttributeTable attributes = new AttributeTable(Datatype.class);
    private final boolean predefined;
    private dev.tutti.@Nullable Datatype layout;
    private boolean committed;
    private String name = "";

    /** Makes the null datatype. */
    Datatype() {
        base = BaseType.BYTE;
        elementSequence = ElementSequence.predefined(0, base);
        predefined = true;
    }

    Datatype(String name, dev.tutti.Datatype layout, BaseType base) {
        this.name = name;
        this.layout = layout;
        this.base = base;
        elementSequence = ElementSequence.predefined(layout.size(), base);
        predefined = true;
        committed = true;
    }

    private Datatype(dev.tutti.Datatype layout, BaseType base, ElementSequence elementSequence) {
        this.layout = layout;
        this.base = base;
        this.elementSequence = elementSequence;
        predefined = false;
    }

    /** Returns elements that lie one after another. */
    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return derive(oldType, old -> dev.tutti.Datatype.contiguous(count, old));
    }

    /** Returns blocks whose starts are {@code stride} elements apart. */
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(oldType, old -> dev.tutti.Datatype.vector(count, blockLength, stride, old));
    }

    /** Returns blocks whose starts are {@code stride} bytes apart. */
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return derive(oldType, old -> dev.tutti.Datatype.hvector(count, blockLength, stride, old));
    }

    /** Returns blocks at displacements in elements. */
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(
                oldType,
                old -> dev.tutti.Datatype.indexed(
                        Arrays.stream(blockLengths).asLongStream().toArray(),
                        places(blockLengths, displacements),
                        old));
    }

    /** Returns blocks at displacements in bytes. */
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return derive(
                oldType, old -> dev.tutti.Datatype.hindexed(blockLengths, places(blockLengths, displacements), old));
    }

    /** Returns blocks of different types, at displacements in bytes. */
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return Errors.compute(() -> struct(blockLengths, displacements, types));
    }

    /** Returns the same primitives with other bounds, in bytes. */
    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return derive(oldType, old -> dev.tutti.Datatype.resized(old, lb, extent));
    }

    /** Returns a new key for attributes of datatypes. */
    public static int createKeyval() throws MPIException {
        return AttributeTable.createKey(Datatype.class);
    }

    /** Gives a key up. */
    public static void freeKeyval(int keyval) throws MPIException {
        Errors.attempt(() -> AttributeTable.freeKey(Datatype.class, keyval));
    }

    /** Returns the number of base elements in it. */
    public int getSize() throws MPIException {
        return inBaseElements(dev.tutti.Datatype::size);
    }

    /** Returns the lower bound. */
    public int getLb() throws MPIException {
        return inBaseElements(dev.tutti.Datatype::lowerBound);
    }

    /** Returns the distance from one element to the next. */
    public int getExtent() throws MPIException {
        return inBaseElements(dev.tutti.Datatype::extent);
    }

    /** Returns where its lowest primitive lies. */
    public int getTrueLb() throws MPIException {
        return inBaseElements(dev.tutti.Datatype::trueLowerBound);
    }

    /** Returns the distance that its primitives span. */
    public int getTrueExtent() throws MPIException {
        return inBaseElements(dev.tutti.Datatype::trueExtent);
    }

    /** Allows its use in communication. */
    public void commit() throws MPIException {
        Errors.attempt(() -> live().markCommitted());
    }

    @Override
    public void free() throws MPIException {
        Errors.attempt(() -> {
            if (live().predefined) {
                throw new ErrorClassException(MPI.ERR_TYPE, name + " is predefined, and cannot be freed.");
            }
            layout = null;
        });
    }

    /** Returns whether it is {@link MPI#DATATYPE_NULL}, or has been freed. */
    public boolean isNull() {
        return layout == null;
    }

    /** Returns a copy with the same attributes, which is committed if this one is. */
    public Datatype dup() throws MPIException {
        Datatype copy = derive(this, old -> old);
        copy.committed = committed;
        attributes.copyTo(copy.attributes);
        return copy;
    }

    @Override
    public Datatype clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw Errors.unchecked(e);
        }
    }

    /** Returns its name, which is empty until one is set. */
    public String getName() throws MPIException {
        return Errors.compute(() -> live().name);
    }

    /** Names it. */
    public void setName(String name) throws MPIException {
        Errors.attempt(() -> live().name = Handle.truncateName(name));
    }

    /** Caches a value on it. */
    public void setAttr(int keyval, @Nullable Object value) throws MPIException {
        Errors.attempt(() -> live().attributes.set(keyval, value));
    }

    /** Returns a cached value, or null. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return Errors.compute(() -> live().attributes.get(keyval)).orElse(null);
    }

    /** Removes a cached value. */
    public void deleteAttr(int keyval) throws MPIException {
        Errors.attempt(() -> live().attributes.delete(keyval));
    }

    static dev.tutti.Datatype layout(@Nullable Datatype type) {
        dev.tutti.Datatype layout = type == null ? null : type.layout;
        if (layout == null) {
            throw new ErrorClassException(MPI.ERR_TYPE, "The datatype is null, or has been freed.");
        }
        return layout;
    }

    /** Returns the layout of a datatype that may be used in communication. */
    static dev.tutti.Datatype committed(@Nullable Datatype type) {
        dev.tutti.Datatype layout = layout(type);
        if (type == null || !type.committed) {
            throw new ErrorClassException(
                    MPI.ERR_TYPE, "The datatype " + layout + " is not committed. Call its commit() first.");
        }
        return layout;
    }

    static Datatype struct(int[] blockLengths, int[] displacements, Datatype[] types) {
        dev.tutti.Datatype[] layouts = Arrays.stream(types)
                .limit(blockLengths.length)
                .map(Datatype::layout)
                .toArray(dev.tutti.Datatype[]::new);
        dev.tutti.Datatype layout =
                dev.tutti.Datatype.struct(blockLengths, places(blockLengths, displacements), layouts);
        List<ElementSequence.Part> parts = IntStream.range(0, blockLengths.length)
                .mapToObj(i -> new ElementSequence.Part(blockLengths[i], types[i].elementSequence))
                .toList();
        return new Datatype(layout, BaseType.BYTE, ElementSequence.of(parts));
    }

    /** Returns a committed datatype with the same layout, which stays when the program frees this one. */
    Datatype retained() {
        if (predefined) {
            return this;
        }
        Datatype copy = new Datatype(layout(this), base, elementSequence);
        copy.markCommitted();
        return copy;
    }

    void markCommitted() {
        committed = true;
    }

    private static Datatype derive(Datatype oldType, UnaryOperator<dev.tutti.Datatype> constructor)
            throws MPIException {
        return Errors.compute(() -> {
            dev.tutti.Datatype old = layout(oldType);
            dev.tutti.Datatype layout = constructor.apply(old);
            long repeats = old.size() == 0 ? 0 : layout.size() / old.size();
            return new Datatype(layout, oldType.base, oldType.elementSequence.repeated(repeats));
        });
    }

    private static long[] places(int[] blockLengths, int[] displacements) {
        return Arrays.stream(MpiArguments.prefix(blockLengths.length, displacements, "displacements"))
                .asLongStream()
                .toArray();
    }

    private int inBaseElements(Function<dev.tutti.Datatype, Long> bytes) throws MPIException {
        return Status.narrow(Errors.compute(() -> bytes.apply(layout(this))) / base.bytes);
    }

    private Datatype live() {
        var _ = layout(this);
        return this;
    }
}
