package dev.tutti;

/**
 * A receive of a value that is under way. Its status tells who sent the value.
 *
 * @param <T> the value's type
 */
public interface ValueRequest<T> extends Request {
    /**
     * Waits as {@link #await} does, and returns the value. The first call decodes it, on the calling thread, and later
     * ones return the same object.
     *
     * @throws TuttiException if the receive failed or was cancelled, or the codec refuses the bytes
     */
    T value();
}
