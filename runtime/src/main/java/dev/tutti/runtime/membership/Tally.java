package dev.tutti.runtime.membership;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;

/**
 * What some participants have given to a {@link Consensus}. It never changes. Its encoding is:
 *
 * <pre>
 * flags:64 | words:32 | counted, in so many words of 64 bits | numbers, of 64 bits each
 * </pre>
 */
public final class Tally {
    static final Tally EMPTY = new Tally(new BitSet(), -1, new long[0]);

    private static final int HEADER = Long.BYTES + Integer.BYTES;

    private final BitSet counted;
    private final long flags;
    private final long[] numbers;

    private Tally(BitSet counted, long flags, long[] numbers) {
        this.counted = counted;
        this.flags = flags;
        this.numbers = numbers;
    }

    static Tally of(int participant, long flags, long[] numbers) {
        BitSet counted = new BitSet();
        counted.set(participant);
        return new Tally(counted, flags, numbers);
    }

    /** Returns the length of the longest encoding among so many participants. */
    public static int longest(int size) {
        return HEADER + Long.BYTES * (Math.ceilDiv(size, Long.SIZE) + size);
    }

    /** Returns nothing for what is not a tally of so many participants. */
    public static Optional<Tally> decode(byte[] bytes, int size) {
        int words = bytes.length < HEADER ? -1 : ByteBuffer.wrap(bytes).getInt(Long.BYTES);
        int total = (bytes.length - HEADER) / Long.BYTES;
        if (words < 0 || words > total) {
            return Optional.empty();
        }
        long[] counted = new long[words];
        long[] numbers = new long[total - words];
        ByteBuffer in = ByteBuffer.wrap(bytes);
        in.position(HEADER).asLongBuffer().get(counted).get(numbers);
        Tally tally = new Tally(BitSet.valueOf(counted), in.getLong(0), numbers);
        return tally.counted.length() <= size ? Optional.of(tally) : Optional.empty();
    }

    public byte[] encode() {
        long[] words = counted.toLongArray();
        ByteBuffer out = ByteBuffer.allocate(HEADER + Long.BYTES * (words.length + numbers.length));
        out.putLong(flags).putInt(words.length).asLongBuffer().put(words).put(numbers);
        return out.array();
    }

    public boolean counts(int participant) {
        return counted.get(participant);
    }

    /** Returns the bitwise and of the flags of the participants that it counts. */
    public long flags() {
        return flags;
    }

    /** Returns the numbers of those participants, in their order. */
    public long[] numbers() {
        return numbers.clone();
    }

    /** Returns the lowest participant from some participant on that it does not count. */
    int nextUncounted(int from) {
        return counted.nextClearBit(from);
    }

    /** Adds a tally of participants that are all higher than these. */
    Tally plus(Tally higher) {
        BitSet both = (BitSet) counted.clone();
        both.or(higher.counted);
        long[] all = Arrays.copyOf(numbers, numbers.length + higher.numbers.length);
        System.arraycopy(higher.numbers, 0, all, numbers.length, higher.numbers.length);
        return new Tally(both, flags & higher.flags, all);
    }
}
