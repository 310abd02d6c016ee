package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** A view of one element of {@link MPI#FLOAT_COMPLEX}. */
public final class FloatComplex {
    private final FloatBuffer buffer;
    private final int real;

    private FloatComplex(FloatBuffer buffer, int index) {
        this.buffer = buffer;
        real = 2 * index;
    }

    /** Views the first number. */
    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views the number with that index. */
    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(buffer, index);
    }

    /** Views the first number. */
    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    /** Views the number with that index. */
    public static FloatComplex get(float[] array, int index) {
        return new FloatComplex(FloatBuffer.wrap(array), index);
    }

    /** Views the first number. */
    public static FloatComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views the number with that index. */
    public static FloatComplex get(ByteBuffer buffer, int index) {
        return new FloatComplex(MPI.slice(buffer, 0).asFloatBuffer(), index);
    }

    /** Returns the real part. */
    public float getReal() {
        return buffer.get(real);
    }

    /** Returns the imaginary part. */
    public float getImag() {
        return buffer.get(real + 1);
    }

    /** Sets the real part. */
    public void putReal(float real) {
        buffer.put(this.real, real);
    }

    /** Sets the imaginary part. */
    public void putImag(float imag) {
        buffer.put(real + 1, imag);
    }

    /** Returns the memory from this number on, to send or receive it. */
    public FloatBuffer getBuffer() {
        return MPI.slice(buffer, real);
    }
}
