package dev.tutti;

import static dev.tutti.datatype.CodecSignature.NONE;

import dev.tutti.spi.IncomingValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The receiving side of one message that holds a value. */
final class ExpectedValue<T> implements IncomingValue<Data, T> {
    private final Codec<T> codec;
    private @Nullable EncodedValue encoded;

    /** The value, which a codec may give as null, once it is decoded. */
    private final List<T> decoded = new ArrayList<>(1);

    ExpectedValue(Codec<T> codec) {
        this.codec = codec;
    }

    @Override
    public Data allocate(long bytes) {
        // The runtime compares the codecs, by the mark on the buffer.
        encoded = EncodedValue.allocateFor(codec, bytes, NONE);
        return encoded.markedData(codec);
    }

    @Override
    public synchronized T decode(int source) {
        if (decoded.isEmpty()) {
            // No buffer is asked for if the source is the null rank.
            decoded.add((encoded != null ? encoded : EncodedValue.allocateFor(codec, 0, NONE)).unpack(codec, source));
            encoded = null;
        }
        return decoded.getFirst();
    }
}
