package dev.tutti.spi;

import java.util.List;

/**
 * MPI's multiple completion: the waits for any, some or all of several requests. The runtime's requests implement it, so
 * that the static methods of {@code dev.tutti.Request} can hand a list to its first request, which knows its job.
 *
 * @param <R> the type of requests
 * @param <S> the type of their statuses
 */
public interface MultipleCompletion<R, S> {
    /** Implements {@code awaitAny} for a list that begins with this request. */
    int firstOf(List<? extends R> requests);

    /** Implements {@code awaitSome}, or {@code testSome}, for a list that begins with this request. */
    int[] someOf(List<? extends R> requests, boolean wait);

    /** Implements {@code awaitAll} for a list that holds this request. */
    List<S> allOf(R[] requests);
}
