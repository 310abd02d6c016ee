package dev.tutti.coll.tuned.catalogue;

import dev.tutti.Collective.Kind;
import java.util.List;

/** SimGrid's names for Open MPI's algorithms. */
final class SimGridNames {
    private SimGridNames() {}

    static List<String> of(Kind kind, String name) {
        return switch (kind) {
            case ALLGATHER, ALLGATHERV ->
                switch (name) {
                    case "recursive_doubling" -> List.of("rdb");
                    case "neighbor" -> List.of("ompi_neighborexchange");
                    case "bruck" -> List.of("ompi_bruck");
                    case "ring" -> List.of("mpich_ring");
                    default -> List.of();
                };
            case ALLREDUCE ->
                switch (name) {
                    case "recursive_doubling" -> List.of("rdb");
                    case "ring" -> List.of("lr");
                    case "segmented_ring" -> List.of("ompi_ring_segmented");
                    case "rabenseifner" -> List.of("rab", "rab_rdb");
                    default -> List.of();
                };
            case ALLTOALL, ALLTOALLV ->
                switch (name) {
                    case "linear" -> List.of("basic_linear", "ompi_basic_linear");
                    case "basic_linear" -> List.of("ompi_basic_linear");
                    case "modified_bruck" -> List.of("bruck");
                    case "pairwise" -> List.of("ring");
                    default -> List.of();
                };
            case BARRIER ->
                switch (name) {
                    case "linear" -> List.of("ompi_basic_linear");
                    case "double_ring" -> List.of("ompi_doublering");
                    case "recursive_doubling" -> List.of("ompi_recursivedoubling");
                    case "bruck" -> List.of("ompi_bruck");
                    case "two_proc" -> List.of("ompi_two_procs");
                    case "tree" -> List.of("ompi_tree");
                    default -> List.of();
                };
            case BCAST ->
                switch (name) {
                    case "basic_linear" -> List.of("flattree");
                    case "binomial" -> List.of("binomial_tree");
                    case "pipeline" -> List.of("ompi_pipeline");
                    case "split_binary_tree" -> List.of("ompi_split_bintree");
                    case "scatter_allgather" -> List.of("scatter_rdb_allgather");
                    case "scatter_allgather_ring" -> List.of("scatter_LR_allgather");
                    default -> List.of();
                };
            case GATHER, SCATTER -> List.of("ompi_" + name);
            case REDUCE ->
                switch (name) {
                    case "linear" -> List.of("ompi_basic_linear", "ompi_linear", "flat_tree");
                    case "in-order_binary" -> List.of("ompi_in_order_binary");
                    case "rabenseifner" -> List.of("ompi_rabenseifner", "rab", "scatter_gather");
                    default -> List.of("ompi_" + name);
                };
            case REDUCE_SCATTER ->
                switch (name) {
                    case "recursive_halving" -> List.of("ompi_basic_recursivehalving");
                    case "ring" -> List.of("ompi_ring");
                    case "butterfly" -> List.of("ompi_butterfly");
                    default -> List.of();
                };
            default -> List.of();
        };
    }
}
