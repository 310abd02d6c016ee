package dev.tutti;

import dev.tutti.jit.NotInlined;
import dev.tutti.memory.TypedViews;
import dev.tutti.reduction.Kernel;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A segment through which packed bytes pass again and again, such as a transport's ring or a coll module's slots.
 *
 * <p>It does what {@link Data#pack}, {@link Data#unpack} and {@link Op#apply} do with the segment. But it reaches arrays
 * through NIO buffers, which cost a cold JVM a fraction of what a segment's accessors do.
 */
public final class PackedBuffer {
    private final MemorySegment segment;

    /** Null if the segment is too long for a buffer. */
    private final @Nullable TypedViews views;

    private PackedBuffer(MemorySegment segment) {
        this.segment = segment;
        boolean fits = segment.isNative() && segment.byteSize() < Integer.MAX_VALUE - 8;
        views = fits ? new TypedViews(segment.asByteBuffer()) : null;
    }

    /** Returns a buffer over a segment. Making one allocates, so keep it. */
    public static PackedBuffer of(MemorySegment segment) {
        return new PackedBuffer(segment);
    }

    /** Returns the segment. */
    public MemorySegment segment() {
        return segment;
    }

    /** Copies {@code length} packed bytes of the source, from {@code offset}, to {@code at} in this buffer. */
    @NotInlined
    public void put(long at, Data source, long offset, int length) {
        source.checkRange(offset, length);
        if (length == 0) {
            return;
        }
        if (views == null
                || !fitsViews(at, source)
                || !source.memory.read(source.base, source.start + offset, views, (int) at, length)) {
            source.pack(offset, segment, at, length);
        }
    }

    /** Sets {@code length} packed bytes of the target, from {@code offset}, to those from {@code at} in this buffer. */
    @NotInlined
    public void get(long at, Data target, long offset, int length) {
        target.checkWritable(offset, length);
        if (length == 0) {
            return;
        }
        if (views == null
                || !fitsViews(at, target)
                || !target.memory.write(target.base, target.start + offset, views, (int) at, length)) {
            target.unpack(offset, segment, at, length);
        }
    }

    /**
     * Combines the bytes from {@code at} in this buffer with {@code own}, into the target, as {@link Op#apply} does.
     *
     * @param onLeft whether the result is {@code this op own} rather than {@code own op this}
     */
    @NotInlined
    public void reduce(
            long at,
            Op op,
            Datatype type,
            boolean onLeft,
            Data own,
            long ownOffset,
            Data target,
            long targetOffset,
            int length) {
        own.checkRange(ownOffset, length);
        target.checkWritable(targetOffset, length);
        if (length == 0) {
            return;
        }
        Kernel kernel = op.kernel(type, onLeft, length);
        if (kernel == null
                || views == null
                || !fitsViews(at, own)
                || !target.contiguous
                || !kernel.combine(
                        views,
                        (int) at,
                        own.base,
                        own.start + ownOffset,
                        target.base,
                        target.start + targetOffset,
                        length)) {
            op.apply(type, segment, at, onLeft, own, ownOffset, target, targetOffset, length);
        }
    }

    private static boolean fitsViews(long at, Data data) {
        return at == (int) at && data.contiguous;
    }
}
