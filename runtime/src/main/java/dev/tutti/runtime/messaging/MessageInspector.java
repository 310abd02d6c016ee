package dev.tutti.runtime.messaging;

import dev.tutti.runtime.progress.AsyncOperation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads a rank's queues and frame counts for the job's status report. The caller holds the engine's lock. */
public final class MessageInspector {
    private final MessageLayer messages;
    private final int size;

    public MessageInspector(MessageLayer messages, int size) {
        this.messages = messages;
        this.size = size;
    }

    public int jobSize() {
        return size;
    }

    /** Returns the numbers in the job of the ranks that are not gone. */
    public Set<Integer> presentNumbers() {
        return IntStream.range(0, size)
                .filter(rank -> messages.peer(rank).gone == null)
                .mapToObj(messages.numbers()::number)
                .collect(Collectors.toSet());
    }

    /** Returns the program's sends and receives that have not ended. */
    public List<AsyncOperation<?>> transfers() {
        List<AsyncOperation<?>> found = new ArrayList<>(messages.matcher().wildcards());
        for (int rank = 0; rank < size; rank++) {
            for (Receive receive : messages.matcher().postedFor(rank)) {
                if (Frame.layer(receive.context) == 0) {
                    found.add(receive);
                }
            }
            for (Send send : messages.peer(rank).out.pending()) {
                if (Frame.layer(send.context) == 0) {
                    found.add(send);
                }
            }
        }
        return found;
    }

    /** Returns the program's messages from one rank that no receive has matched. */
    public List<UnexpectedMessage> unmatchedFrom(int rank) {
        List<UnexpectedMessage> found = new ArrayList<>();
        for (UnexpectedMessage message : messages.matcher().unexpectedFrom(rank)) {
            if (message.layer() == 0) {
                found.add(message);
            }
        }
        return found;
    }

    /** Explains that a sender is blocked because this rank's backlog budget is used up, if that is so. */
    public Optional<String> overflow() {
        RtsQueue refused = messages.budget().refused();
        return refused == null || !refused.blocksSender()
                ? Optional.empty()
                : Optional.of("it can hold no more messages from rank " + refused.peer
                        + " that it has not asked for: job_backlog_limit allows it "
                        + (messages.budget().limit() >> 10)
                        + " KiB. Receive them sooner, give it a larger heap (-Xmx), or raise job_backlog_limit");
    }

    /** Returns this rank's id for a message's matching context. */
    public static long contextOf(UnexpectedMessage message) {
        return Frame.contextId(message.context);
    }

    /**
     * Returns the number of frames sent to the ranks that are not gone, without heartbeats. A first frame that waits for
     * its connection counts as sent, so that the wait is not taken for a deadlock.
     */
    public long framesSent() {
        long frames = 0;
        for (int rank = 0; rank < size; rank++) {
            Peer peer = messages.peer(rank);
            if (peer.gone == null) {
                frames += peer.out.frames() == 0 && peer.out.isBusy() ? 1 : peer.out.frames() - peer.heartbeatsSent;
            }
        }
        return frames;
    }

    /** Returns the number of frames received from the ranks that are not gone, without heartbeats. */
    public long framesReceived() {
        long frames = 0;
        for (int rank = 0; rank < size; rank++) {
            Peer peer = messages.peer(rank);
            frames += peer.gone == null ? peer.framesReceived - peer.heartbeatsReceived : 0;
        }
        return frames;
    }

    /** Returns the number of frames sent to a rank, or -1 while a send to it is pending. */
    public long framesSentTo(int rank) {
        Outbound out = messages.peer(rank).out;
        return out.pending().isEmpty() ? out.frames() : -1;
    }

    public long framesReceivedFrom(int rank) {
        return messages.peer(rank).framesReceived;
    }

    /** Returns how many ranks this one knows to be gone. */
    public int gone() {
        int gone = 0;
        for (int rank = 0; rank < size; rank++) {
            gone += messages.peer(rank).gone == null ? 0 : 1;
        }
        return gone;
    }
}
