package dev.tutti;

import java.util.List;
import java.util.Locale;

/**
 * What the ranks of a job were doing at one moment. Ranks go by their numbers in {@link Job#world}, except within the
 * description of a call, which uses those of its communicator.
 *
 * @param ranks all of the job's ranks, in order
 * @param cycle ranks of which each waits for the next, and the last for the first; or none
 * @param findings sentences on what looks wrong, such as a receive beside a message with another tag
 */
public record JobStatus(List<Rank> ranks, List<Integer> cycle, List<String> findings) {
    /** Copies the lists. */
    public JobStatus {
        ranks = List.copyOf(ranks);
        cycle = List.copyOf(cycle);
        findings = List.copyOf(findings);
    }

    /** What a rank is doing. */
    public enum State {
        /** It has not reached the job. */
        NOT_JOINED,
        /** It is in {@code join()}. */
        JOINING,
        /** None of its threads waits in a call. */
        COMPUTING,
        /** One of its threads waits in a call. */
        WAITING,
        /** It did not answer in time: its process may be stopped. */
        NOT_ANSWERING,
        /** It has closed its job. */
        LEFT,
        /** It has died, aborted or been put out of the job. */
        FAILED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One rank. Long lists are cut to their first entries.
     *
     * @param detail how it failed, why it holds a sender up, or what the lists leave out; else empty
     * @param pending the calls that its threads wait in, and then its unfinished requests
     * @param unmatched the messages that have reached it, and that it has not received
     * @param lastCollectives those of the communicators that it uses, the latest of each last
     */
    public record Rank(
            int rank,
            State state,
            String detail,
            List<Call> pending,
            List<Unmatched> unmatched,
            List<String> lastCollectives) {
        /** Copies the lists. */
        public Rank {
            pending = List.copyOf(pending);
            unmatched = List.copyOf(unmatched);
            lastCollectives = List.copyOf(lastCollectives);
        }
    }

    /**
     * A call that has not ended.
     *
     * @param description continues the sentence "Rank 3 waits for ..."
     * @param waitsFor the ranks that it waits for directly, as far as they are known
     * @param thread the name of the thread that waits in it; empty for a request that no thread waits for
     * @param source where the program made that thread wait, as a line of a stack trace; or empty
     * @param millis for how long that thread has waited
     */
    public record Call(String description, List<Integer> waitsFor, String thread, String source, long millis) {
        /** Copies the list. */
        public Call {
            waitsFor = List.copyOf(waitsFor);
        }
    }

    /** A message that no receive has matched. */
    public record Unmatched(int source, int tag, long bytes, String communicator) {}

    /** Returns the report for people, in several lines. Ranks that do the same are listed together. */
    @Override
    public String toString() {
        return StatusText.of(this);
    }
}
