package dev.tutti.memory;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** The same bytes as a buffer of each primitive, in native order. */
public final class TypedViews {
    public final ByteBuffer bytes;
    public final CharBuffer chars;
    public final ShortBuffer shorts;
    public final IntBuffer ints;
    public final LongBuffer longs;
    public final FloatBuffer floats;
    public final DoubleBuffer doubles;

    public TypedViews(ByteBuffer memory) {
        bytes = memory.order(ByteOrder.nativeOrder());
        chars = bytes.asCharBuffer();
        shorts = bytes.asShortBuffer();
        ints = bytes.asIntBuffer();
        longs = bytes.asLongBuffer();
        floats = bytes.asFloatBuffer();
        doubles = bytes.asDoubleBuffer();
    }
}
