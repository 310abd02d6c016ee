package dev.tutti.spi;

import dev.tutti.Request;
import java.util.List;

/** A request that can wait on behalf of others of its job. Not for programs or plugins. */
public interface JobRequest extends Request {
    /** Implements {@link Request#awaitAny(List)} for a list that holds this request. */
    int firstOf(List<? extends Request> requests);

    /** Implements {@link Request#awaitSome}, or {@link Request#testSome}, for a list that holds this request. */
    int[] someOf(List<? extends Request> requests, boolean wait);

    /** Waits until all in a list that holds this request have ended, and throws as soon as one has failed. */
    void allOf(List<? extends Request> requests);
}
