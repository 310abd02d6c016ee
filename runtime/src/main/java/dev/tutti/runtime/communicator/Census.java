package dev.tutti.runtime.communicator;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.runtime.collective.CollectiveQueue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/**
 * The allgathers that making a communicator needs. They bypass the stack, which may not exist yet, and which would log
 * and check them as the program's.
 *
 * <p>Bruck's algorithm uses only distances between peers. So it also spans an intercommunicator, whose two groups number
 * the peers by rotations of one order.
 */
record Census(Consumer<Consumer<Line>> conversation, int rank, int peers) {
    private static final int MOST_BYTES = 1 << 30;

    /** What carries a census's messages. */
    interface Line {
        void sendrecv(Data send, int destination, Data receive, int source);
    }

    /** Makes each allgather a collective of a communicator. */
    static Census over(CollectiveQueue collectives, int rank, int peers) {
        return new Census(talk -> collectives.runCreationStep(channel -> talk.accept(channel::sendrecv)), rank, peers);
    }

    static Census over(Line line, int rank, int peers) {
        return new Census(talk -> talk.accept(line), rank, peers);
    }

    /** Returns every peer's numbers; all give equally many. */
    long[][] ofNumbers(long... mine) {
        int[] lengths = new int[peers];
        Arrays.fill(lengths, mine.length * Long.BYTES);
        return exchange(toBytes(mine), lengths).stream().map(Census::toNumbers).toArray(long[][]::new);
    }

    /** Returns every peer's list of numbers, of any length. */
    long[][] ofLists(long[] mine) {
        return ofBytes(toBytes(mine)).stream().map(Census::toNumbers).toArray(long[][]::new);
    }

    /** Returns every peer's bytes, of any length. */
    List<byte[]> ofBytes(byte[] mine) {
        long[] lengths = Arrays.stream(ofNumbers(mine.length))
                .mapToLong(numbers -> numbers[0])
                .toArray();
        if (Arrays.stream(lengths).anyMatch(length -> length < 0 || length > MOST_BYTES)
                || Arrays.stream(lengths).sum() > MOST_BYTES) {
            throw new TuttiException("The description of the new communicator is over " + MOST_BYTES + " B.");
        }
        return exchange(mine, Arrays.stream(lengths).mapToInt(Math::toIntExact).toArray());
    }

    private List<byte[]> exchange(byte[] mine, int[] lengths) {
        // Block i is that of the peer i places ahead.
        int[] starts = new int[peers + 1];
        for (int i = 0; i < peers; i++) {
            starts[i + 1] = starts[i] + lengths[(rank + i) % peers];
        }
        byte[] all = Arrays.copyOf(mine, starts[peers]);
        conversation.accept(channel -> bruck(channel, all, starts));
        List<byte[]> blocks = new ArrayList<>(peers);
        for (int i = 0; i < peers; i++) {
            blocks.add(Arrays.copyOfRange(all, starts[i], starts[i + 1]));
        }
        Collections.rotate(blocks, rank);
        return blocks;
    }

    private void bruck(Line channel, byte[] all, int[] starts) {
        for (int held = 1; held < peers; held *= 2) {
            int count = Math.min(held, peers - held);
            channel.sendrecv(
                    Data.of(all, 0, starts[count]),
                    Math.floorMod(rank - held, peers),
                    Data.of(all, starts[held], starts[held + count] - starts[held]),
                    (rank + held) % peers);
        }
    }

    private static byte[] toBytes(long[] numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Long.BYTES);
        bytes.asLongBuffer().put(numbers);
        return bytes.array();
    }

    private static long[] toNumbers(byte[] bytes) {
        long[] numbers = new long[bytes.length / Long.BYTES];
        ByteBuffer.wrap(bytes).asLongBuffer().get(numbers);
        return numbers;
    }
}
