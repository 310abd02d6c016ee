package dev.tutti;

import java.nio.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Flattens nested arrays and lists into one {@link Data} of their rows. */
final class Tensors {
    /** More than any array's dimensions. A list that holds itself reaches it. */
    private static final int DEEPEST = 256;

    private final List<Data> rows = new ArrayList<>();

    /** The indices that lead to the current tensor, for messages. */
    private int[] path = new int[4];

    private @Nullable Datatype element;

    private Tensors() {}

    static Data join(@Nullable Object[] tensors, Datatype ifNone) {
        Tensors all = new Tensors();
        all.addAll(tensors, 0);
        Datatype type = all.element != null ? all.element : ifNone;
        return DataViews.join(all.rows.toArray(new Data[0]), type, type.primitives);
    }

    private void addAll(@Nullable Object[] tensors, int depth) {
        if (depth == DEEPEST) {
            throw new BadArgumentException("tensors", "are nested more than " + DEEPEST + " deep, or hold themselves");
        }
        if (depth == path.length) {
            path = Arrays.copyOf(path, 2 * depth);
        }
        for (int i = 0; i < tensors.length; i++) {
            path[depth] = i;
            Object tensor = tensors[i];
            if (tensor instanceof Object[] nested) {
                addAll(nested, depth + 1);
            } else if (tensor instanceof float[] floats) {
                add(Data.of(floats), depth);
            } else if (tensor instanceof List<?> nested) {
                addAll(nested.toArray(), depth + 1);
            } else {
                add(view(tensor, depth), depth);
            }
        }
    }

    private void add(Data row, int depth) {
        Datatype type = row.type();
        if (type.basic == null) {
            throw refusal(depth, "holds " + type + ", which is made of several predefined types");
        }
        if (element == null || (rows.isEmpty() && row.bytes() > 0)) {
            element = type.basicTypeOrByte();
        }
        if (row.bytes() > 0) {
            if (type.basic != element.basic) {
                throw refusal(
                        depth,
                        "holds " + type.basicTypeOrByte() + ", but those before it hold " + element
                                + ". Make one view for each type");
            }
            rows.add(row);
        }
    }

    // Not a pattern switch, whose first use costs milliseconds of start-up.
    @SuppressWarnings("IfChainToSwitch")
    private Data view(@Nullable Object tensor, int depth) {
        if (tensor instanceof Data data) {
            return data;
        } else if (tensor instanceof double[] doubles) {
            return Data.of(doubles);
        } else if (tensor instanceof short[] shorts) {
            return Data.of(shorts);
        } else if (tensor instanceof int[] ints) {
            return Data.of(ints);
        } else if (tensor instanceof long[] longs) {
            return Data.of(longs);
        } else if (tensor instanceof byte[] bytes) {
            return Data.of(bytes);
        } else if (tensor instanceof char[] chars) {
            return Data.of(chars);
        } else if (tensor instanceof boolean[] booleans) {
            return Data.of(booleans);
        } else if (tensor instanceof Buffer buffer) {
            return Data.of(buffer);
        }
        throw refusal(
                depth,
                "is " + (tensor == null ? "null" : "a " + tensor.getClass().getSimpleName())
                        + ". Give arrays of primitives, buffers or Data");
    }

    private BadArgumentException refusal(int depth, String problem) {
        StringBuilder place = new StringBuilder("tensor ");
        for (int level = 0; level <= depth; level++) {
            place.append('[').append(path[level]).append(']');
        }
        return new BadArgumentException("tensors", place + " " + problem);
    }
}
