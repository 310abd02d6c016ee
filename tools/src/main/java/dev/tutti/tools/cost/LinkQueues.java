package dev.tutti.tools.cost;

/**
 * When each link is next free. A message takes its turn on the link that it leaves by and on the one that it enters by,
 * first come, first served, and arrives one latency after it has had both.
 */
final class LinkQueues {
    private final Network network;
    private final int ranks;
    /** Each rank's own link, and then each host's. */
    private final double[] outward;

    private final double[] inward;
    private double left;

    LinkQueues(Network network, int ranks) {
        this.network = network;
        this.ranks = ranks;
        outward = new double[2 * ranks];
        inward = new double[2 * ranks];
    }

    /**
     * Returns when a message arrives.
     *
     * @param queued when it takes its place in the queues, as do all sends of a round together
     * @param ready when its sender has paid the overhead for it
     */
    double carry(SimulatedRank from, SimulatedRank to, long bytes, double queued, double ready) {
        boolean local = from.host == to.host;
        Network.Link link = local ? network.within() : network.between();
        int out = local ? from.number : ranks + from.host;
        int in = local ? to.number : ranks + to.host;
        double wire = (double) bytes * link.perByte();
        outward[out] = later(outward[out], queued) + wire;
        inward[in] = later(inward[in], queued) + wire;
        left = later(outward[out], ready + wire);
        return later(left, inward[in]) + link.latency();
    }

    /** Returns when the last byte of the latest message left its sender. */
    double left() {
        return left;
    }

    /** Faster than {@link Math#max}, which minds NaN and the sign of zero. */
    static double later(double a, double b) {
        return a > b ? a : b;
    }
}
