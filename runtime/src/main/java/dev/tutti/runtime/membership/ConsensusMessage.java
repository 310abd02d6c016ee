package dev.tutti.runtime.membership;

import java.util.Optional;

/**
 * A message between two participants of a {@link Consensus}.
 *
 * @param ordinal which of their group's consensuses it belongs to; it may wrap around
 * @param tally empty in a COMMIT
 */
public record ConsensusMessage(int ordinal, Step step, Tally tally) {
    /** "Up" is from a child to its parent, and "down" the other way. */
    public enum Step {
        /** Up: the tally of the sender's subtree. */
        PROPOSE,
        /** Down: the result. */
        PREPARE,
        /** Up: the result, which all of the sender's subtree holds. */
        ACK,
        /** To each that has sent the result: all hold it, so it is final. */
        COMMIT
    }

    static ConsensusMessage commit(int ordinal) {
        return new ConsensusMessage(ordinal, Step.COMMIT, Tally.EMPTY);
    }

    /** Returns what a participant that has decided must answer. That takes no state, so it may forget the consensus. */
    public Optional<ConsensusMessage> answerOnceDecided() {
        return step == Step.PREPARE || step == Step.ACK ? Optional.of(commit(ordinal)) : Optional.empty();
    }
}
