package dev.tutti.coll.check;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.coll.Channel;

/**
 * One rank's part in comparing one run of a call.
 *
 * <p>Each attendee sends the chair its {@link Statement} and then its {@link Claim}s. The chair answers with notes, each
 * a pair of ints (the type, and the length of a text) and then that text: any number of {@link #MISSING}, then one {@link
 * #VERDICT}.
 */
sealed interface Comparison permits Chair, Attendee {
    /** Its text names the ranks that have not arrived. */
    int MISSING = 1;

    /** Its text says what is wrong, or is empty. */
    int VERDICT = 2;

    /** The most that a rank takes from another in one message. */
    int MOST_BYTES = 64 << 20;

    /** Goes on without waiting, and returns whether the calls are known to agree; throws if they do not. */
    boolean passed();

    /** Ends the sentence "Rank 3 has waited for ...". */
    String awaited();

    /** Starts to receive a message whose length a peer has announced. */
    static byte[] receive(Channel channel, int length, int peer) {
        if (length < 0 || length > MOST_BYTES) {
            throw new TuttiException("A rank has announced " + length + " B to check, which is too much.");
        }
        byte[] bytes = new byte[length];
        if (length > 0) {
            channel.receive(Data.of(bytes), 0, length, peer);
        }
        return bytes;
    }

    /** Starts to send a message, unless it is empty. */
    static void send(Channel channel, byte[] bytes, int peer) {
        if (bytes.length > 0) {
            channel.send(Data.of(bytes), 0, bytes.length, peer);
        }
    }
}
