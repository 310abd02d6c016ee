package dev.tutti.base.algorithm;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.allgather.Allgathers;
import dev.tutti.base.algorithm.allreduce.Allreduces;
import dev.tutti.base.algorithm.alltoall.Alltoalls;
import dev.tutti.base.algorithm.barrier.Barriers;
import dev.tutti.base.algorithm.bcast.Bcasts;
import dev.tutti.base.algorithm.gather.Gathers;
import dev.tutti.base.algorithm.neighbor.NeighborExchange;
import dev.tutti.base.algorithm.reduce.Reduces;
import dev.tutti.base.algorithm.reducescatter.ReduceScatters;
import dev.tutti.base.algorithm.scan.Scans;
import dev.tutti.base.algorithm.scatter.Scatters;
import dev.tutti.coll.Algorithm;
import dev.tutti.mca.text.Spelling;
import java.util.ArrayList;
import java.util.List;

/** Every built-in algorithm for intracommunicators. Each collective's package lists its own. */
public final class AlgorithmCatalogue {
    private AlgorithmCatalogue() {}

    /** Returns a collective's algorithms. Open MPI's number n is at index n - 1, and the first runs every shape. */
    public static List<Algorithm> of(Kind kind) {
        return switch (kind) {
            case BARRIER -> Barriers.all();
            case BCAST -> Bcasts.all();
            case GATHER -> Gathers.all();
            case GATHERV -> Gathers.varying();
            case SCATTER -> Scatters.all();
            case SCATTERV -> Scatters.varying();
            case ALLGATHER -> Allgathers.all();
            case ALLGATHERV -> Allgathers.varying();
            case ALLTOALL -> Alltoalls.all();
            case ALLTOALLV -> Alltoalls.varying();
            case ALLTOALLW -> Alltoalls.typed();
            case REDUCE -> Reduces.all();
            case ALLREDUCE -> Allreduces.all();
            case REDUCE_SCATTER -> ReduceScatters.varying();
            case REDUCE_SCATTER_BLOCK -> ReduceScatters.all();
            case SCAN -> Scans.inclusive();
            case EXSCAN -> Scans.exclusive();
            case NEIGHBOR_ALLGATHER, NEIGHBOR_ALLGATHERV, NEIGHBOR_ALLTOALL, NEIGHBOR_ALLTOALLV, NEIGHBOR_ALLTOALLW ->
                List.of(new NeighborExchange(kind));
        };
    }

    /**
     * Returns the algorithm with exactly this name, such as {@code ring}.
     *
     * @throws IllegalArgumentException if the collective has none
     */
    public static Algorithm named(Kind kind, String name) {
        List<String> names = new ArrayList<>();
        for (Algorithm algorithm : of(kind)) {
            if (algorithm.name().equals(name)) {
                return algorithm;
            }
            names.add(algorithm.name());
        }
        throw new IllegalArgumentException(kind + " has no built-in algorithm \"" + name + "\". "
                + Spelling.didYouMean(name, names) + "The choices are: " + String.join(", ", names) + ".");
    }
}
