package dev.tutti;

import dev.tutti.codec.NamedFormat;
import dev.tutti.codec.ValueReader;
import dev.tutti.codec.ValueWriter;
import dev.tutti.datatype.CodecSignature;
import java.io.IOException;

/** The codec of {@link Codec#record}. Its values say where they end, so its items need no length. */
final class RecordCodec<T> extends StreamingCodec<T> {
    private final Class<T> type;
    private final NamedFormat format;

    private RecordCodec(Class<T> type, NamedFormat format) {
        super(CodecSignature.RECORD);
        this.type = type;
        this.format = format;
    }

    static <T> Codec<T> of(Class<T> type) {
        try {
            return new RecordCodec<>(type, NamedFormat.of(type));
        } catch (IllegalArgumentException e) {
            throw new BadArgumentException("type", String.valueOf(e.getMessage()));
        }
    }

    @Override
    void write(T value, ValueWriter out) throws IOException {
        writeHeader(out);
        writeItem(value, out);
    }

    @Override
    T read(ValueReader in) throws IOException {
        readHeader(in);
        return readItem(in);
    }

    @Override
    void writeHeader(ValueWriter out) {
        format.writeHeader(out);
    }

    @Override
    void readHeader(ValueReader in) throws IOException {
        format.readHeader(in);
    }

    @Override
    void writeItem(T value, ValueWriter out) throws IOException {
        if (value == null) {
            throw new IOException("a " + type.getSimpleName() + " is null, which only a record's components may be");
        }
        format.write(value, out);
    }

    @Override
    T readItem(ValueReader in) throws IOException {
        return type.cast(format.read(in));
    }
}
