package dev.tutti;

/** A message was longer than the buffer that received it, or was not the size that a collective expected. */
public final class TruncationException extends TuttiException {
    /** Makes a failure whose message gives both sizes. */
    public TruncationException(String message) {
        super(message);
    }
}
