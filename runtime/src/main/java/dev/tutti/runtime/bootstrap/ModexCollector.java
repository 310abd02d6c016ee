package dev.tutti.runtime.bootstrap;

import dev.tutti.TuttiException;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.FailureDetector;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The coordinator's side of the rounds in which a job starts. Once every rank has published its values, it sends the
 * same {@link Modex} to all, in pieces of which only the last is shorter than the longest message. If a rank goes
 * first, the others get its verdict, which ends their wait.
 */
final class ModexCollector {
    private final int size;
    private final FailureDetector.Network network;

    /** What each rank has published in the round under way. */
    private final Map<Integer, Modex> published = new TreeMap<>();

    ModexCollector(int size, FailureDetector.Network network) {
        this.size = size;
        this.network = network;
    }

    static boolean isLast(ControlMessage piece) {
        return piece.body().length < ControlMessage.MAX_BODY;
    }

    /** Puts together the pieces that a rank has received. */
    static Modex assemble(List<byte[]> pieces, int size) {
        byte[] whole = pieces.getFirst();
        if (pieces.size() > 1) {
            ByteBuffer joined = ByteBuffer.allocate(
                    Math.multiplyExact(pieces.size() - 1, ControlMessage.MAX_BODY) + pieces.getLast().length);
            for (byte[] piece : pieces) {
                joined.put(piece);
            }
            whole = joined.array();
        }
        try {
            return new Modex(whole, size);
        } catch (ProtocolException e) {
            throw new TuttiException("The coordinator sent " + e.getMessage() + ".", e);
        }
    }

    boolean hasPublished(int rank) {
        return published.containsKey(rank);
    }

    void publish(int rank, Modex values) {
        published.put(rank, values);
        if (published.size() == size) {
            sendToAll(Modex.merge(new ArrayList<>(published.values())));
            published.clear();
        }
    }

    private void sendToAll(byte[] all) {
        for (int from = 0; from <= all.length; from += ControlMessage.MAX_BODY) {
            int to = Math.min(all.length, from + ControlMessage.MAX_BODY);
            ControlMessage piece = new ControlMessage(Kind.ALLGATHER, 0, Arrays.copyOfRange(all, from, to));
            for (int rank = 0; rank < size; rank++) {
                network.send(rank, piece);
            }
        }
    }
}
