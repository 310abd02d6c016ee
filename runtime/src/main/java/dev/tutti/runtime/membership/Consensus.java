package dev.tutti.runtime.membership;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Gives all survivors of a group the same summary of one number from each participant, whichever die meanwhile. It is
 * the rotating-coordinator algorithm for a perfect failure detector, and is behind {@code agree} and {@code shrink}.
 *
 * <ol>
 *   <li>Each participant sends its number to all, and makes a summary once it has each one's number or verdict.
 *   <li>The participants take turns. Each sends its summary to all, which replace their own with it.
 * </ol>
 *
 * From the turn of the first participant that survives, all hold the same summary, and it counts every survivor's
 * number. This rests on the {@link FailureDetector} never calling a rank gone that goes on. One that has decided owes
 * the others nothing, so it may leave. The price is 2p(p - 1) messages in p + 1 steps. No step depends on time.
 */
public final class Consensus {
    /** The number of a participant that has given none. */
    public static final long ABSENT = -1;

    /** The two kinds of message. A participant sends one of each to each other. */
    public enum Phase {
        PROPOSAL,
        SUMMARY
    }

    /** Participants are numbered from 0, alike on all of them. */
    public interface Network {
        /** The numbers are never changed afterwards. */
        void send(int participant, Phase phase, long[] numbers);

        /** Asks for one later call of {@link #received}: when the message has come, or its sender is gone. */
        void expect(int participant, Phase phase, int count);
    }

    private static final int PROPOSING = -1;

    private final int self;
    private final int size;
    private final UnaryOperator<long[]> summarise;
    private final Network network;

    /** The proposals, and from the first turn on the summary. */
    private long[] numbers;

    private int turn = PROPOSING;
    private int awaited;

    /** {@code summarise} takes each participant's number or {@link #ABSENT}, and returns equally many on all. */
    public Consensus(int self, int size, UnaryOperator<long[]> summarise, Network network) {
        this.self = self;
        this.size = size;
        this.summarise = summarise;
        this.network = network;
        numbers = new long[size];
        Arrays.fill(numbers, ABSENT);
    }

    /** Starts this participant's part. */
    public void propose(long number) {
        numbers[self] = number;
        awaited = size - 1;
        for (int other = 0; other < size; other++) {
            if (other != self) {
                network.expect(other, Phase.PROPOSAL, 1);
            }
        }
        sendToAll(Phase.PROPOSAL, new long[] {number});
        advance();
    }

    /** Takes an expected message, or null if its sender is gone. */
    public void received(int participant, long @Nullable [] message) {
        if (message != null && turn == PROPOSING) {
            numbers[participant] = message[0];
        } else if (message != null) {
            numbers = message;
        }
        awaited--;
        advance();
    }

    public boolean isDecided() {
        return turn == size;
    }

    /** Returns the summary, once it is decided. */
    public long[] decision() {
        return numbers;
    }

    private void advance() {
        while (awaited == 0 && turn < size) {
            if (turn++ == PROPOSING) {
                numbers = summarise.apply(numbers);
            }
            if (turn == self) {
                sendToAll(Phase.SUMMARY, numbers);
            } else if (turn < size) {
                awaited = 1;
                network.expect(turn, Phase.SUMMARY, numbers.length);
            }
        }
    }

    private void sendToAll(Phase phase, long[] message) {
        for (int other = 0; other < size; other++) {
            if (other != self) {
                network.send(other, phase, message);
            }
        }
    }
}
