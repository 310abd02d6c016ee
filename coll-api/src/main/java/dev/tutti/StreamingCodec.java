package dev.tutti;

import dev.tutti.codec.ValueReader;
import dev.tutti.codec.ValueWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A codec that writes and reads in pieces, so that its bytes need not fit in one array. Several values in a row, as in a
 * list, are a header and then an <em>item</em> for each.
 */
abstract class StreamingCodec<T> extends BuiltInCodec<T> {
    StreamingCodec(String formula) {
        super(formula);
    }

    /** Returns a codec with the same bytes and signature as any other. */
    static <T> StreamingCodec<T> of(Codec<T> codec) {
        if (codec instanceof StreamingCodec<T> streaming) {
            return streaming;
        }
        return codec instanceof ArrayCodec<T> arrays ? ofArrays(arrays) : ofBytes(codec);
    }

    abstract void write(T value, ValueWriter out) throws IOException;

    /** Reads a value from all the bytes that remain. */
    abstract T read(ValueReader in) throws IOException;

    void writeHeader(ValueWriter out) {}

    void readHeader(ValueReader in) throws IOException {}

    void writeItem(T value, ValueWriter out) throws IOException {
        long start = out.beginPart();
        write(value, out);
        out.endPart(start);
    }

    T readItem(ValueReader in) throws IOException {
        long outer = in.beginPart();
        T value = read(in);
        in.endPart(outer);
        return value;
    }

    final T decode(List<ByteBuffer> pieces) throws IOException {
        ValueReader in = new ValueReader(pieces);
        T value = read(in);
        in.checkEnd();
        return value;
    }

    @Override
    public final T decode(byte[] bytes) throws IOException {
        return decode(List.of(ByteBuffer.wrap(bytes)));
    }

    @Override
    public final byte[] encode(T value) throws IOException {
        ValueWriter out = new ValueWriter();
        write(value, out);
        if (out.size() > ValueWriter.MAX_ARRAY_LENGTH) {
            throw new IOException(out.size() + " B are more than an array holds; only a communicator can move them");
        }
        ByteBuffer all = ByteBuffer.allocate((int) out.size());
        for (ByteBuffer piece : out.pieces()) {
            all.put(piece);
        }
        return all.array();
    }

    private static <A> StreamingCodec<A> ofArrays(ArrayCodec<A> arrays) {
        return new StreamingCodec<>(formulaOf(arrays)) {
            @Override
            void write(A value, ValueWriter out) {
                out.writeElements(arrays.type().cast(value));
            }

            @Override
            A read(ValueReader in) throws IOException {
                return arrays.type().cast(in.readElements(arrays.element().primitive, arrays.lengthOf(in.remaining())));
            }
        };
    }

    private static <T> StreamingCodec<T> ofBytes(Codec<T> codec) {
        return new StreamingCodec<>(formulaOf(codec)) {
            @Override
            void write(T value, ValueWriter out) throws IOException {
                out.writeElements(codec.encode(value));
            }

            @Override
            T read(ValueReader in) throws IOException {
                return codec.decode((byte[]) in.readElements(byte.class, in.remaining()));
            }
        };
    }
}
