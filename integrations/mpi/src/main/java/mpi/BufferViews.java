package mpi;

import dev.tutti.Blocks;
import dev.tutti.Data;
import dev.tutti.jit.NotInlined;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Turns the API's buffers, counts and datatypes into views. */
final class BufferViews {
    private BufferViews() {}

    /** Returns the first elements of a buffer, which may be null if there are none. */
    @NotInlined
    static Data view(@Nullable Object buffer, long count, @Nullable Datatype type) {
        dev.tutti.Datatype layout = Datatype.committed(type);
        if (count == 0 || layout.size() == 0) {
            return Data.empty().as(count, layout);
        }
        return elements(buffer, whole(buffer), count, layout);
    }

    /** Returns the view to receive into, cut off at the buffer's end: programs often give a count that is too large. */
    @NotInlined
    static Data receiveView(@Nullable Object buffer, int count, @Nullable Datatype type) {
        dev.tutti.Datatype layout = Datatype.committed(type);
        if (count <= 0 || layout.extent() <= 0) {
            return view(buffer, count, type);
        }
        Data whole = whole(buffer);
        long afterFirst = whole.bytes() - layout.trueLowerBound() - layout.trueExtent();
        return elements(buffer, whole, Math.clamp(Math.floorDiv(afterFirst, layout.extent()) + 1, 0, count), layout);
    }

    /** Returns a block for each of so many peers, with displacements in extents. */
    static Blocks blocks(
            @Nullable Object buffer,
            int peers,
            int @Nullable [] counts,
            int @Nullable [] displacements,
            @Nullable Datatype type) {
        int[] lengths = MpiArguments.prefix(peers, counts, "The array of counts");
        int[] places = MpiArguments.prefix(peers, displacements, "The array of displacements");
        long end = 0;
        for (int i = 0; i < peers; i++) {
            if (places[i] < 0 && lengths[i] > 0) {
                return blocksAround(buffer, lengths, places, Datatype.committed(type));
            }
            end = lengths[i] <= 0 ? end : Math.max(end, (long) places[i] + lengths[i]);
        }
        return Blocks.of(view(buffer, end, type), lengths, places);
    }

    /** Returns a block for each of so many peers, back to back. */
    static Blocks blocks(@Nullable Object buffer, int peers, int[] counts, Datatype type) {
        int[] lengths = MpiArguments.prefix(peers, counts, "The array of counts");
        long total = 0;
        for (int length : lengths) {
            total += length;
        }
        return Blocks.of(view(buffer, total, type), lengths);
    }

    /** Returns a block of its own type for each of so many peers, with displacements in bytes. */
    static Blocks blocks(Object buffer, int peers, int[] counts, int[] displacements, Datatype[] types) {
        int[] lengths = MpiArguments.prefix(peers, counts, "The array of counts");
        int[] places = MpiArguments.prefix(peers, displacements, "The array of displacements");
        Datatype[] kinds = Arrays.copyOf(MpiArguments.notNull(types, MPI.ERR_ARG, "The array of datatypes"), peers);
        Data[] blocks = new Data[peers];
        Arrays.setAll(
                blocks,
                i -> lengths[i] == 0 ? Data.empty() : at(buffer, places[i], lengths[i], Datatype.committed(kinds[i])));
        return Blocks.of(blocks);
    }

    /**
     * Returns what to send: a copy, if the program receives into the same memory. MPI forbids that, but Open MPI copies
     * arrays on the way, and so programs do it.
     */
    static Data unaliased(Data send, Data receive, boolean sameBuffer) {
        return sameBuffer || send.overlaps(receive) ? copy(send) : send;
    }

    static Blocks unaliased(Blocks send, Data receive, boolean sameBuffer) {
        if (!sameBuffer && !send.packed().overlaps(receive)) {
            return send;
        }
        Data[] copies = new Data[send.size()];
        Arrays.setAll(copies, i -> copy(send.block(i)));
        return Blocks.of(copies);
    }

    /** Returns all of a buffer, from index 0, as its own primitives. */
    @SuppressWarnings("IfChainToSwitch") // A switch on patterns links at its first use, which slows every start.
    @NotInlined
    static Data whole(@Nullable Object buffer) {
        if (buffer instanceof Buffer nio) {
            return Data.of(rewound(nio));
        } else if (buffer instanceof double[] doubles) {
            return Data.of(doubles);
        } else if (buffer instanceof int[] ints) {
            return Data.of(ints);
        } else if (buffer instanceof byte[] bytes) {
            return Data.of(bytes);
        } else if (buffer instanceof long[] longs) {
            return Data.of(longs);
        } else if (buffer instanceof float[] floats) {
            return Data.of(floats);
        } else if (buffer instanceof char[] chars) {
            return Data.of(chars);
        } else if (buffer instanceof short[] shorts) {
            return Data.of(shorts);
        } else if (buffer instanceof boolean[] booleans) {
            return Data.of(booleans);
        }
        throw new ErrorClassException(
                MPI.ERR_BUFFER,
                "The buffer is "
                        + (buffer == null ? "null" : "a " + buffer.getClass().getSimpleName())
                        + ", but must be a one-dimensional array of primitives or a NIO buffer.");
    }

    /** Returns all of a buffer as plain bytes, which take any datatype, as memory in C does. */
    static Data bytes(@Nullable Object buffer) {
        return switch (buffer) {
            case Buffer nio -> Data.of(segment(nio));
            case double[] doubles -> Data.of(MemorySegment.ofArray(doubles));
            case float[] floats -> Data.of(MemorySegment.ofArray(floats));
            case long[] longs -> Data.of(MemorySegment.ofArray(longs));
            case int[] ints -> Data.of(MemorySegment.ofArray(ints));
            case short[] shorts -> Data.of(MemorySegment.ofArray(shorts));
            case char[] chars -> Data.of(MemorySegment.ofArray(chars));
            case null, default -> whole(buffer);
        };
    }

    /** Returns all of a buffer's memory. */
    static MemorySegment segment(Buffer buffer) {
        return MemorySegment.ofBuffer(rewound(buffer));
    }

    /** Returns the first elements of a buffer, given the view of all of it. */
    @NotInlined
    private static Data elements(@Nullable Object buffer, Data whole, long count, dev.tutti.Datatype layout) {
        if (whole.type() == layout && count > 0 && count <= whole.count()) {
            return count == whole.count() ? whole : whole.slice(0, count);
        }
        if (buffer instanceof Buffer && layout.origin(count) > 0) {
            return at(buffer, 0, count, layout);
        }
        return (accepts(whole, layout) ? whole : bytes(buffer)).as(count, layout);
    }

    /** Returns blocks of which some lie below the buffer's start. */
    private static Blocks blocksAround(
            @Nullable Object buffer, int[] lengths, int[] places, dev.tutti.Datatype layout) {
        Data[] blocks = new Data[lengths.length];
        Arrays.setAll(
                blocks,
                i -> lengths[i] == 0 ? Data.empty() : at(buffer, places[i] * layout.extent(), lengths[i], layout));
        return Blocks.of(blocks);
    }

    /** Returns elements whose origin lies so many bytes from the buffer's start. */
    private static Data at(@Nullable Object buffer, long displacement, long count, dev.tutti.Datatype layout) {
        Data whole = whole(buffer);
        if (displacement < layout.origin(count)) {
            return below(buffer, displacement, count, layout);
        }
        Data memory = accepts(whole, layout) && displacement % whole.type().size() == 0 ? whole : bytes(buffer);
        return memory.slice(displacement / memory.type().size(), 0).as(count, layout);
    }

    /** Returns elements that reach below the start of a slice, into the memory that it was cut from. */
    private static Data below(@Nullable Object buffer, long displacement, long count, dev.tutti.Datatype layout) {
        Data origin = buffer instanceof Buffer slice ? Allocations.origin(slice, displacement) : null;
        if (origin == null) {
            throw new ErrorClassException(
                    MPI.ERR_COUNT,
                    count + " x " + layout + " from byte " + displacement
                            + " reaches below the buffer."
                            + " Only a slice may, within its array or its buffer from MPI.newIntBuffer and the like.");
        }
        return origin.as(count, layout);
    }

    private static boolean accepts(Data memory, dev.tutti.Datatype layout) {
        int held = memory.type().primitives();
        return held == 0 || held == layout.primitives();
    }

    private static Buffer rewound(Buffer buffer) {
        return buffer.remaining() == buffer.capacity()
                ? buffer
                : buffer.duplicate().clear();
    }

    static Data copy(Data data) {
        dev.tutti.Datatype type = data.type();
        long origin = type.origin(data.count());
        long bytes = origin + Math.max(0, type.trueLowerBound()) + type.span(data.count());
        Data copy = bytes(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))])
                .slice(origin, 0)
                .as(data.count(), type);
        data.copyTo(copy);
        return copy;
    }
}
