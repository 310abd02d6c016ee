package dev.tutti;

import dev.tutti.codec.ValueWriter;
import dev.tutti.spi.ValueTransfers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * One shuffle. A rank encodes items until its batch for some rank is full, and then all batches move in a round of a
 * {@link SparseExchange}. So a rank holds at most one encoded batch for, and one from, each other rank.
 */
final class Shuffle<T> {
    /** About the most that all of a rank's batches hold together. */
    private static final int TOTAL_BYTES = 16 << 20;

    private static final int SMALLEST_BATCH = 4 << 10;

    /** A batch of this size stays in the processor's cache, and a round's fixed cost is small beside it. */
    private static final int LARGEST_BATCH = 250_000;

    private final int rank;
    private final int batchBytes;
    private final StreamingCodec<T> codec;
    private final SparseExchange<List<T>> exchange;
    private final ValueWriter[] batches;

    /** The items for this rank by their source, a list for each round. */
    private final SortedMap<Integer, List<List<T>>> received = new TreeMap<>();

    private int count;

    Shuffle(Communicator communicator, ValueTransfers<Data, Request> transfers, Codec<T> itemCodec) {
        rank = communicator.rank();
        batchBytes = Math.clamp(TOTAL_BYTES / communicator.size(), SMALLEST_BATCH, LARGEST_BATCH);
        codec = StreamingCodec.of(itemCodec);
        exchange = new SparseExchange<>(communicator, transfers, CompositeCodecs.batch(codec), true);
        batches = new ValueWriter[communicator.size()];
        for (int destination = 0; destination < batches.length; destination++) {
            batches[destination] = new ValueWriter();
        }
    }

    List<T> run(Iterable<? extends T> items, ToIntFunction<? super T> key) {
        Iterator<? extends T> rest = null;
        boolean more = false;
        do {
            try {
                rest = rest != null ? rest : iteratorOf(items);
                keep(exchange.takeReceived());
                more = fillBatches(rest, key);
            } catch (IOException e) {
                exchange.fail(EncodedValue.cannotEncode(e));
            } catch (RuntimeException | Error e) {
                exchange.fail(e);
            }
        } while (exchange.runRound(more));
        keep(exchange.takeReceived());
        List<T> all = new ArrayList<>(count);
        for (List<List<T>> ofSource : received.values()) {
            for (List<T> batch : ofSource) {
                all.addAll(batch);
            }
        }
        return all;
    }

    private static <E> Iterator<E> iteratorOf(@Nullable Iterable<E> items) {
        if (items == null) {
            throw new BadArgumentException("items", "is null. A rank that has none gives List.of().");
        }
        return items.iterator();
    }

    /** Gives the next round its messages, and returns whether items are left. */
    private boolean fillBatches(Iterator<? extends T> rest, ToIntFunction<? super T> key) throws IOException {
        List<T> own = new ArrayList<>();
        for (ValueWriter batch : batches) {
            batch.clear();
            codec.writeHeader(batch);
        }
        long headerBytes = batches[rank].size();
        dealUntilFull(rest, key, own);
        keep(rank, own);
        for (int destination = 0; destination < batches.length; destination++) {
            if (batches[destination].size() > headerBytes) {
                exchange.add(destination, EncodedValue.of(batches[destination], codec));
            }
        }
        return rest.hasNext();
    }

    /** The loop is alone in its method, since the JIT compiler compiles it anew after each way out that it first sees. */
    private void dealUntilFull(Iterator<? extends T> rest, ToIntFunction<? super T> key, List<T> own)
            throws IOException {
        long size = 0;
        while (size < batchBytes && rest.hasNext()) {
            size = deal(rest.next(), key, own);
        }
    }

    /** Adds an item to its rank's batch, and returns the size of that. */
    private long deal(@Nullable T item, ToIntFunction<? super T> key, List<T> own) throws IOException {
        if (item == null) {
            throw new BadArgumentException("items", "one is null, which cannot be sent.");
        }
        int destination = Math.floorMod(key.applyAsInt(item), batches.length);
        if (destination == rank) {
            own.add(item);
            return 0;
        }
        codec.writeItem(item, batches[destination]);
        return batches[destination].size();
    }

    private void keep(Map<Integer, List<T>> bySource) {
        for (Map.Entry<Integer, List<T>> batch : bySource.entrySet()) {
            keep(batch.getKey(), batch.getValue());
        }
    }

    private void keep(int source, List<T> items) {
        List<List<T>> ofSource = received.get(source);
        if (ofSource == null) {
            ofSource = new ArrayList<>();
            received.put(source, ofSource);
        }
        ofSource.add(items);
        count += items.size();
    }
}
