package dev.tutti.system.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.coll.tuned.TunedComponent;
import dev.tutti.mca.Parameter;
import dev.tutti.testkit.Conformance;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** Runs every algorithm that tuned can be told to use, with random options, against the model. */
@Tag("slow")
class CatalogueTest {
    private static final Set<String> DECLARED =
            new TunedComponent().parameters().stream().map(Parameter::name).collect(Collectors.toSet());

    private static final Map<String, List<Integer>> OPTIONS = new TreeMap<>(Map.of(
            "segmentsize", List.of(0, 50, 256, 1001),
            "tree_fanout", List.of(1, 2, 3, 5),
            "chain_fanout", List.of(1, 2, 4, 7),
            "max_requests", List.of(0, 1, 2, 3),
            "knomial_radix", List.of(2, 3, 4, 9)));

    @TestFactory
    Stream<DynamicTest> everyAlgorithmGivesTheModelsResults() {
        return Stream.of(Kind.values())
                .filter(kind -> DECLARED.contains(kind + "_algorithm"))
                .flatMap(kind -> AlgorithmCatalogue.of(kind).stream())
                .map(algorithm -> dynamicTest(
                        algorithm.kind() + " " + algorithm.name(), () -> check(algorithm.kind(), algorithm.name())));
    }

    /** A fallback gives the right results too, so the verbose log has to show that the algorithm itself ran. */
    private static void check(Kind kind, String name) {
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream before = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            sample(kind, name);
        } finally {
            System.setErr(before);
        }
        // These have no size that all ranks know.
        boolean sizeless = kind == Kind.BARRIER || kind == Kind.ALLTOALLV;
        assertThat(log.toString(UTF_8))
                .containsPattern(" " + kind + " of " + (sizeless ? "\\d+" : "[1-9]\\d*") + " B on \\d+ ranks: " + name
                        + " is chosen by coll_tuned_" + kind + "_algorithm");
    }

    private static void sample(Kind kind, String name) {
        Random random = new Random((kind + name).hashCode());
        // Each algorithm meets a size that it can run: two, a power of two, an even one and odd ones.
        for (int ranks : new int[] {2, 3, 4 << random.nextInt(2), 6, 5 + 2 * random.nextInt(4)}) {
            String prefix = kind + "_algorithm";
            Conformance suite = Conformance.ofStack()
                    .seed(random.nextInt(1 << 20))
                    .set("coll", "tuned,basic,self")
                    .set("coll_base_verbose", "1")
                    .set("coll_tuned_" + prefix, name);
            for (var option : OPTIONS.entrySet()) {
                if (DECLARED.contains(prefix + "_" + option.getKey())) {
                    int value = option.getValue()
                            .get(random.nextInt(option.getValue().size()));
                    suite = suite.set("coll_tuned_" + prefix + "_" + option.getKey(), Integer.toString(value));
                }
            }
            suite.sample(kind, ranks, 30);
        }
    }
}
