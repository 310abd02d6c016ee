package dev.tutti;

/** A collective ended early on another rank, or earlier on this one, and so the communicator cannot be used. */
public final class CommunicatorFailedException extends TuttiException {
    private final int rank;

    /** Makes a failure that began on the rank with that number in the job. */
    public CommunicatorFailedException(int rank, String message) {
        super(message);
        this.rank = rank;
    }

    /** Returns the number in the job of the rank where the failure began. */
    public int rank() {
        return rank;
    }
}
