package dev.tutti.transport.verbs;

import dev.tutti.transport.Secret;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;

/**
 * A datagram that tells a peer how far this end of one connection has come. Its proof covers all of it and both ranks'
 * random ids, so it cannot be forged or replayed elsewhere. Receiving it twice does no harm.
 *
 * <pre>
 * 0 sender   4 epoch   8 queue pair   12 first sequence number   16 lane   17 stage   18 proof   50
 * </pre>
 */
record ConnectMessage(int sender, int epoch, int queuePair, int firstPacket, Lane lane, Stage stage) {
    private static final int SIGNED = 18;
    static final int BYTES = SIGNED + Secret.LENGTH;

    /** How far the sender's end has come. */
    enum Stage {
        /** It has a queue pair. */
        CREATED,
        /** It can receive. */
        CONNECTED,
        /** It knows that both ends can receive. */
        READY,
        /** It has no queue pair for this epoch, and never will. */
        ENDED
    }

    byte[] encode(Secret secret, VerbsAddress from, VerbsAddress to) {
        ByteBuffer out = ByteBuffer.allocate(BYTES)
                .putInt(sender)
                .putInt(epoch)
                .putInt(queuePair)
                .putInt(firstPacket)
                .put((byte) lane.ordinal())
                .put((byte) stage.ordinal());
        return out.put(secret.prove(purpose(from, to), Arrays.copyOf(out.array(), SIGNED)))
                .array();
    }

    /** Returns whom it claims to come from. */
    static int senderOf(byte[] bytes) {
        return ByteBuffer.wrap(bytes).getInt();
    }

    static Optional<ConnectMessage> decode(byte[] bytes, Secret secret, VerbsAddress from, VerbsAddress to) {
        if (!secret.accepts(
                purpose(from, to), Arrays.copyOf(bytes, SIGNED), Arrays.copyOfRange(bytes, SIGNED, BYTES))) {
            return Optional.empty();
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return Optional.of(new ConnectMessage(
                in.getInt(), in.getInt(), in.getInt(), in.getInt(), Lane.values()[in.get()], Stage.values()[in.get()]));
    }

    private static String purpose(VerbsAddress from, VerbsAddress to) {
        return "tutti verbs 1 from " + from.id() + " to " + to.id();
    }
}
