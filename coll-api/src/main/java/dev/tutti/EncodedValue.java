package dev.tutti;

import static dev.tutti.codec.ValueWriter.MAX_ARRAY_LENGTH;
import static dev.tutti.codec.ValueWriter.PIECE_BYTES;
import static dev.tutti.datatype.CodecSignature.NONE;

import dev.tutti.ArrayCodec.Element;
import dev.tutti.codec.ValueWriter;
import dev.tutti.datatype.CodecSignature;
import java.io.IOException;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An encoded value, or an empty marker that a rank failed to encode or merge it. The value is one array of primitives, or
 * else bytes in pieces, as a {@link StreamingCodec} writes and reads them. In a collective this header is sent first:
 *
 * <pre>
 * | 20 bits: MAGIC | 4 bits: Element's ordinal, or FAILED | 40 bits: the number of elements, or the failed rank |
 * | 32 bits: the codec that refused it, if that is the failure | 32 bits: the codec that it was sent with       |
 * </pre>
 */
final class EncodedValue {
    static final int HEADER_LONGS = 2;

    private static final long MAGIC = 0xC0DEC;
    private static final int MAGIC_SHIFT = 44;
    private static final int KIND_SHIFT = 40;
    private static final int FAILED = 0xF;
    private static final int NO_RANK = -1;

    private final Element element;

    /** Null if the bytes are in {@link #pieces}. */
    private final @Nullable Object array;

    private final List<ByteBuffer> pieces;
    private final long length;
    private final int failedRank;
    // Both are a CodecSignature.
    private final int sentWith;
    private final int refusedWith;

    private EncodedValue(Element element, Object array, int failedRank, int sentWith, int refusedWith) {
        this.element = element;
        this.array = array;
        pieces = List.of();
        length = Array.getLength(array);
        this.failedRank = failedRank;
        this.sentWith = sentWith;
        this.refusedWith = refusedWith;
    }

    private EncodedValue(List<ByteBuffer> pieces, long length, int sentWith) {
        element = Element.BYTE;
        array = null;
        this.pieces = pieces;
        this.length = length;
        failedRank = NO_RANK;
        this.sentWith = sentWith;
        refusedWith = NONE;
    }

    /** Encodes a value; an array of primitives is not copied. */
    static <T> EncodedValue pack(Codec<T> codec, @Nullable T value) {
        if (value == null) {
            throw new BadArgumentException("value", "is null, which cannot be sent.");
        }
        if (codec instanceof ArrayCodec<T> arrays) {
            return new EncodedValue(arrays.element(), value, NO_RANK, BuiltInCodec.signatureOf(codec), NONE);
        }
        byte[] bytes;
        try {
            if (codec instanceof StreamingCodec<T> streaming) {
                ValueWriter out = new ValueWriter();
                streaming.write(value, out);
                return of(out, codec);
            }
            bytes = codec.encode(value);
        } catch (IOException | RuntimeException e) {
            throw cannotEncode(e);
        }
        if (bytes == null) {
            throw new TuttiException("The codec encoded a value as null.");
        }
        return new EncodedValue(Element.BYTE, bytes, NO_RANK, BuiltInCodec.signatureOf(codec), NONE);
    }

    /** Returns what a codec has written, without copying it. */
    static EncodedValue of(ValueWriter written, Codec<?> codec) {
        return new EncodedValue(written.pieces(), written.size(), BuiltInCodec.signatureOf(codec));
    }

    static TuttiException cannotEncode(Exception cause) {
        return new TuttiException("The codec could not encode a value: " + cause, cause);
    }

    /** Allocates for a message without a header. One of the wrong length is received as bytes, and refused later. */
    static EncodedValue allocateFor(Codec<?> codec, long bytes, int sentWith) {
        Element own = elementOf(codec);
        return bytes % own.size == 0 && bytes / own.size <= MAX_ARRAY_LENGTH
                ? allocate(codec, own, bytes / own.size, sentWith)
                : allocate(codec, Element.BYTE, bytes, sentWith);
    }

    static EncodedValue failedOn(int rank) {
        return failedOn(rank, NONE, NONE);
    }

    private static EncodedValue failedOn(int rank, int sentWith, int refusedWith) {
        return new EncodedValue(Element.BYTE, new byte[0], rank, sentWith, refusedWith);
    }

    /** Allocates what the header at an index announces, unless {@code reusable} is just such an array. */
    static EncodedValue allocateFor(Codec<?> codec, long[] headers, int index, int sender, @Nullable Object reusable) {
        long header = headers[HEADER_LONGS * index];
        long codecs = headers[HEADER_LONGS * index + 1];
        int sentWith = (int) codecs;
        int kind = (int) (header >>> KIND_SHIFT) & FAILED;
        long length = header & ((1L << KIND_SHIFT) - 1);
        Element[] elements = Element.values();
        if (header >>> MAGIC_SHIFT != MAGIC
                || (length > MAX_ARRAY_LENGTH && kind != Element.BYTE.ordinal())
                || (kind != FAILED && kind >= elements.length)) {
            throw new TuttiException("Rank " + sender + " sent no length where one was due. Every rank must make the"
                    + " same call: a call on values does not pair with one on buffers.");
        }
        if (kind == FAILED) {
            return failedOn((int) length, sentWith, (int) (codecs >>> 32));
        }
        Element element = elements[kind];
        return reusable != null
                        && reusable.getClass().getComponentType() == element.primitive
                        && Array.getLength(reusable) == length
                        && CodecSignature.fit(sentWith, element.signature)
                ? new EncodedValue(element, reusable, NO_RANK, sentWith, NONE)
                : allocate(codec, element, length, sentWith);
    }

    private static EncodedValue allocate(Codec<?> codec, Element element, long length, int sentWith) {
        if (element != Element.BYTE || (length <= MAX_ARRAY_LENGTH && !(codec instanceof StreamingCodec<?>))) {
            return new EncodedValue(element, element.allocate((int) length), NO_RANK, sentWith, NONE);
        }
        // Piece by piece, a length that cannot fit would first fill the heap under all other threads.
        if (length > PIECE_BYTES && length > Runtime.getRuntime().maxMemory()) {
            throw new TuttiException("A value of " + length + " B has come, which is more than this rank's heap holds."
                    + " Give it a larger heap (-Xmx).");
        }
        List<ByteBuffer> pieces = new ArrayList<>(1);
        for (long done = 0; done < length; done += PIECE_BYTES) {
            pieces.add(ByteBuffer.allocate((int) Math.min(PIECE_BYTES, length - done)));
        }
        return new EncodedValue(pieces, length, sentWith);
    }

    static long[] headers(EncodedValue... encodedValues) {
        long[] headers = new long[HEADER_LONGS * encodedValues.length];
        for (int i = 0; i < encodedValues.length; i++) {
            EncodedValue encoded = encodedValues[i];
            headers[HEADER_LONGS * i] = encoded.isFailure()
                    ? MAGIC << MAGIC_SHIFT | (long) FAILED << KIND_SHIFT | encoded.failedRank
                    : MAGIC << MAGIC_SHIFT | (long) encoded.element.ordinal() << KIND_SHIFT | encoded.length;
            headers[HEADER_LONGS * i + 1] = (long) encoded.refusedWith << 32 | Integer.toUnsignedLong(encoded.sentWith);
        }
        return headers;
    }

    /** Returns the marker that a rank could not merge this value. It names both codecs if they differ. */
    EncodedValue mergeFailure(int rank, Codec<?> codec) {
        int own = BuiltInCodec.signatureOf(codec);
        return CodecSignature.fit(sentWith, own) ? failedOn(rank) : failedOn(rank, sentWith, own);
    }

    boolean isFailure() {
        return failedRank != NO_RANK;
    }

    /** Returns the memory to send or to receive into. */
    Data data() {
        if (array != null) {
            return element.view(array);
        }
        Data[] parts = new Data[pieces.size()];
        for (int i = 0; i < parts.length; i++) {
            ByteBuffer piece = pieces.get(i);
            parts[i] = Data.of(piece.array(), piece.arrayOffset(), piece.limit());
        }
        return parts.length == 1 ? parts[0] : Blocks.of(parts).packed();
    }

    /** As {@link #data}, with the codec's signature in the datatype. It then travels beside a message's bytes. */
    Data markedData(Codec<?> codec) {
        Data data = data();
        return data.as(data.count(), data.type().withCodecSignature(BuiltInCodec.signatureOf(codec)));
    }

    /** Decodes the value. */
    <T> T unpack(Codec<T> codec, int sender) {
        if (isFailure() && refusedWith != NONE) {
            throw new TuttiException(
                    "A value for rank " + failedRank + " to merge" + CodecSignature.difference(sentWith, refusedWith));
        }
        if (isFailure()) {
            throw new TuttiException("Rank " + failedRank + " could not give its value: its arguments, its codec or its"
                    + " merge function failed. The cause is thrown on that rank.");
        }
        int own = BuiltInCodec.signatureOf(codec);
        if (!CodecSignature.fit(sentWith, own)) {
            throw new TuttiException("The value from rank " + sender + CodecSignature.difference(sentWith, own));
        }
        if (element != elementOf(codec)) {
            throw new TuttiException("Rank " + sender + " sent " + length + " " + element.primitive
                    + "s, but this rank expects " + elementOf(codec).primitive + "s. Use the same codec on both.");
        }
        if (array != null && codec instanceof ArrayCodec<T> arrays) {
            return arrays.type().cast(array);
        }
        try {
            if (array != null) {
                return codec.decode((byte[]) array);
            }
            return StreamingCodec.of(codec).decode(pieces);
        } catch (IOException | RuntimeException e) {
            throw new TuttiException("The codec could not decode the value from rank " + sender + ": " + e, e);
        }
    }

    /** Returns a copy that shares no memory with the program's value. */
    EncodedValue copy() {
        if (array == null) {
            return this;
        }
        EncodedValue copy =
                new EncodedValue(element, element.allocate((int) length), failedRank, sentWith, refusedWith);
        data().copyTo(copy.data());
        return copy;
    }

    private static Element elementOf(Codec<?> codec) {
        return codec instanceof ArrayCodec<?> arrays ? arrays.element() : Element.BYTE;
    }
}
