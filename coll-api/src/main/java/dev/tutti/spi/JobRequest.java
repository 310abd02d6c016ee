package dev.tutti.spi;

import dev.tutti.Request;
import dev.tutti.Status;
import java.util.List;

/** A request that can wait on behalf of others of its job. Not for programs or plugins. */
public interface JobRequest extends Request {
    /** Implements {@link Request#awaitAny(List)} for a list that begins with this request. */
    int firstOf(List<? extends Request> requests);

    /** Implements {@link Request#awaitSome}, or {@link Request#testSome}, for a list that holds this request. */
    int[] someOf(Request[] requests, boolean wait);

    /** Implements {@link Request#awaitAll(List)} for a list that holds this request. */
    List<Status> allOf(Request[] requests);
}
