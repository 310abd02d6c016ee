package dev.tutti.tools.simulate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class VariantTest {
    @Test
    void aVariantIsTimedAsAnotherOnlyIfTheirSchedulesAreEqual() {
        List<Variant> twins = Stream.of(Kind.values())
                .flatMap(kind -> AlgorithmCatalogue.of(kind).stream())
                .flatMap(algorithm -> Stream.of(
                                Options.DEFAULT,
                                Options.DEFAULT.withSegmentSize(16).withMaxRequests(2))
                        .map(options -> new Variant(algorithm, options)))
                .filter(variant -> !variant.canonical().equals(variant))
                .toList();

        assertThat(twins).hasSize(2).allSatisfy(variant -> {
            for (int rank = 0; rank < 7; rank++) {
                Shape shape = Shape.of(variant.algorithm().kind(), 7, 1000)
                        .withRank(rank)
                        .withOptions(variant.options());
                assertThat(Schedule.of(variant.canonical().algorithm(), shape).steps())
                        .isEqualTo(Schedule.of(variant.algorithm(), shape).steps());
            }
        });
    }

    @Test
    void aVariantIsNamedByTheOptionsThatItsAlgorithmDeclares() {
        Options options = Options.DEFAULT.withSegmentSize(16).withChainFanout(2).withRadix(8);
        Algorithm plugin = new NamedAlgorithm(Kind.BCAST, "wide", "Never planned.", Set.of(Options.Key.RADIX)) {
            @Override
            public void plan(Shape shape, Schedule.Builder schedule) {
                throw new AssertionError();
            }
        };
        assertThat(new Variant(plugin, options)).hasToString("wide/fanout=8");
        assertThat(new Variant(AlgorithmCatalogue.named(Kind.BCAST, "chain"), options))
                .hasToString("chain/16/fanout=2");
        assertThat(new Variant(AlgorithmCatalogue.named(Kind.BCAST, "basic_linear"), options))
                .hasToString("basic_linear");
    }
}
