package dev.tutti.runtime.membership;

import dev.tutti.runtime.membership.ControlMessage.Kind;
import java.util.BitSet;

/**
 * One round in which a coordinator asks which ranks still follow it. Connections deliver in order, so a rank that votes
 * has also heard every verdict that was sent before the round began.
 */
final class QuorumVote {
    private final ControlMessage request;
    private final BitSet expulsions;
    private final long deadline;
    private final BitSet asked = new BitSet();
    private final BitSet voters = new BitSet();

    /** {@code expulsions} are those that a quorum confirms. Without a quorum by the {@code deadline}, the vote fails. */
    QuorumVote(long number, BitSet expulsions, long deadline) {
        request = ControlMessage.ofNumbers(Kind.VOTE, 0, number);
        this.expulsions = expulsions;
        this.deadline = deadline;
    }

    /** Returns whether some ranks are more than half of an electorate, or half of it with its lowest rank. */
    static boolean isQuorum(BitSet ranks, BitSet electorate) {
        BitSet counted = (BitSet) ranks.clone();
        counted.and(electorate);
        int surplus = 2 * counted.cardinality() - electorate.cardinality();
        return surplus > 0 || (surplus == 0 && counted.nextSetBit(0) == electorate.nextSetBit(0));
    }

    /** Asks those of some ranks that have not been asked. */
    void ask(BitSet ranks, FailureDetector.Network network) {
        BitSet fresh = (BitSet) ranks.clone();
        fresh.andNot(asked);
        for (int rank = fresh.nextSetBit(0); rank >= 0; rank = fresh.nextSetBit(rank + 1)) {
            network.send(rank, request);
            asked.set(rank);
        }
    }

    /** Forgets a rank whose connection is new. */
    void askAgain(int rank) {
        asked.clear(rank);
    }

    void count(int rank, ControlMessage vote) {
        if (vote.number(0) == request.number(0)) {
            voters.set(rank);
        }
    }

    BitSet voters() {
        return voters;
    }

    BitSet expulsions() {
        return expulsions;
    }

    boolean hasExpired(long now) {
        return now >= deadline;
    }
}
