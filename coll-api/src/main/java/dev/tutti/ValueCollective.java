package dev.tutti;

import static dev.tutti.EncodedValue.HEADER_LONGS;
import static dev.tutti.EncodedValue.headers;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One collective on values: first the headers move, then the encoded values. A rank that fails to encode takes part in
 * both steps with a failure marker, and throws only then, so that no other rank is left waiting.
 */
final class ValueCollective<T> {
    private final Communicator communicator;
    private final Codec<T> codec;
    private @Nullable Throwable failure;

    /** Prepares one call. */
    ValueCollective(Communicator communicator, Codec<T> codec) {
        if (communicator instanceof Intercommunicator) {
            throw new TuttiException("An intercommunicator has no collectives on values. Merge it, or use buffers.");
        }
        this.communicator = communicator;
        this.codec = codec;
    }

    /** Returns the root's value. */
    T bcast(@Nullable T value, int root) {
        if (communicator.rank() != root) {
            return bcastEncoded(null, codec instanceof ArrayCodec<T> ? value : null, root)
                    .unpack(codec, root);
        }
        EncodedValue sent = bcastEncoded(pack(value), null, root);
        throwOwnFailure();
        return value != null ? value : sent.unpack(codec, root);
    }

    /** Returns this rank's part of the root's. */
    T scatter(@Nullable List<? extends T> parts, int root) {
        EncodedValue[] sent = communicator.rank() == root ? packAll(parts) : new EncodedValue[0];
        long[] header = new long[HEADER_LONGS];
        communicator.scatter(Data.of(headers(sent)), Data.of(header), root);
        EncodedValue received = EncodedValue.allocateFor(codec, header, 0, root, null);
        communicator.scatterv(communicator.rank() == root ? blocks(sent) : null, received.data(), root);
        throwOwnFailure();
        return received.unpack(codec, root);
    }

    /** Returns all values at the root. */
    List<T> gather(T value, int root) {
        EncodedValue sent = pack(value);
        long[] headers = new long[communicator.rank() == root ? HEADER_LONGS * communicator.size() : 0];
        communicator.gather(Data.of(headers(sent)), Data.of(headers), root);
        EncodedValue[] received = allocateFor(headers);
        communicator.gatherv(sent.data(), communicator.rank() == root ? blocks(received) : null, root);
        return unpackAll(received);
    }

    /** Returns all values. */
    List<T> allgather(T value) {
        EncodedValue sent = pack(value);
        long[] headers = new long[HEADER_LONGS * communicator.size()];
        communicator.allgather(Data.of(headers(sent)), Data.of(headers));
        EncodedValue[] received = allocateFor(headers);
        communicator.allgatherv(sent.data(), blocks(received));
        return unpackAll(received);
    }

    /** Returns each rank's part for this one. */
    List<T> alltoall(List<? extends T> parts) {
        EncodedValue[] sent = packAll(parts);
        long[] headers = new long[HEADER_LONGS * communicator.size()];
        communicator.alltoall(Data.of(headers(sent)), Data.of(headers));
        EncodedValue[] received = allocateFor(headers);
        communicator.alltoallv(blocks(sent), blocks(received));
        return unpackAll(received);
    }

    /** Broadcasts an encoded value, which only the root gives. */
    EncodedValue bcastEncoded(@Nullable EncodedValue given, @Nullable Object reusable, int root) {
        long[] header = given == null ? new long[HEADER_LONGS] : headers(given);
        communicator.bcast(Data.of(header), root);
        EncodedValue encoded = given == null ? EncodedValue.allocateFor(codec, header, 0, root, reusable) : given;
        communicator.bcast(encoded.data(), root);
        return encoded;
    }

    EncodedValue pack(@Nullable T value) {
        return attempt(() -> EncodedValue.pack(codec, value));
    }

    /** Runs the user's code, and keeps whatever it throws for {@link #throwOwnFailure}. */
    EncodedValue attempt(Supplier<EncodedValue> encoder) {
        try {
            return encoder.get();
        } catch (RuntimeException | Error e) {
            return recordFailure(e);
        }
    }

    EncodedValue recordFailure(Throwable cause) {
        failure = failure == null ? cause : failure;
        return EncodedValue.failedOn(communicator.rank());
    }

    boolean hasFailed() {
        return failure != null;
    }

    void throwOwnFailure() {
        if (failure instanceof Error error) {
            throw error;
        }
        if (failure != null) {
            throw failure instanceof TuttiException own ? own : new TuttiException(failure.toString(), failure);
        }
    }

    private EncodedValue[] packAll(@Nullable List<? extends T> parts) {
        if (parts != null && parts.size() == communicator.size()) {
            return parts.stream().map(this::pack).toArray(EncodedValue[]::new);
        }
        String found = parts == null ? "is null" : "has " + parts.size() + " entries";
        EncodedValue[] failures = new EncodedValue[communicator.size()];
        Arrays.fill(
                failures,
                recordFailure(new BadArgumentException(
                        "parts", found + "; give one for each of the " + communicator.size() + " ranks.")));
        return failures;
    }

    private List<T> unpackAll(EncodedValue[] encodedValues) {
        throwOwnFailure();
        List<T> values = new ArrayList<>(encodedValues.length);
        for (int sender = 0; sender < encodedValues.length; sender++) {
            values.add(encodedValues[sender].unpack(codec, sender));
        }
        return values;
    }

    private EncodedValue[] allocateFor(long[] headers) {
        EncodedValue[] encodedValues = new EncodedValue[headers.length / HEADER_LONGS];
        Arrays.setAll(encodedValues, sender -> EncodedValue.allocateFor(codec, headers, sender, sender, null));
        return encodedValues;
    }

    private static Blocks blocks(EncodedValue[] encodedValues) {
        return Blocks.of(Arrays.stream(encodedValues).map(EncodedValue::data).toArray(Data[]::new));
    }
}
