package dev.tutti;

import static dev.tutti.datatype.CodecSignature.NONE;

import dev.tutti.spi.IncomingValue;
import org.jspecify.annotations.Nullable;

/** The receiving side of one message that holds a value. */
final class ExpectedValue<T> implements IncomingValue<Data, T> {
    private final Codec<T> codec;
    private @Nullable EncodedValue encoded;
    private @Nullable T value;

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
        if (value == null) {
            // No buffer is asked for if the source is the null rank.
            value = (encoded != null ? encoded : EncodedValue.allocateFor(codec, 0, NONE)).unpack(codec, source);
            encoded = null;
        }
        return value;
    }
}
