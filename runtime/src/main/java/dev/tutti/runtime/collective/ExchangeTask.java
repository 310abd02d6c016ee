package dev.tutti.runtime.collective;

import dev.tutti.Data;
import dev.tutti.coll.Task;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.UnexpectedMessage;
import dev.tutti.spi.ValueTransfers;
import java.util.Map;

/**
 * A sparse exchange, in which no rank knows who sends to it. It is the algorithm NBX of Hoefler, Siebert and Lumsdaine:
 *
 * <ol>
 *   <li>A rank sends its messages synchronously, and from then on receives whatever comes.
 *   <li>Once its own have all been matched, it enters a non-blocking barrier.
 *   <li>When the barrier ends, every rank's messages have been matched, so no more will come.
 * </ol>
 *
 * The messages and the barrier each have a channel, whose tag keeps them from those of any other call. The barrier is by
 * dissemination, in log p rounds, and spreads the greatest of the ranks' votes as it goes.
 */
final class ExchangeTask implements Task {
    private final MatchingContext matching;
    private final int rank;
    private final TaskChannel barrier;
    private final TaskChannel messages;
    private final Map<Integer, Data> outgoing;
    private final int codecSignature;
    private final ValueTransfers.Inbox<Data> inbox;
    private final long[] greatest = new long[1];
    private final long[] heard = new long[1];

    /** How far the barrier's next message goes. */
    private long distance = 1;

    ExchangeTask(
            ChannelTable channels,
            MatchingContext matching,
            Map<Integer, Data> outgoing,
            int codecSignature,
            ValueTransfers.Inbox<Data> inbox,
            long vote) {
        this.matching = matching;
        rank = channels.rank();
        barrier = channels.open(ChannelTable.RUNTIME_LAYER, null);
        messages = channels.open(ChannelTable.RUNTIME_LAYER, null);
        this.outgoing = outgoing;
        this.codecSignature = codecSignature;
        this.inbox = inbox;
        greatest[0] = vote;
        heard[0] = vote;
    }

    /** Returns the greatest vote, once the task has ended. */
    long result() {
        return greatest[0];
    }

    @Override
    public void start() {
        for (Map.Entry<Integer, Data> message : outgoing.entrySet()) {
            messages.sendSynchronous(message.getValue(), message.getKey(), codecSignature);
        }
    }

    @Override
    public boolean test() {
        for (UnexpectedMessage message : messages.arrivals()) {
            int source = matching.peerOf(message.sender());
            messages.receive(message, inbox.allocate(source, message.length(), (int) message.signature()));
        }
        // A long message that still comes in does not hold up a barrier that has begun.
        boolean entered = messages.idle() || distance > 1;
        return entered && advanceBarrier() && messages.idle();
    }

    @Override
    public void close() {
        messages.close();
        barrier.close();
    }

    /** Returns whether the barrier has ended. */
    private boolean advanceBarrier() {
        int size = matching.peers();
        while (barrier.idle()) {
            greatest[0] = Math.max(greatest[0], heard[0]);
            if (distance >= size) {
                return true;
            }
            barrier.receive(Data.of(heard), 0, Long.BYTES, Math.floorMod(rank - distance, size));
            barrier.send(Data.of(greatest), 0, Long.BYTES, Math.floorMod(rank + distance, size));
            distance *= 2;
        }
        return false;
    }
}
