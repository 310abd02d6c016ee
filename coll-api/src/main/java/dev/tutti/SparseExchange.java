package dev.tutti;

import dev.tutti.spi.ValueTransfers;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One {@code exchange}, or the rounds of one {@code shuffle}. A round moves messages and takes a vote, in which the
 * greatest number wins. A rank whose arguments or code have failed sends nothing and votes with its number, so that all
 * ranks throw together.
 */
final class SparseExchange<T> implements ValueTransfers.Inbox<Data> {
    private static final long DONE = 0;
    private static final long MORE = 1;

    /** The vote of rank 0 when it has failed. Those of the other ranks follow. */
    private static final long FAILED = 2;

    private final Communicator communicator;
    private final ValueTransfers<Data, Request> transfers;
    private final Codec<T> codec;
    private final boolean shuffle;
    private final ValueCollective<T> collective;
    private final Map<Integer, Data> outgoing = new HashMap<>();
    private final Map<Integer, EncodedValue> incoming = new TreeMap<>();

    SparseExchange(
            Communicator communicator, ValueTransfers<Data, Request> transfers, Codec<T> codec, boolean shuffle) {
        this.communicator = communicator;
        this.transfers = transfers;
        this.codec = codec;
        this.shuffle = shuffle;
        collective = new ValueCollective<>(communicator, codec);
    }

    /** Makes a whole exchange. */
    SortedMap<Integer, T> exchange(@Nullable Map<Integer, ? extends T> byDestination) {
        try {
            if (byDestination == null) {
                throw new BadArgumentException("byDestination", "is null. A rank that sends nothing gives Map.of().");
            }
            for (Map.Entry<Integer, ? extends T> entry : byDestination.entrySet()) {
                add(entry.getKey(), EncodedValue.pack(codec, entry.getValue()));
            }
        } catch (RuntimeException | Error e) {
            fail(e);
        }
        boolean _ = runRound(false);
        return takeReceived();
    }

    /** Adds a message to the next round. */
    void add(@Nullable Integer destination, EncodedValue message) {
        if (destination != null && destination >= 0 && destination < communicator.size()) {
            outgoing.put(destination, message.data());
        } else if (destination == null || destination != Communicator.NULL_RANK) {
            throw new BadArgumentException(
                    "byDestination",
                    "the key " + destination + " is not from 0 to " + (communicator.size() - 1) + ", nor NULL_RANK.");
        }
    }

    /** Has the next round throw on every rank. */
    void fail(Throwable cause) {
        var _ = collective.recordFailure(cause);
    }

    /** Runs a round, and returns whether any rank has more to send. */
    boolean runRound(boolean more) {
        long vote = more ? MORE : DONE;
        if (collective.hasFailed()) {
            outgoing.clear();
            vote = FAILED + communicator.rank();
        }
        long result = transfers.exchangeMessages(shuffle, outgoing, BuiltInCodec.signatureOf(codec), this, vote);
        outgoing.clear();
        collective.throwOwnFailure();
        if (result >= FAILED) {
            throw new TuttiException("Rank " + (result - FAILED) + " could not take part in "
                    + (shuffle ? "shuffle: its items, its key function" : "exchange: its arguments")
                    + " or its codec failed. The cause is thrown on that rank.");
        }
        return result == MORE;
    }

    /** Decodes the messages of the last round, by source. */
    SortedMap<Integer, T> takeReceived() {
        SortedMap<Integer, T> values = new TreeMap<>();
        for (Map.Entry<Integer, EncodedValue> message : incoming.entrySet()) {
            values.put(message.getKey(), message.getValue().unpack(codec, message.getKey()));
        }
        incoming.clear();
        return values;
    }

    @Override
    public Data allocate(int source, long bytes, int codecSignature) {
        EncodedValue message = EncodedValue.allocateFor(codec, bytes, codecSignature);
        incoming.put(source, message);
        return message.data();
    }
}
