package dev.tutti;

import static dev.tutti.datatype.CodecSignature.NONE;

import dev.tutti.ArrayCodec.Element;
import dev.tutti.datatype.CodecSignature;
import java.io.IOException;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * A value encoded as an array of primitives, or an empty marker that a rank failed to encode or merge it. In a
 * collective this header is sent first:
 *
 * <pre>
 * | 24 bits: MAGIC | 8 bits: Element's ordinal, or FAILED | 32 bits: the array's length, or the failed rank |
 * | 32 bits: the codec that refused it, if that is the failure | 32 bits: the codec that it was sent with    |
 * </pre>
 */
final class EncodedValue {
    static final int HEADER_LONGS = 2;

    private static final long MAGIC = 0x7C0DEC;
    private static final int FAILED = 0xFF;
    private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;
    private static final int NO_RANK = -1;

    private final Element element;
    private final Object array;
    private final int failedRank;
    // Both are a CodecSignature.
    private final int sentWith;
    private final int refusedWith;

    private EncodedValue(Element element, Object array, int failedRank, int sentWith, int refusedWith) {
        this.element = element;
        this.array = array;
        this.failedRank = failedRank;
        this.sentWith = sentWith;
        this.refusedWith = refusedWith;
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
            bytes = codec.encode(value);
        } catch (IOException | RuntimeException e) {
            throw new TuttiException("The codec could not encode a value: " + e, e);
        }
        if (bytes == null) {
            throw new TuttiException("The codec encoded a value as null.");
        }
        return new EncodedValue(Element.BYTE, bytes, NO_RANK, BuiltInCodec.signatureOf(codec), NONE);
    }

    /** Allocates for a message without a header. One of the wrong length is received as bytes, and refused later. */
    static EncodedValue allocateFor(Codec<?> codec, long bytes) {
        Element element = bytes % elementOf(codec).size == 0 ? elementOf(codec) : Element.BYTE;
        long length = bytes / element.size;
        // With no room, the receive drops the message and throws its size.
        return new EncodedValue(
                element, element.allocate(length <= MAX_ARRAY_LENGTH ? (int) length : 0), NO_RANK, NONE, NONE);
    }

    static EncodedValue failedOn(int rank) {
        return failedOn(rank, NONE, NONE);
    }

    private static EncodedValue failedOn(int rank, int sentWith, int refusedWith) {
        return new EncodedValue(Element.BYTE, new byte[0], rank, sentWith, refusedWith);
    }

    /** Allocates what the header at an index announces, unless {@code reusable} is just such an array. */
    static EncodedValue allocateFor(long[] headers, int index, int sender, @Nullable Object reusable) {
        long header = headers[HEADER_LONGS * index];
        long codecs = headers[HEADER_LONGS * index + 1];
        int sentWith = (int) codecs;
        int kind = (int) (header >>> 32) & 0xFF;
        int length = (int) header;
        Element[] elements = Element.values();
        if (header >>> 40 != MAGIC
                || length < 0
                || length > MAX_ARRAY_LENGTH
                || (kind != FAILED && kind >= elements.length)) {
            throw new TuttiException("Rank " + sender + " sent no length where one was due. Every rank must make the"
                    + " same call: a call on values does not pair with one on buffers.");
        }
        if (kind == FAILED) {
            return failedOn(length, sentWith, (int) (codecs >>> 32));
        }
        Element element = elements[kind];
        boolean fits = reusable != null
                && reusable.getClass().getComponentType() == element.primitive
                && Array.getLength(reusable) == length
                && CodecSignature.fit(sentWith, element.signature);
        return new EncodedValue(
                element, reusable != null && fits ? reusable : element.allocate(length), NO_RANK, sentWith, NONE);
    }

    static long[] headers(EncodedValue... encodedValues) {
        long[] headers = new long[HEADER_LONGS * encodedValues.length];
        for (int i = 0; i < encodedValues.length; i++) {
            EncodedValue encoded = encodedValues[i];
            headers[HEADER_LONGS * i] = encoded.isFailure()
                    ? MAGIC << 40 | (long) FAILED << 32 | encoded.failedRank
                    : MAGIC << 40 | (long) encoded.element.ordinal() << 32 | Array.getLength(encoded.array);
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
        return element.view(array);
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
            throw new TuttiException("Rank " + sender + " sent " + Array.getLength(array) + " " + element.primitive
                    + "s, but this rank expects " + elementOf(codec).primitive + "s. Use the same codec on both.");
        }
        if (codec instanceof ArrayCodec<T> arrays) {
            return arrays.type().cast(array);
        }
        try {
            return codec.decode((byte[]) array);
        } catch (IOException | RuntimeException e) {
            throw new TuttiException("The codec could not decode the value from rank " + sender + ": " + e, e);
        }
    }

    /** Returns a copy that shares no memory with this one. */
    EncodedValue copy() {
        EncodedValue copy =
                new EncodedValue(element, element.allocate(Array.getLength(array)), failedRank, sentWith, refusedWith);
        data().copyTo(copy.data());
        return copy;
    }

    private static Element elementOf(Codec<?> codec) {
        return codec instanceof ArrayCodec<?> arrays ? arrays.element() : Element.BYTE;
    }
}
