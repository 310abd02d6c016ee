package dev.tutti;

/**
 * Where the ranks of a job meet, for a job that no launcher describes. Ranks may start in any order.
 *
 * @param rank this rank's number, from 0
 * @param size the number of ranks
 * @param address {@code host:port}, which rank 0 listens on and the others connect to; or the absolute path of a
 *     file that all hosts see, to which rank 0 writes where it listens
 * @param secret the same on all ranks, and known to nobody else
 */
public record Rendezvous(int rank, int size, String address, String secret) {
    /** The most ranks that a job can have. */
    public static final int MAX_SIZE = 65_536;

    /** Checks the arguments. */
    public Rendezvous {
        check(rank, size, secret);
    }

    static void check(int rank, int size, String secret) {
        if (size < 1 || size > MAX_SIZE) {
            throw new BadArgumentException("size", size + " is not from 1 to " + MAX_SIZE + ".");
        }
        if (rank < 0 || rank >= size) {
            throw new BadArgumentException("rank", rank + " is not from 0 to " + (size - 1) + ".");
        }
        if (secret.isEmpty()) {
            throw new BadArgumentException("secret", "is empty. Give every rank the same random text.");
        }
    }

    /** Leaves the secret out. */
    @Override
    public String toString() {
        return "rank " + rank + " of " + size + " at " + address;
    }
}
