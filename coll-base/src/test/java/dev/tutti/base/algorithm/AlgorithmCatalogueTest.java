package dev.tutti.base.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Step;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class AlgorithmCatalogueTest {
    @Test
    void reductionsHaveOpenMpisNamesAndNumbers() {
        assertThat(names(Kind.ALLREDUCE))
                .isEqualTo(
                        "basic_linear nonoverlapping recursive_doubling ring segmented_ring rabenseifner allgather_reduce");
        assertThat(names(Kind.REDUCE))
                .isEqualTo("linear chain pipeline binary binomial in-order_binary rabenseifner knomial");
        assertThat(names(Kind.REDUCE_SCATTER))
                .isEqualTo("non-overlapping recursive_halving ring butterfly recursive_doubling pairwise");
        assertThat(names(Kind.REDUCE_SCATTER_BLOCK))
                .isEqualTo("basic_linear recursive_doubling recursive_halving butterfly pairwise");
        assertThat(names(Kind.SCAN)).isEqualTo("linear recursive_doubling");
        assertThat(names(Kind.EXSCAN)).isEqualTo("linear recursive_doubling");
    }

    @Test
    void aPipelineOfMillionsOfSegmentsIsOneStep() {
        Shape shape = Shape.of(Kind.REDUCE, 4, 1L << 32).withRank(1).withOptions(Options.DEFAULT.withSegmentSize(1024));
        assertThat(Schedule.of(AlgorithmCatalogue.of(Kind.REDUCE).get(2), shape).steps())
                .singleElement()
                .isInstanceOfSatisfying(
                        Step.Pipeline.class, loop -> assertThat(loop.rounds()).isGreaterThan(1L << 22));
    }

    private static String names(Kind kind) {
        return AlgorithmCatalogue.of(kind).stream().map(Algorithm::name).collect(Collectors.joining(" "));
    }
}
