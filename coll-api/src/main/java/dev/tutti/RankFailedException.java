package dev.tutti;

/** A call needed a rank that has died, or has left the job. */
public final class RankFailedException extends TuttiException {
    private final int rank;

    /** Makes a failure for the rank with that number in the job. */
    public RankFailedException(int rank, String message) {
        super(message);
        this.rank = rank;
    }

    /** Returns the lost rank's number in the job, as a {@link Group} has it. */
    public int rank() {
        return rank;
    }
}
