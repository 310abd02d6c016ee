package dev.tutti.tools.cost;

import java.util.function.IntUnaryOperator;

/**
 * The machine that schedules are costed on. Times are in nanoseconds.
 *
 * @param between the link of each host, which its ranks share
 * @param within the link of each rank to the others of its host
 * @param hosts the number of each rank's host
 * @param overhead a rank's own time for each send, and for each receive
 * @param eagerLimit a longer message waits for its receive, and its send lasts until it has arrived; -1 if all do
 */
public record Network(
        Link between,
        Link within,
        IntUnaryOperator hosts,
        double overhead,
        long eagerLimit,
        double reducePerByte,
        double copyPerByte) {
    /** A link that carries one message at a time in each direction. */
    public record Link(double latency, double perByte) {}

    public int hostOf(int rank) {
        return hosts.applyAsInt(rank);
    }
}
