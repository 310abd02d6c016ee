package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** A view of one element of {@link MPI#DOUBLE_COMPLEX}. */
public final class DoubleComplex {
    private final DoubleBuffer buffer;
    private final int real;

    private DoubleComplex(DoubleBuffer buffer, int index) {
        this.buffer = buffer;
        real = 2 * index;
    }

    /** Views the first number. */
    public static DoubleComplex get(DoubleBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views the number with that index. */
    public static DoubleComplex get(DoubleBuffer buffer, int index) {
        return new DoubleComplex(buffer, index);
    }

    /** Views the first number. */
    public static DoubleComplex get(double[] array) {
        return get(array, 0);
    }

    /** Views the number with that index. */
    public static DoubleComplex get(double[] array, int index) {
        return new DoubleComplex(DoubleBuffer.wrap(array), index);
    }

    /** Views the first number. */
    public static DoubleComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** Views the number with that index. */
    public static DoubleComplex get(ByteBuffer buffer, int index) {
        return new DoubleComplex(MPI.slice(buffer, 0).asDoubleBuffer(), index);
    }

    /** Returns the real part. */
    public double getReal() {
        return buffer.get(real);
    }

    /** Returns the imaginary part. */
    public double getImag() {
        return buffer.get(real + 1);
    }

    /** Sets the real part. */
    public void putReal(double real) {
        buffer.put(this.real, real);
    }

    /** Sets the imaginary part. */
    public void putImag(double imag) {
        buffer.put(real + 1, imag);
    }

    /** Returns the memory from this number on, to send or receive it. */
    public DoubleBuffer getBuffer() {
        return MPI.slice(buffer, real);
    }
}
