package dev.tutti.value;

import dev.tutti.BadArgumentException;
import dev.tutti.Codec;
import dev.tutti.Data;
import dev.tutti.Message;
import dev.tutti.TuttiException;
import dev.tutti.value.ArrayCodec.Element;
import java.io.IOException;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * A value on its way, as an array of primitives; or, empty, the news that a rank could not make it. In a collective a
 * header goes ahead of it:
 *
 * <pre>
 * | 24 bits: MARK | 8 bits: Element's ordinal, or LOST | 32 bits: the array's length, or the rank that lost it |
 * </pre>
 */
public final class Parcel {
    private static final long MARK = 0x7C0DEC;
    private static final int LOST = 0xFF;
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;
    private static final int NOBODY = -1;

    private final Element element;
    private final Object array;
    private final int lostBy;

    private Parcel(Element element, Object array, int lostBy) {
        this.element = element;
        this.array = array;
        this.lostBy = lostBy;
    }

    /** Encodes a value; an array of primitives is not copied. */
    public static <T> Parcel pack(Codec<T> codec, @Nullable T value) {
        if (value == null) {
            throw new BadArgumentException("value", "is null, which cannot be sent.");
        }
        if (codec instanceof ArrayCodec<T> arrays) {
            return new Parcel(arrays.element(), value, NOBODY);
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
        return new Parcel(Element.BYTE, bytes, NOBODY);
    }

    /** Receives a message that has no header. One that does not fit is used up all the same. */
    public static Parcel receive(Codec<?> codec, Message message) {
        long bytes = message.status().bytes();
        Element element = bytes % elementOf(codec).size == 0 ? elementOf(codec) : Element.BYTE;
        long length = bytes / element.size;
        // With no room, the receive drops the message and throws its size.
        Parcel parcel = new Parcel(element, element.allocate(length <= LONGEST_ARRAY ? (int) length : 0), NOBODY);
        message.recv(parcel.data());
        return parcel;
    }

    static Parcel lostBy(int rank) {
        return new Parcel(Element.BYTE, new byte[0], rank);
    }

    /** Returns room for what a header announces: the spare, if that is just such an array. */
    static Parcel roomFor(long header, int sender, @Nullable Object spare) {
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
            return lostBy(length);
        }
        Element element = elements[kind];
        if (spare != null
                && spare.getClass().getComponentType() == element.primitive
                && Array.getLength(spare) == length) {
            return new Parcel(element, spare, NOBODY);
        }
        return new Parcel(element, element.allocate(length), NOBODY);
    }

    long header() {
        return isLost()
                ? MARK << 40 | (long) LOST << 32 | lostBy
                : MARK << 40 | (long) element.ordinal() << 32 | Array.getLength(array);
    }

    boolean isLost() {
        return lostBy != NOBODY;
    }

    /** Returns the memory to send or to receive into. */
    public Data data() {
        return element.view(array);
    }

    /** Decodes the value. */
    public <T> T unpack(Codec<T> codec, int sender) {
        if (isLost()) {
            throw new TuttiException("Rank " + lostBy + " could not give its value: its arguments, its codec or its"
                    + " merge function failed. The cause is thrown on that rank.");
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
    Parcel copy() {
        Parcel copy = new Parcel(element, element.allocate(Array.getLength(array)), lostBy);
        data().copyTo(copy.data());
        return copy;
    }

    static Element elementOf(Codec<?> codec) {
        return codec instanceof ArrayCodec<?> arrays ? arrays.element() : Element.BYTE;
    }
}
