package mpi;

import dev.tutti.Data;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The four arguments that describe a buffer. They are checked on use, as a rank may pass anything for the root's. */
record Slice(@Nullable Object array, int offset, int count, Datatype type) {
    /** Returns the number of array elements in it. */
    int elements() {
        if (count < 0) {
            throw new MPIException("The count " + count + " is negative.");
        }
        return Datatype.narrow((long) count * type.size);
    }

    Data data() {
        if (array instanceof mpjbuf.Buffer packed && type.base == ElementType.PACKED) {
            return Data.of(packed.getDynamicBuffer());
        }
        return type.view(array, offset, count);
    }

    /** Returns its data, copied if the call receives into the same array. */
    Data unaliasedData(Slice received) {
        return (array == received.array ? snapshot() : this).data();
    }

    /** Returns what its primitives are now, without gaps. The data of a packed buffer is a copy anyway. */
    Slice snapshot() {
        if (array == null || array instanceof mpjbuf.Buffer) {
            return this;
        }
        Data data = data();
        Slice copy = new Slice(type.base.allocate(elements()), 0, elements(), Datatype.of(type.base));
        data.copyTo(copy.data());
        return copy;
    }

    /** Returns it on a copy of its array, if the call receives into the same one. */
    Slice unaliased(Slice received) {
        if (array == null || array != received.array || !array.getClass().isArray()) {
            return this;
        }
        int length = Array.getLength(array);
        Object copy = Array.newInstance(array.getClass().getComponentType(), length);
        System.arraycopy(array, 0, copy, 0, length);
        return new Slice(copy, offset, count, type);
    }

    /** Returns it cut off at the end of its array: programs often give a receive a count that is too large. */
    Slice clipped() {
        if (!type.dense || type.size == 0 || array == null || !array.getClass().isArray()) {
            return this;
        }
        int room = (Array.getLength(array) - offset) / type.size;
        return room >= 0 && room < count ? first(room) : this;
    }

    Slice first(int items) {
        return new Slice(array, offset, items, type);
    }

    /** Returns it as the first of so many blocks in a row. */
    Slice times(int blocks) {
        return first(Datatype.narrow((long) count * blocks));
    }

    /** Returns items at a displacement from it, which counts items too. */
    Slice block(long displacement, int items) {
        return new Slice(array, items == 0 ? 0 : Datatype.narrow(offset + displacement * type.Extent()), items, type);
    }

    /** Returns so many blocks like it, in a row. */
    List<Slice> blocks(int ranks) {
        return IntStream.range(0, ranks)
                .mapToObj(rank -> block((long) rank * count, count))
                .toList();
    }

    List<Slice> blocks(int ranks, int @Nullable [] counts, int @Nullable [] displacements) {
        if (counts == null || displacements == null || counts.length < ranks || displacements.length < ranks) {
            throw new MPIException("Each of the " + ranks + " ranks needs a count and a displacement.");
        }
        return IntStream.range(0, ranks)
                .mapToObj(rank -> block(displacements[rank], counts[rank]))
                .toList();
    }

    /** Returns the objects in it, in order. */
    Object[] objects() {
        return Arrays.stream(indexes()).mapToObj(index -> references()[index]).toArray();
    }

    /** Puts objects in its first places. */
    void store(Object[] objects) {
        checkDisjoint(List.of(this));
        int[] indexes = indexes();
        if (objects.length > indexes.length) {
            throw new MPIException(
                    objects.length + " objects came, but the buffer has room for " + indexes.length + ".");
        }
        for (int i = 0; i < objects.length; i++) {
            try {
                references()[indexes[i]] = objects[i];
            } catch (ArrayStoreException e) {
                throw new MPIException(
                        "A " + objects[i].getClass().getTypeName() + " came, which a "
                                + references().getClass().getTypeName() + " cannot hold.",
                        e);
            }
        }
    }

    /** Throws if blocks of one array of objects, which are to receive, name an element twice. */
    static void checkDisjoint(List<Slice> blocks) {
        if (blocks.size() == 1 && blocks.getFirst().type.dense) {
            return;
        }
        BitSet taken = new BitSet();
        for (Slice block : blocks) {
            for (int index : block.indexes()) {
                if (taken.get(index)) {
                    throw new MPIException("The buffer overlaps itself at element " + index + ", and cannot receive."
                            + " Give each object a place of its own.");
                }
                taken.set(index);
            }
        }
    }

    /** Returns where its objects lie in the array. */
    int[] indexes() {
        int elements = elements();
        if (elements == 0) {
            return new int[0];
        }
        int length = references().length;
        if (!type.dense) {
            int[] picked = new int[elements];
            Data.of(IntStream.range(0, length).toArray(), offset, 0)
                    .as(count, type.layout)
                    .copyTo(Data.of(picked));
            return picked;
        }
        if (offset < 0 || elements > length - offset) {
            throw new MPIException(elements + " objects from offset " + offset + " do not lie within the " + length
                    + " that there are.");
        }
        return IntStream.range(offset, offset + elements).toArray();
    }

    Object[] references() {
        if (array instanceof Object[] references) {
            return references;
        }
        throw ElementType.OBJECT.wrongArray(array);
    }
}
