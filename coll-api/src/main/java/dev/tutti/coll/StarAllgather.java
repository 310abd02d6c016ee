package dev.tutti.coll;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A non-blocking allgather of short byte arrays of any lengths, through rank 0. The lengths travel first, because a
 * channel's receiver must know how long a message is. It plans no schedule, which would slow a program's first call.
 */
final class StarAllgather {
    /** The longest array that one rank may give: a descriptor of 16 KiB, and the byte before it. */
    static final int LONGEST = (16 << 10) + 1;

    private enum Stage {
        LENGTHS,
        CONTENTS,
        BROADCAST,
        OVER
    }

    private final Channel channel;
    private final int rank;
    private final int size;
    private final ByteBuffer lengths;

    /** Where each rank's array starts in {@link #contents}, and where the last ends. */
    private final int[] offsets;

    private byte[] own = {};
    private byte[] contents = {};
    private Stage stage = Stage.OVER;

    StarAllgather(Channel channel, int rank, int size) {
        this.channel = channel;
        this.rank = rank;
        this.size = size;
        lengths = ByteBuffer.allocate(size * Integer.BYTES);
        offsets = new int[size + 1];
    }

    /** Begins an allgather, after the one before has ended. */
    void start(byte[] mine) {
        own = mine;
        stage = Stage.LENGTHS;
        if (rank == 0) {
            lengths.putInt(0, mine.length);
            for (int peer = 1; peer < size; peer++) {
                channel.receive(Data.of(lengths.array()), (long) peer * Integer.BYTES, Integer.BYTES, peer);
            }
        } else {
            byte[] length =
                    ByteBuffer.allocate(Integer.BYTES).putInt(mine.length).array();
            channel.send(Data.of(length), 0, length.length, 0);
            channel.send(Data.of(mine), 0, mine.length, 0);
            channel.receive(Data.of(lengths.array()), 0, lengths.capacity(), 0);
        }
    }

    /** Does what can be done without waiting, and returns whether the allgather has ended. */
    boolean test() {
        while (stage != Stage.OVER && channel.idle()) {
            if (stage == Stage.LENGTHS) {
                receiveContents();
                stage = Stage.CONTENTS;
            } else if (stage == Stage.CONTENTS && rank == 0) {
                broadcast();
                stage = Stage.BROADCAST;
            } else {
                stage = Stage.OVER;
            }
        }
        return stage == Stage.OVER;
    }

    /** Returns the arrays in rank order, once {@link #test} has returned true. */
    List<byte[]> result() {
        List<byte[]> arrays = new ArrayList<>(size);
        for (int peer = 0; peer < size; peer++) {
            arrays.add(Arrays.copyOfRange(contents, offsets[peer], offsets[peer + 1]));
        }
        return arrays;
    }

    private void receiveContents() {
        for (int peer = 0; peer < size; peer++) {
            int length = lengths.getInt(peer * Integer.BYTES);
            if (length < 0 || length > LONGEST) {
                throw new TuttiException("Rank " + peer + " gave " + length + " B in a set-up, where 16 KiB fit.");
            }
            offsets[peer + 1] = Math.addExact(offsets[peer], length);
        }
        contents = new byte[offsets[size]];
        if (rank == 0) {
            System.arraycopy(own, 0, contents, 0, own.length);
            for (int peer = 1; peer < size; peer++) {
                channel.receive(Data.of(contents), offsets[peer], offsets[peer + 1] - offsets[peer], peer);
            }
        } else {
            channel.receive(Data.of(contents), 0, contents.length, 0);
        }
    }

    private void broadcast() {
        for (int peer = 1; peer < size; peer++) {
            channel.send(Data.of(lengths.array()), 0, lengths.capacity(), peer);
            channel.send(Data.of(contents), 0, contents.length, peer);
        }
    }
}
