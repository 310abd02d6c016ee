package dev.tutti.runtime.collective;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * The allgather by which ranks set up a communicator or a window. It bypasses the coll stack, which may not exist yet,
 * and which would log and check it as a call of the program.
 *
 * <p>Bruck's algorithm uses only distances between peers. So it also spans an intercommunicator, whose two groups
 * number the peers by rotations of one order.
 *
 * @param runner runs the algorithm, and gives it the means to send and receive
 */
public record InternalAllgather(Consumer<Consumer<Sendrecv>> runner, int rank, int peers) implements Allgatherer {
    private static final int MOST_NUMBERS = 1 << 27;

    /** What carries the messages. */
    public interface Sendrecv {
        void sendrecv(Data send, int destination, Data receive, int source);
    }

    /** Returns an allgather each use of which counts as one collective of a communicator. */
    public static InternalAllgather over(CollectiveQueue collectives, int rank, int peers) {
        return new InternalAllgather(
                algorithm -> collectives.runCreationStep(channel -> algorithm.accept(channel::sendrecv)), rank, peers);
    }

    public static InternalAllgather over(Sendrecv transport, int rank, int peers) {
        return new InternalAllgather(algorithm -> algorithm.accept(transport), rank, peers);
    }

    /** Returns every peer's numbers; all give equally many. */
    @Override
    public long[][] ofNumbers(long... mine) {
        int[] lengths = new int[peers];
        Arrays.fill(lengths, mine.length);
        return exchange(mine, lengths);
    }

    /** Returns every peer's list of numbers, of any length. */
    public long[][] ofLists(long[] mine) {
        long[][] given = ofNumbers(mine.length);
        int[] lengths = new int[peers];
        long total = 0;
        for (int peer = 0; peer < peers; peer++) {
            long length = given[peer][0];
            total += length;
            if (length < 0 || length > MOST_NUMBERS || total > MOST_NUMBERS) {
                throw new TuttiException("The description of the new communicator is over 1 GiB.");
            }
            lengths[peer] = (int) length;
        }
        return exchange(mine, lengths);
    }

    /** Returns every peer's bytes, of any length. Each list starts with that length. */
    @Override
    public List<byte[]> ofBytes(byte[] mine) {
        long[] numbers = new long[1 + Math.ceilDiv(mine.length, Long.BYTES)];
        ByteBuffer.allocate(numbers.length * Long.BYTES)
                .putLong(mine.length)
                .put(mine)
                .clear()
                .asLongBuffer()
                .get(numbers);
        List<byte[]> all = new ArrayList<>(peers);
        for (long[] theirs : ofLists(numbers)) {
            ByteBuffer bytes = ByteBuffer.allocate(theirs.length * Long.BYTES);
            bytes.asLongBuffer().put(theirs);
            int end = Math.clamp(Long.BYTES + bytes.getLong(0), Long.BYTES, bytes.capacity());
            all.add(Arrays.copyOfRange(bytes.array(), Long.BYTES, end));
        }
        return all;
    }

    @NotInlined
    private long[][] exchange(long[] mine, int[] lengths) {
        // Block i is that of the peer i places ahead.
        int[] starts = new int[peers + 1];
        for (int i = 0; i < peers; i++) {
            starts[i + 1] = starts[i] + lengths[(rank + i) % peers];
        }
        long[] all = Arrays.copyOf(mine, starts[peers]);
        runner.accept(channel -> bruck(channel, all, starts));
        long[][] blocks = new long[peers][];
        for (int i = 0; i < peers; i++) {
            blocks[(rank + i) % peers] = Arrays.copyOfRange(all, starts[i], starts[i + 1]);
        }
        return blocks;
    }

    private void bruck(Sendrecv channel, long[] all, int[] starts) {
        for (int held = 1; held < peers; held *= 2) {
            int count = Math.min(held, peers - held);
            channel.sendrecv(
                    Data.of(all, 0, starts[count]),
                    Math.floorMod(rank - held, peers),
                    Data.of(all, starts[held], starts[held + count] - starts[held]),
                    (rank + held) % peers);
        }
    }
}
