package mpi;

import dev.tutti.Data;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What the array behind a datatype holds. */
enum ElementType {
    /** For the markers LB and UB, which can be combined with any element type. */
    NONE(-1, dev.tutti.Datatype.BYTE, byte.class),
    BYTE(1, dev.tutti.Datatype.BYTE, byte.class),
    CHAR(2, dev.tutti.Datatype.CHAR, char.class),
    SHORT(3, dev.tutti.Datatype.SHORT, short.class),
    BOOLEAN(4, dev.tutti.Datatype.BOOLEAN, boolean.class),
    INT(5, dev.tutti.Datatype.INT, int.class),
    LONG(6, dev.tutti.Datatype.LONG, long.class),
    FLOAT(7, dev.tutti.Datatype.FLOAT, float.class),
    DOUBLE(8, dev.tutti.Datatype.DOUBLE, double.class),
    PACKED(9, dev.tutti.Datatype.BYTE, byte.class),
    /** Laid out as ints, so that a datatype can pick from an array of indexes. */
    OBJECT(12, dev.tutti.Datatype.INT, Object.class);

    final int code;

    @SuppressWarnings("ImmutableEnumChecker") // It is immutable, without saying so by annotation.
    final dev.tutti.Datatype primitive;

    final int bytes;
    private final Class<?> component;

    ElementType(int code, dev.tutti.Datatype primitive, Class<?> component) {
        this.code = code;
        this.primitive = primitive;
        this.component = component;
        bytes = (int) primitive.size();
    }

    /** Returns what a message with Tutti's set of primitives holds. */
    static ElementType of(int primitives) {
        if (primitives == ObjectMessages.UNIT.primitives()) {
            return OBJECT;
        }
        return Arrays.stream(values())
                .filter(base -> base != NONE && base.primitive.primitives() == primitives)
                .findFirst()
                .orElse(BYTE);
    }

    Object allocate(int length) {
        return Array.newInstance(component, length);
    }

    /** Returns a run of an array of primitives. */
    Data view(@Nullable Object array, int offset, int length) {
        if (this == DOUBLE && array instanceof double[] doubles) {
            return Data.of(doubles, offset, length);
        } else if (this == INT && array instanceof int[] ints) {
            return Data.of(ints, offset, length);
        } else if (this == LONG && array instanceof long[] longs) {
            return Data.of(longs, offset, length);
        } else if (this == FLOAT && array instanceof float[] floats) {
            return Data.of(floats, offset, length);
        }
        return rarerView(array, offset, length);
    }

    private Data rarerView(@Nullable Object array, int offset, int length) {
        if (component == byte.class && array instanceof byte[] plain) {
            return Data.of(plain, offset, length);
        } else if (this == CHAR && array instanceof char[] chars) {
            return Data.of(chars, offset, length);
        } else if (this == SHORT && array instanceof short[] shorts) {
            return Data.of(shorts, offset, length);
        } else if (this == BOOLEAN && array instanceof boolean[] booleans) {
            return Data.of(booleans, offset, length);
        }
        throw wrongArray(array);
    }

    MPIException wrongArray(@Nullable Object array) {
        String found = array == null ? "null" : "of class " + array.getClass().getSimpleName();
        String fix = this != OBJECT && array instanceof Object[] ? " Objects and rows go as MPI.OBJECT." : "";
        return new MPIException(
                "The buffer is " + found + ", but MPI." + this + " needs " + component.getSimpleName() + "[]." + fix);
    }
}
