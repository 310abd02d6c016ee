package dev.tutti.spi;

import java.util.Map;

/**
 * The transfers of values that cannot be built from a communicator's public calls. The runtime's communicators implement
 * it, for the default methods of {@code dev.tutti.ValueMessaging}.
 *
 * @param <D> the type of buffers
 * @param <R> the type of requests
 */
public interface ValueTransfers<D, R> {
    /** Gives the buffers of a sparse exchange's messages as they arrive. It runs none of the program's code. */
    interface Inbox<D> {
        D allocate(int source, long bytes, int codecSignature);
    }

    /** Starts a receive, and returns a {@code ValueRequest} for it. */
    R receiveValue(IncomingValue<D, ?> value, int source, int tag);

    /**
     * Runs one sparse exchange, as a collective.
     *
     * @param shuffle whether the program's call is {@code shuffle} rather than {@code exchange}
     * @param messages a buffer for some of the ranks
     * @param vote any number
     * @return the greatest of the ranks' votes
     */
    long exchangeMessages(boolean shuffle, Map<Integer, D> messages, int codecSignature, Inbox<D> inbox, long vote);
}
