package dev.tutti.runtime.messaging;

import dev.tutti.PackedBuffer;
import java.lang.foreign.MemorySegment;

/**
 * The frames between two ranks.
 *
 * <pre>
 * type       word0     word1                            word2       payload
 * EAGER      context   type:8 | length:24 | tag:32      signature   the message's first bytes
 * RTS        context   type:8 |  flags:24 | tag:32      signature   length, id, address, guard address and value, key
 * CTS        id        type                                         (a receive has matched the offer, or the reserve takes it)
 * DATA       id        type                             length      the cleared message's first bytes
 * MORE                 type                                         the next bytes after EAGER or DATA
 * TAKEN      id        type                                         (the offer is dealt with; send nothing)
 * REFUSED    id        type                                         (the offer's communicator is closed)
 * WITHDRAWN  id        type                                         (the sender takes an offer back)
 * RECALL     id        type                                         (the sender asks for an offer back)
 * RECALLED   id        type                                         (nothing had matched it, and nothing will)
 * KEPT       id        type                                         (too late: a receive or matched probe has it)
 * BROKEN               type                                         (the rest of the message will not come)
 * CREDIT     lane      type                             bytes
 * REVOKE     id        type:8 | lost:24 | origin:32     ordinal     why, as UTF-8
 * ALIVE                type                                         (there has been nothing else to send for a while)
 * ACTIVE     id        type:8 | kind:24 | detail:32     value       whatever the matching context's {@link ActiveMessagePort} makes of it
 * PARKED     id        type                                         (the offer waits on, and counts against no bound)
 * </pre>
 *
 * RTS (request to send) offers a message, and CTS (clear to send) asks for it. A message's frames follow each other, with only frames that carry no message in between. A context is the receiver's
 * own number for the communicator, and then 16 bits for the layer: 0 for the program, more for collectives.
 */
final class Frame {
    static final int EAGER = 1;
    static final int RTS = 2;
    static final int CTS = 3;
    static final int DATA = 4;
    static final int MORE = 5;
    static final int TAKEN = 6;
    static final int REFUSED = 7;
    static final int WITHDRAWN = 8;
    static final int BROKEN = 9;
    static final int CREDIT = 10;
    static final int REVOKE = 11;
    static final int RECALL = 12;
    static final int RECALLED = 13;
    static final int KEPT = 14;
    static final int ACTIVE = 15;
    static final int ALIVE = 16;
    static final int PARKED = 17;

    /** A flag of RTS: the message would have been eager, had there been credit. */
    static final int STARVED = 1;

    /** A flag of RTS: the sender may make no more offers until one is answered. */
    static final int AT_BOUND = 2;

    static final int MAX_EAGER = (1 << 24) - 1;
    static final int RTS_WORDS = 6;
    static final int RTS_BYTES = RTS_WORDS * Long.BYTES;

    /** Stands for a transport's memory until the first frame. */
    static final PackedBuffer NO_BUFFER = PackedBuffer.of(MemorySegment.NULL);

    /** The program's messages and those of collectives are charged apart. */
    static final int COLLECTIVE_LANE = 1;

    private static final int LAYER_BITS = 16;

    private Frame() {}

    static long word1(int type) {
        return word1(type, 0, 0);
    }

    static long word1(int type, long length, int tag) {
        return (long) type << 56 | length << 32 | Integer.toUnsignedLong(tag);
    }

    static int type(long word1) {
        return (int) (word1 >>> 56);
    }

    static int length(long word1) {
        return (int) (word1 >>> 32) & MAX_EAGER;
    }

    static int tag(long word1) {
        return (int) word1;
    }

    static long context(long id, int layer) {
        return id << LAYER_BITS | layer;
    }

    static long contextId(long context) {
        return context >>> LAYER_BITS;
    }

    static int layer(long context) {
        return (int) context & ((1 << LAYER_BITS) - 1);
    }

    static int lane(long context) {
        return layer(context) == 0 ? 0 : COLLECTIVE_LANE;
    }
}
