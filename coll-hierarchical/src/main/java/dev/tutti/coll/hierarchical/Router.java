package dev.tutti.coll.hierarchical;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Shape;
import dev.tutti.coll.hierarchical.algorithm.AggregatedAlltoall;
import dev.tutti.coll.hierarchical.algorithm.HostChain;
import dev.tutti.coll.hierarchical.algorithm.HostGroups;
import dev.tutti.coll.hierarchical.algorithm.HostRing;
import dev.tutti.coll.hierarchical.algorithm.LeaderAllgather;
import dev.tutti.coll.hierarchical.algorithm.LeaderReduceScatter;
import dev.tutti.coll.hierarchical.algorithm.TreeGatherScatter;

/**
 * Chooses each call's route, by what is equal on all ranks. The bounds keep to the calls for which {@code tutti simulate}
 * finds a schedule here faster than tuned's, and {@code DefaultChoiceTest} holds them to that.
 *
 * @param insisted whether the user has asked for this component, which then takes a call that gains nothing too, as long
 *     as its scratch stays small
 */
record Router(HostGroups groups, long segmentSize, boolean insisted) {
    private static final long KIB = 1024;
    private static final CallRoute IN_PHASES = new CallRoute.InPhases();
    private static final CallRoute NO_GAIN =
            new CallRoute.HandedDown("At this size and placement, going by hosts gains nothing.");

    CallRoute route(Shape shape) {
        Kind kind = shape.kind();
        if (!shape.commutative() && !groups.isInRankOrder()) {
            return new CallRoute.HandedDown("The op does not commute, and the hosts' ranks are interleaved.");
        }
        return switch (kind) {
            case GATHER, SCATTER -> gatherOrScatter(kind, shape.bytes());
            case ALLGATHER -> allgather(shape.bytes());
            case ALLTOALL -> alltoall(shape.bytes());
            case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> reduceScatter(shape);
            default -> shape.commutative() && fillsPipeline(shape.bytes()) ? pipeline(kind) : IN_PHASES;
        };
    }

    /** A pipeline takes a round for each host, and for each rank of a host, to fill. */
    private boolean fillsPipeline(long bytes) {
        return bytes / segmentSize >= 2L * (groups.hosts() + groups.mostOnAHost());
    }

    /**
     * By default half a segment is sent eagerly on every transport, so a rank need not wait for the next in its chain. The
     * calls that could run in phases need that to gain.
     */
    private CallRoute pipeline(Kind kind) {
        return new CallRoute.Scheduled(
                switch (kind) {
                    case BCAST, REDUCE -> new HostChain(kind, groups, segmentSize / 2);
                    case ALLREDUCE -> new HostRing(kind, groups, segmentSize / 2);
                    default -> new HostRing(kind, groups, segmentSize);
                });
    }

    /** Long blocks cross the network once whatever the algorithm, so only short ones can gain, from fewer messages. */
    private CallRoute gatherOrScatter(Kind kind, long block) {
        boolean gains = groups.hosts() >= 3 && groups.size() >= 16 && block * groups.size() <= 64 * KIB;
        return block <= KIB && (gains || insisted)
                ? new CallRoute.Scheduled(new TreeGatherScatter(kind, groups))
                : NO_GAIN;
    }

    /** As for a gather; and each rank also pays for a message to each other rank of its host. */
    private CallRoute alltoall(long block) {
        boolean gains = groups.hosts() >= 2 * groups.mostOnAHost() && groups.size() >= 16;
        return block <= 256 && (gains || insisted) ? new CallRoute.Scheduled(new AggregatedAlltoall(groups)) : NO_GAIN;
    }

    private CallRoute allgather(long block) {
        // Where each host's ranks are in a row, tuned's ring crosses each link once too, with a few blocks to spare.
        boolean ringSuffices = groups.isInRankOrder() && !insisted;
        if (isLong(block)) {
            boolean gains = ringSuffices ? groups.hosts() <= 3 && block >= 2 * segmentSize : !doublingSuffices(block);
            return gains ? pipeline(Kind.ALLGATHER) : NO_GAIN;
        }
        boolean gains = groups.size() >= 8 && savesBytes(block, 128 * KIB) && !(ringSuffices && block > 2 * KIB);
        return gains || insisted ? new CallRoute.Scheduled(new LeaderAllgather(groups)) : NO_GAIN;
    }

    private CallRoute reduceScatter(Shape shape) {
        if (!shape.commutative()) {
            return new CallRoute.HandedDown(
                    "The op does not commute; a butterfly combines each host's ranks first anyway.");
        }
        long mean = shape.input().length() / shape.size();
        if (!isLong(mean)) {
            boolean gains = ranksPerHost() >= 6 && savesBytes(mean, 192 * KIB);
            return gains || insisted ? new CallRoute.Scheduled(new LeaderReduceScatter(shape.kind(), groups)) : NO_GAIN;
        }
        for (int rank = 0; rank < shape.size(); rank++) {
            if (shape.input(rank).length() / 4 > mean) {
                return new CallRoute.HandedDown("The blocks are too uneven for a pipeline.");
            }
        }
        return doublingSuffices(mean) ? NO_GAIN : pipeline(shape.kind());
    }

    /** A ring takes a round for each rank, which pays once a host's blocks fill a segment. */
    private boolean isLong(long block) {
        return block >= segmentSize / Math.min(16, ranksPerHost());
    }

    /** Without a leader, each rank of a host moves all blocks over its link. */
    private boolean savesBytes(long block, long least) {
        return block * groups.size() * (ranksPerHost() - 1) >= least && !doublingSuffices(block);
    }

    /** With a power of two of ranks dealt round the hosts, tuned's halving and doubling keep their long messages local. */
    private boolean doublingSuffices(long block) {
        int size = groups.size();
        return !insisted
                && !groups.isInRankOrder()
                && Integer.bitCount(size) == 1
                && block * size < (size < 64 ? 256 : 1024) * KIB;
    }

    private int ranksPerHost() {
        return groups.size() / groups.hosts();
    }
}
