package dev.tutti;

import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's calls on whole values, whose length only the sender knows. All of them block, and the collectives
 * are not for intercommunicators.
 *
 * <p>When a codec or a merge function throws in a collective, the call still ends on every rank. It throws on that rank
 * and on each that needed its value, and the communicator stays usable.
 *
 * <p>A value that was sent with one built-in codec and is received with another is refused in the same way, and its
 * message is used up. A {@linkplain Codec#convert converted} codec counts as the one that it was made from. A program's
 * own codec may write any format, and is compared with none.
 */
public sealed interface ValueMessaging permits ArrayMessaging {
    /** Sends a value as one message, which holds its bytes alone. If the codec throws, nothing is sent. */
    default <T> void send(Codec<T> codec, T value, int destination, int tag) {
        self().send(withCodecSignature(EncodedValue.pack(codec, value), codec), destination, tag);
    }

    /** Receives a value. */
    default <T> T recv(Codec<T> codec, int source, int tag) {
        return recv(codec, self().mprobe(source, tag));
    }

    /** Receives the value in a probed message, whose status tells who sent it. */
    default <T> T recv(Codec<T> codec, Message message) {
        EncodedValue encoded = EncodedValue.allocateFor(codec, message.status().bytes());
        message.recv(withCodecSignature(encoded, codec));
        return encoded.unpack(codec, message.status().source());
    }

    /**
     * Returns the root's value. The others may give null; an array of primitives that has the right length already is
     * filled and returned.
     */
    default <T> T bcast(Codec<T> codec, @Nullable T value, int root) {
        return new ValueCollective<>(self(), codec).bcast(value, root);
    }

    /** Returns the part that the root has for this rank. The others' parts are ignored, and may be null. */
    default <T> T scatter(Codec<T> codec, @Nullable List<? extends T> parts, int root) {
        return new ValueCollective<>(self(), codec).scatter(parts, root);
    }

    /** Returns all ranks' values at the root, in rank order, and an empty list elsewhere. */
    default <T> List<T> gather(Codec<T> codec, T value, int root) {
        return new ValueCollective<>(self(), codec).gather(value, root);
    }

    /** Returns all ranks' values, in rank order. */
    default <T> List<T> allgather(Codec<T> codec, T value) {
        return new ValueCollective<>(self(), codec).allgather(value);
    }

    /** Sends {@code parts.get(r)} to each rank r, and returns what each has sent to this one. */
    default <T> List<T> alltoall(Codec<T> codec, List<? extends T> parts) {
        return new ValueCollective<>(self(), codec).alltoall(parts);
    }

    /**
     * Merges all ranks' values in rank order, in a tree of log p levels, and returns the result at the root.
     *
     * @param merge an associative function, which need not commute. It may change and return an argument: both are
     *     copies, so {@code value} stays as it is.
     */
    default <T> Optional<T> reduce(Codec<T> codec, T value, BinaryOperator<T> merge, int root) {
        return new ValueReduction<>(self(), codec, merge).reduce(value, root);
    }

    /** As {@link #reduce}, with the same result on every rank. */
    default <T> T allreduce(Codec<T> codec, T value, BinaryOperator<T> merge) {
        return new ValueReduction<>(self(), codec, merge).allreduce(value);
    }

    /** The codec's signature goes in the datatype, so that it travels beside the message's bytes and not in them. */
    private static Data withCodecSignature(EncodedValue encoded, Codec<?> codec) {
        Data data = encoded.data();
        return data.as(data.count(), data.type().withCodecSignature(BuiltInCodec.signatureOf(codec)));
    }

    private Communicator self() {
        return (Communicator) this;
    }
}
