package dev.tutti;

import static dev.tutti.EncodedValue.HEADER_LONGS;
import static dev.tutti.EncodedValue.headers;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One collective on values: first the headers move, then the parcels. A rank that fails to make a parcel goes through
 * both steps with a lost one, and throws only then, so that no other rank is left waiting.
 */
final class ValueCollective<T> {
    private final Communicator ranks;
    private final Codec<T> codec;
    private @Nullable Throwable failure;

    /** Prepares one call. */
    ValueCollective(Communicator ranks, Codec<T> codec) {
        if (ranks instanceof Intercommunicator) {
            throw new TuttiException("An intercommunicator has no collectives on values. Merge it, or use buffers.");
        }
        this.ranks = ranks;
        this.codec = codec;
    }

    /** Returns the root's value. */
    T bcast(@Nullable T value, int root) {
        if (ranks.rank() != root) {
            return spread(null, codec instanceof ArrayCodec<T> ? value : null, root)
                    .unpack(codec, root);
        }
        EncodedValue sent = spread(pack(value), null, root);
        throwOwnFailure();
        return value != null ? value : sent.unpack(codec, root);
    }

    /** Returns this rank's part of the root's. */
    T scatter(@Nullable List<? extends T> parts, int root) {
        EncodedValue[] sent = ranks.rank() == root ? packAll(parts) : new EncodedValue[0];
        long[] header = new long[HEADER_LONGS];
        ranks.scatter(Data.of(headers(sent)), Data.of(header), root);
        EncodedValue received = EncodedValue.roomFor(header, 0, root, null);
        ranks.scatterv(ranks.rank() == root ? blocks(sent) : null, received.data(), root);
        throwOwnFailure();
        return received.unpack(codec, root);
    }

    /** Returns all values at the root. */
    List<T> gather(T value, int root) {
        EncodedValue sent = pack(value);
        long[] headers = new long[ranks.rank() == root ? HEADER_LONGS * ranks.size() : 0];
        ranks.gather(Data.of(headers(sent)), Data.of(headers), root);
        EncodedValue[] received = roomFor(headers);
        ranks.gatherv(sent.data(), ranks.rank() == root ? blocks(received) : null, root);
        return unpackAll(received);
    }

    /** Returns all values. */
    List<T> allgather(T value) {
        EncodedValue sent = pack(value);
        long[] headers = new long[HEADER_LONGS * ranks.size()];
        ranks.allgather(Data.of(headers(sent)), Data.of(headers));
        EncodedValue[] received = roomFor(headers);
        ranks.allgatherv(sent.data(), blocks(received));
        return unpackAll(received);
    }

    /** Returns each rank's part for this one. */
    List<T> alltoall(List<? extends T> parts) {
        EncodedValue[] sent = packAll(parts);
        long[] headers = new long[HEADER_LONGS * ranks.size()];
        ranks.alltoall(Data.of(headers(sent)), Data.of(headers));
        EncodedValue[] received = roomFor(headers);
        ranks.alltoallv(blocks(sent), blocks(received));
        return unpackAll(received);
    }

    /** Broadcasts the parcel that the root alone gives. */
    EncodedValue spread(@Nullable EncodedValue given, @Nullable Object spare, int root) {
        long[] header = given == null ? new long[HEADER_LONGS] : headers(given);
        ranks.bcast(Data.of(header), root);
        EncodedValue parcel = given == null ? EncodedValue.roomFor(header, 0, root, spare) : given;
        ranks.bcast(parcel.data(), root);
        return parcel;
    }

    EncodedValue pack(@Nullable T value) {
        return attempt(() -> EncodedValue.pack(codec, value));
    }

    /** Runs the user's code, and keeps whatever it throws for {@link #throwOwnFailure}. */
    EncodedValue attempt(Supplier<EncodedValue> making) {
        try {
            return making.get();
        } catch (RuntimeException | Error e) {
            return lose(e);
        }
    }

    EncodedValue lose(Throwable cause) {
        failure = failure == null ? cause : failure;
        return EncodedValue.lostBy(ranks.rank());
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
        if (parts != null && parts.size() == ranks.size()) {
            return parts.stream().map(this::pack).toArray(EncodedValue[]::new);
        }
        String found = parts == null ? "is null" : "has " + parts.size() + " entries";
        EncodedValue[] lost = new EncodedValue[ranks.size()];
        Arrays.fill(
                lost,
                lose(new BadArgumentException(
                        "parts", found + "; give one for each of the " + ranks.size() + " ranks.")));
        return lost;
    }

    private List<T> unpackAll(EncodedValue[] parcels) {
        throwOwnFailure();
        List<T> values = new ArrayList<>(parcels.length);
        for (int sender = 0; sender < parcels.length; sender++) {
            values.add(parcels[sender].unpack(codec, sender));
        }
        return values;
    }

    private static EncodedValue[] roomFor(long[] headers) {
        EncodedValue[] parcels = new EncodedValue[headers.length / HEADER_LONGS];
        Arrays.setAll(parcels, sender -> EncodedValue.roomFor(headers, sender, sender, null));
        return parcels;
    }

    private static Blocks blocks(EncodedValue[] parcels) {
        return Blocks.of(Arrays.stream(parcels).map(EncodedValue::data).toArray(Data[]::new));
    }
}
