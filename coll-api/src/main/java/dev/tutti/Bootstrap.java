package dev.tutti;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a rank finds its job through a framework's own key-value store or allgather, so that nobody chooses an address.
 * Rank 0 listens on a free port, and the framework carries its addresses to the other ranks.
 *
 * @param rank this rank's number, from 0
 * @param size the number of ranks
 * @param secret long random text that all ranks have and nobody else, best new for each job. It is never given to the
 *     exchange.
 * @param exchange what carries the addresses
 */
public record Bootstrap(int rank, int size, String secret, Exchange exchange) {
    /**
     * A store or an allgather. Tutti calls it only during {@link Tutti.Builder#join}, on a thread of its own, which it
     * interrupts when the join times out or is interrupted. What it throws becomes the cause of the join's failure.
     * The bytes are UTF-8 text. A job of one rank makes no call.
     */
    public sealed interface Exchange permits Store, Allgather {}

    /** A key-value store that all ranks reach. A job uses one key, of letters, digits and a hyphen. */
    public non-sealed interface Store extends Exchange {
        /** Sets a key's value, in place of any that it had. */
        void put(String key, byte[] value) throws Exception;

        /** Returns a key's value. If it has none yet, this may wait for one, or return null to be asked again. */
        byte @Nullable [] get(String key) throws Exception;
    }

    /** An allgather among the same ranks. A join calls it once on each. */
    @FunctionalInterface
    public non-sealed interface Allgather extends Exchange {
        /** Returns the bytes of every rank, in rank order. Their lengths differ. */
        List<byte[]> allgather(byte[] mine) throws Exception;
    }

    /** Checks the arguments. */
    public Bootstrap {
        Rendezvous.check(rank, size, secret);
        if (exchange == null) {
            throw new BadArgumentException("exchange", "is missing. Give a store or an allgather.");
        }
    }

    /** Returns a way to join through a key-value store. */
    public static Bootstrap of(int rank, int size, String secret, Store store) {
        return new Bootstrap(rank, size, secret, store);
    }

    /** Returns a way to join through an allgather. */
    public static Bootstrap of(int rank, int size, String secret, Allgather allgather) {
        return new Bootstrap(rank, size, secret, allgather);
    }

    /** Leaves the secret out. */
    @Override
    public String toString() {
        return "rank " + rank + " of " + size + " through " + (exchange instanceof Store ? "a store" : "an allgather");
    }
}
