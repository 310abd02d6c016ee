package dev.tutti.runtime.status;

import dev.tutti.coll.Form;
import dev.tutti.runtime.collective.CollectiveLog;
import java.util.BitSet;
import java.util.List;

/**
 * One rank's collectives on one communicator.
 *
 * @param communicator the number that all its members know it by
 * @param name what this rank's messages call it
 * @param members by their numbers in the job; none once it is closed
 * @param last the signatures of the last calls, of which the final one has the number {@code count - 1}
 */
public record CallLog(
        long communicator,
        String name,
        State state,
        BitSet members,
        long count,
        long hash,
        List<Long> last,
        List<Pending> pending) {
    public enum State {
        OPEN,
        CLOSED,
        /** A collective has failed, after which the ranks' logs may rightly differ. */
        FAILED
    }

    /** A collective that has started and not ended. */
    public record Pending(long number, Form form) {}

    /** Returns the number of the oldest call whose signature is known. */
    long first() {
        return count - last.size();
    }

    long signature(long number) {
        return last.get((int) (number - first()));
    }

    String describe(long number) {
        return number >= first() && number < count ? CollectiveLog.describe(signature(number)) : "a collective";
    }
}
