package dev.tutti.codec;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Writes and reads the values of one declared type. The bytes say where they end, and never name a class. */
interface TypeFormat {
    void write(Object value, ValueWriter out) throws IOException;

    Object read(ValueReader in) throws IOException;

    /** Writes a component or an element: a byte that says whether it is there, and then its value. */
    default void writeOrNull(@Nullable Object value, ValueWriter out) throws IOException {
        out.writeBoolean(value != null);
        if (value != null) {
            write(value, out);
        }
    }

    default @Nullable Object readOrNull(ValueReader in) throws IOException {
        return in.readBoolean() ? read(in) : null;
    }
}
