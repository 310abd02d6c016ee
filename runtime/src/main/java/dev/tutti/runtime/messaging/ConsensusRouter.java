package dev.tutti.runtime.messaging;

import dev.tutti.runtime.membership.Consensus;
import dev.tutti.runtime.membership.ConsensusMessage;
import dev.tutti.runtime.membership.ConsensusMessage.Step;
import dev.tutti.runtime.membership.ConsensusSequence;
import dev.tutti.runtime.membership.Tally;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Carries the messages of a rank's {@link Consensus}es in AGREE frames. They are not matched, because a rank must answer
 * some after its own call has returned, even if it has closed the communicator. Nor does a revocation stop them.
 */
public final class ConsensusRouter {
    /** Added to a frame's step if the next AGREE frame from that peer goes on with the same message. */
    private static final int MORE = 1 << 8;

    private static final Step[] STEPS = Step.values();

    /** A communicator's peers as participants: in the order of the job, which both groups of an intercommunicator share. */
    final class Participants implements Consensus.Network {
        private final MatchingContext matching;
        private final int[] jobRanks;
        private final ConsensusSequence sequence;

        private Participants(MatchingContext matching) {
            this.matching = matching;
            jobRanks = inOrder(matching);
            sequence = new ConsensusSequence(Arrays.binarySearch(jobRanks, messages.rank()), jobRanks.length, this);
        }

        @Override
        public void send(int participant, ConsensusMessage message) {
            int jobRank = jobRanks[participant];
            write(messages.peer(jobRank), matching.idAt(matching.peerOf(jobRank)), matching.id(), message);
        }

        @Override
        public boolean isGone(int participant) {
            return messages.peer(jobRanks[participant]).gone != null;
        }
    }

    private final MessageLayer messages;
    private final int jobSize;

    /** Those with a consensus under way, by context id. It goes on if the communicator is closed. */
    private final Map<Long, Participants> running = new HashMap<>();

    /** The first frames of long messages, by sender. */
    private final Map<Peer, ByteArrayOutputStream> incomplete = new HashMap<>();

    ConsensusRouter(MessageLayer messages, int jobSize) {
        this.messages = messages;
        this.jobSize = jobSize;
    }

    /** Returns the job's rank of each participant of a communicator's consensuses. */
    public static int[] inOrder(MatchingContext matching) {
        int[] jobRanks = matching.jobRanks();
        Arrays.sort(jobRanks);
        return jobRanks;
    }

    /** Starts a communicator's next consensus: see {@link ConsensusSequence#start}. */
    public Consensus start(MatchingContext matching, long flags, long... numbers) {
        Participants participants = participantsOf(matching);
        Consensus consensus = participants.sequence.start(flags, numbers);
        if (participants.sequence.isRunning()) {
            running.put(matching.id(), participants);
        }
        messages.push();
        return consensus;
    }

    /** Takes an AGREE frame, and returns whether it was well formed. */
    boolean receive(Peer sender, long id, long word1, long sendersId, MemorySegment payload) {
        int step = Frame.length(word1) & ~MORE;
        ByteArrayOutputStream bytes = incomplete.computeIfAbsent(sender, _ -> new ByteArrayOutputStream());
        if (step >= STEPS.length || bytes.size() + payload.byteSize() > Tally.longest(jobSize)) {
            return false;
        }
        bytes.writeBytes(payload.toArray(ValueLayout.JAVA_BYTE));
        if ((Frame.length(word1) & MORE) != 0) {
            return true;
        }
        incomplete.remove(sender);
        Optional<Tally> tally = Tally.decode(bytes.toByteArray(), jobSize);
        return tally.isPresent()
                && route(sender, id, sendersId, new ConsensusMessage(Frame.tag(word1), STEPS[step], tally.get()));
    }

    void peerGone(Peer peer) {
        incomplete.remove(peer);
        for (Participants participants : running.values()) {
            participants.sequence.participantGone();
        }
        running.values().removeIf(participants -> !participants.sequence.isRunning());
    }

    private boolean route(Peer sender, long id, long sendersId, ConsensusMessage message) {
        MatchingContext open = messages.matcher().contexts().get(id);
        if (open != null && !open.has(sender.rank)) {
            return false;
        }
        Participants participants = open != null ? participantsOf(open) : running.get(id);
        int participant = participants == null ? -1 : Arrays.binarySearch(participants.jobRanks, sender.rank);
        if (participants == null || participant < 0) {
            message.answerOnceDecided().ifPresent(answer -> write(sender, sendersId, id, answer));
            return true;
        }
        participants.sequence.receive(participant, message);
        if (!participants.sequence.isRunning()) {
            running.remove(id);
        }
        return true;
    }

    private Participants participantsOf(MatchingContext matching) {
        if (matching.participants == null) {
            matching.participants = new Participants(matching);
        }
        return matching.participants;
    }

    private static void write(Peer receiver, long receiversId, long id, ConsensusMessage message) {
        byte[] bytes = message.tally().encode();
        for (int from = 0, to; from < bytes.length; from = to) {
            to = Math.min(bytes.length, from + receiver.out.maxPayload());
            int step = message.step().ordinal() | (to < bytes.length ? MORE : 0);
            receiver.out.control(
                    receiversId,
                    Frame.word1(Frame.AGREE, step, message.ordinal()),
                    id,
                    Arrays.copyOfRange(bytes, from, to));
        }
    }
}
