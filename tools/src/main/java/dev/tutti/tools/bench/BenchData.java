package dev.tutti.tools.bench;

/**
 * The data that collectives are timed on.
 *
 * @param tolerance how far an element of a result may be off, as a fraction of the right value
 */
public record BenchData(JavaPrimitive type, BufferKind memory, double tolerance) {
    static final BenchData DOUBLE_ARRAYS = new BenchData(JavaPrimitive.DOUBLE, BufferKind.HEAP, 0);
}
