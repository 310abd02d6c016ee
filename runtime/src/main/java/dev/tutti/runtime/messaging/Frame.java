package dev.tutti.runtime.messaging;

import dev.tutti.PackedBuffer;
import java.lang.foreign.MemorySegment;

/**
 * The frames between two ranks. Each has three header words and a payload.
 *
 * <pre>
 * type         word0    word1                         word2      payload (meaning)
 * EAGER        context  type:8 | length:24 | tag:32   signature  the message's first bytes
 * RTS          context  type:8 |  flags:24 | tag:32   signature  length, id, address, guard address and value, key
 * CTS          id       type                                     (send the bytes)
 * DATA         id       type                          length     the first bytes after a CTS
 * FRAGMENT              type                                     the next bytes after EAGER or DATA
 * FIN          id       type                                     (the receiver is done; send no bytes)
 * REJECT       id       type                                     (the receiver has closed the communicator)
 * DEFER        id       type                                     (still unmatched, but out of the {@link RtsWindow})
 * WITHDRAW     id       type                                     (the send has failed; forget its RTS)
 * CANCEL       id       type                                     (the program wants to cancel the send)
 * CANCEL_ACK   id       type                                     (nothing had matched the RTS, and nothing will)
 * CANCEL_NACK  id       type                                     (too late: a receive or a matched probe has it)
 * ABORT                 type                                     (the rest of the current message will not come)
 * CREDIT       lane     type                          bytes
 * REVOKE       id       type:8 | lost:24 | origin:32  ordinal    the reason, as UTF-8
 * HEARTBEAT             type                                     (there has been nothing else to send for a while)
 * PROBE                 type                                     filler (see {@link FallbackEndpoint})
 * CONFIRM               type                                     why the sender has given up the other transport, as UTF-8
 * ACTIVE       id       type:8 | kind:24 | detail:32  value      anything, for an {@link ActiveMessagePort}
 * AGREE        id       type:8 | step:24 | ordinal:32 sender's id  a piece of a tally, for the {@link ConsensusRouter}
 * </pre>
 *
 * <p>A short message goes at once, as EAGER. Any other is announced by RTS (request to send), and its bytes follow the
 * receiver's CTS (clear to send). The frames of one message are consecutive, except for control frames between them.
 *
 * <p>A context is the receiver's id for the communicator, and then 16 bits for the layer: 0 for the program's messages,
 * and more for those of collectives. The id of REVOKE, ACTIVE and AGREE is that of a communicator; any other is
 * that of an RTS.
 */
final class Frame {
    static final int EAGER = 1;
    static final int RTS = 2;
    static final int CTS = 3;
    static final int DATA = 4;
    static final int FRAGMENT = 5;
    static final int FIN = 6;
    static final int REJECT = 7;
    static final int WITHDRAW = 8;
    static final int ABORT = 9;
    static final int CREDIT = 10;
    static final int REVOKE = 11;
    static final int CANCEL = 12;
    static final int CANCEL_ACK = 13;
    static final int CANCEL_NACK = 14;
    static final int ACTIVE = 15;
    static final int HEARTBEAT = 16;
    static final int DEFER = 17;
    static final int PROBE = 18;
    static final int CONFIRM = 19;
    static final int AGREE = 20;

    /** A flag of RTS: the message would have been eager, had there been credit. */
    static final int NO_CREDIT = 1;

    /** A flag of RTS: the sender may send no further RTS until one is answered. */
    static final int WINDOW_FULL = 2;

    static final int MAX_EAGER = (1 << 24) - 1;
    static final int RTS_WORDS = 6;
    static final int RTS_BYTES = RTS_WORDS * Long.BYTES;

    /** A placeholder for a transport's memory, until the first frame. */
    static final PackedBuffer NO_BUFFER = PackedBuffer.of(MemorySegment.NULL);

    /** A lane has its own {@link Credit}. Lane 0 is the program's, so that its messages cannot hold up collectives. */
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
