package dev.tutti.runtime.membership;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * One participant's side of a group's consensuses, which all start in the same order. It keeps the messages of those
 * that have yet to start here, and answers for those that have ended.
 */
public final class ConsensusSequence {
    private record Early(int sender, ConsensusMessage message) {}

    private final int self;
    private final int size;
    private final Consensus.Network network;

    /** By ordinal. There are several if a caller has stopped waiting for one, which the others still need. */
    private final Map<Integer, Consensus> running = new HashMap<>();

    private final List<Early> early = new ArrayList<>();
    private int nextOrdinal;

    public ConsensusSequence(int self, int size, Consensus.Network network) {
        this.self = self;
        this.size = size;
        this.network = network;
    }

    /** Starts the next consensus with this participant's part of the {@link Tally}: flags, and at most one number. */
    public Consensus start(long flags, long... numbers) {
        int ordinal = nextOrdinal++;
        Consensus consensus = new Consensus(self, size, ordinal, Tally.of(self, flags, numbers), network);
        for (Iterator<Early> kept = early.iterator(); kept.hasNext(); ) {
            Early next = kept.next();
            if (next.message().ordinal() == ordinal) {
                consensus.receive(next.sender(), next.message());
                kept.remove();
            }
        }
        if (!consensus.advance()) {
            running.put(ordinal, consensus);
        }
        return consensus;
    }

    public void receive(int sender, ConsensusMessage message) {
        Consensus consensus = running.get(message.ordinal());
        if (consensus != null) {
            consensus.receive(sender, message);
            if (consensus.advance()) {
                running.remove(message.ordinal());
            }
        } else if (message.ordinal() - nextOrdinal >= 0) {
            early.add(new Early(sender, message));
        } else {
            message.answerOnceDecided().ifPresent(answer -> network.send(sender, answer));
        }
    }

    /** Notes that some participant has gone. */
    public void participantGone() {
        running.values().removeIf(Consensus::advance);
    }

    public boolean isRunning() {
        return !running.isEmpty();
    }
}
