package dev.tutti;

import dev.tutti.spi.ValueTransfers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's calls on whole values, whose length only the sender knows. Their bytes may exceed 2 GiB. The
 * collectives block, and are not for intercommunicators.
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
        self().send(EncodedValue.pack(codec, value).markedData(codec), destination, tag);
    }

    /**
     * Starts to send a value. It is encoded at once, and may then be changed. Only an array of primitives with {@link
     * Codec#array} is sent from where it lies, and must stay as it is until the request has ended.
     */
    default <T> Request isend(Codec<T> codec, T value, int destination, int tag) {
        return self().isend(EncodedValue.pack(codec, value).markedData(codec), destination, tag);
    }

    /** Starts to receive a value. It takes its turn among the receives of buffers, and needs no length. */
    @SuppressWarnings("unchecked") // The request gives what the ExpectedValue decodes.
    default <T> ValueRequest<T> irecv(Codec<T> codec, int source, int tag) {
        return (ValueRequest<T>) transfers().receiveValue(new ExpectedValue<>(codec), source, tag);
    }

    /** Receives a value. */
    default <T> T recv(Codec<T> codec, int source, int tag) {
        return recv(codec, self().mprobe(source, tag));
    }

    /** Receives the value in a probed message, whose status tells who sent it. */
    default <T> T recv(Codec<T> codec, Message message) {
        ExpectedValue<T> value = new ExpectedValue<>(codec);
        message.recv(value.allocate(message.status().bytes()));
        return value.decode(message.status().source());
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

    /**
     * Sends each value to the rank that is its key, and returns what has been sent to this rank, by source and in rank
     * order. All ranks call it, and none need know who sends to it. Its cost grows with the number of messages and with
     * log p. If a rank's map or codec fails before it sends, all ranks throw.
     */
    default <T> Map<Integer, T> exchange(Codec<T> codec, Map<Integer, ? extends T> byDestination) {
        return new SparseExchange<>(self(), transfers(), codec, false).exchange(byDestination);
    }

    /**
     * Deals all ranks' items by key, and returns those for this rank: an item goes to rank {@code Math.floorMod(key,
     * size())}. They are ordered by the rank that gave them, and then as it gave them. An item that stays on its rank is
     * not copied.
     *
     * <p>The items are read once, and move in batches of a bounded size. So they may be made as they are asked for, as by
     * {@code stream::iterator}.
     *
     * @param key must give an item the same number in every JVM. The {@code hashCode} of an enum or array does not.
     */
    default <T> List<T> shuffle(Codec<T> codec, Iterable<? extends T> items, ToIntFunction<? super T> key) {
        return new Shuffle<>(self(), transfers(), codec).run(items, key);
    }

    @SuppressWarnings("unchecked") // Only the runtime implements it, and with these arguments.
    private ValueTransfers<Data, Request> transfers() {
        if (this instanceof ValueTransfers<?, ?> own) {
            return (ValueTransfers<Data, Request>) own;
        }
        throw new TuttiException(this + " is not one of Tutti's own communicators, which this call needs.");
    }

    private Communicator self() {
        return (Communicator) this;
    }
}
