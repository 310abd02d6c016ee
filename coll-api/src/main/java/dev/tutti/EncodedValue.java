package dev.tutti;

import static dev.tutti.datatype.CodecSignature.NONE;

import dev.tutti.ArrayCodec.Element;
import dev.tutti.datatype.CodecSignature;
import java.io.IOException;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * A value on its way, as an array of primitives; or, empty, the news that a rank could not make it. In a collective a
 * header goes ahead of it:
 *
 * <pre>
 * | 24 bits: MARK | 8 bits: Element's ordinal, or LOST | 32 bits: the array's length, or the rank that lost it |
 * | 32 bits: the codec that refused it, if that is how it was lost | 32 bits: the codec that it was sent with  |
 * </pre>
 */
final class EncodedValue {
    static final int HEADER_LONGS = 2;

    private static final long MARK = 0x7C0DEC;
    private static final int LOST = 0xFF;
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;
    private static final int NOBODY = -1;

    private final Element element;
    private final Object array;
    private final int lostBy;
    // Both are a CodecSignature.
    private final int sentWith;
    private final int refusedWith;

    private EncodedValue(Element element, Object array, int lostBy, int sentWith, int refusedWith) {
        this.element = element;
        this.array = array;
        this.lostBy = lostBy;
        this.sentWith = sentWith;
        this.refusedWith = refusedWith;
    }

    /** Encodes a value; an array of primitives is not copied. */
    static <T> EncodedValue pack(Codec<T> codec, @Nullable T value) {
        if (value == null) {
            throw new BadArgumentException("value", "is null, which cannot be sent.");
        }
        if (codec instanceof ArrayCodec<T> arrays) {
            return new EncodedValue(arrays.element(), value, NOBODY, BuiltInCodec.signatureOf(codec), NONE);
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
        return new EncodedValue(Element.BYTE, bytes, NOBODY, BuiltInCodec.signatureOf(codec), NONE);
    }

    /** Returns room for a message that has no header. One that does not fit is to be used up all the same. */
    static EncodedValue roomFor(Codec<?> codec, long bytes) {
        Element element = bytes % elementOf(codec).size == 0 ? elementOf(codec) : Element.BYTE;
        long length = bytes / element.size;
        // With no room, the receive drops the message and throws its size.
        return new EncodedValue(element, element.allocate(length <= LONGEST_ARRAY ? (int) length : 0), NOBODY, NONE, NONE);
    }

    static EncodedValue lostBy(int rank) {
        return lostBy(rank, NONE, NONE);
    }

    private static EncodedValue lostBy(int rank, int sentWith, int refusedWith) {
        return new EncodedValue(Element.BYTE, new byte[0], rank, sentWith, refusedWith);
    }

    /** Returns room for what the header at an index announces: the spare, if that is just such an array. */
    static EncodedValue roomFor(long[] headers, int index, int sender, @Nullable Object spare) {
        long header = headers[HEADER_LONGS * index];
        long codecs = headers[HEADER_LONGS * index + 1];
        int sentWith = (int) codecs;
        int kind = (int) (header >>> 32) & 0xFF;
        int length = (int) header;
        Element[] elements = Element.values();
        if (header >>> 40 != MARK
                || length < 0
                || length > LONGEST_ARRAY
                || (kind != LOST && kind >= elements.length)) {
            throw new TuttiException("Rank " + sender + " sent no length where one was due. Every rank must make the"
                    + " same call: a call on values does not pair with one on buffers.");
        }
        if (kind == LOST) {
            return lostBy(length, sentWith, (int) (codecs >>> 32));
        }
        Element element = elements[kind];
        boolean fits = spare != null
                && spare.getClass().getComponentType() == element.primitive
                && Array.getLength(spare) == length
                && CodecSignature.fit(sentWith, element.signature);
        return new EncodedValue(element, spare != null && fits ? spare : element.allocate(length), NOBODY, sentWith, NONE);
    }

    static long[] headers(EncodedValue... parcels) {
        long[] headers = new long[HEADER_LONGS * parcels.length];
        for (int i = 0; i < parcels.length; i++) {
            EncodedValue parcel = parcels[i];
            headers[HEADER_LONGS * i] = parcel.isLost()
                    ? MARK << 40 | (long) LOST << 32 | parcel.lostBy
                    : MARK << 40 | (long) parcel.element.ordinal() << 32 | Array.getLength(parcel.array);
            headers[HEADER_LONGS * i + 1] = (long) parcel.refusedWith << 32 | Integer.toUnsignedLong(parcel.sentWith);
        }
        return headers;
    }

    /** Returns the news that a rank could not merge this parcel, which names both codecs if they are why. */
    EncodedValue lostInMerge(int rank, Codec<?> codec) {
        int own = BuiltInCodec.signatureOf(codec);
        return CodecSignature.fit(sentWith, own) ? lostBy(rank) : lostBy(rank, sentWith, own);
    }

    boolean isLost() {
        return lostBy != NOBODY;
    }

    /** Returns the memory to send or to receive into. */
    Data data() {
        return element.view(array);
    }

    /** Decodes the value. */
    <T> T unpack(Codec<T> codec, int sender) {
        if (isLost() && refusedWith != NONE) {
            throw new TuttiException(
                    "A value for rank " + lostBy + " to merge" + CodecSignature.difference(sentWith, refusedWith));
        }
        if (isLost()) {
            throw new TuttiException("Rank " + lostBy + " could not give its value: its arguments, its codec or its"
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

    /** Returns a parcel whose value shares no memory with this one's. */
    EncodedValue copy() {
        EncodedValue copy = new EncodedValue(element, element.allocate(Array.getLength(array)), lostBy, sentWith, refusedWith);
        data().copyTo(copy.data());
        return copy;
    }

    private static Element elementOf(Codec<?> codec) {
        return codec instanceof ArrayCodec<?> arrays ? arrays.element() : Element.BYTE;
    }
}
