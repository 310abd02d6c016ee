package dev.tutti.system.embedding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.Tutti;
import dev.tutti.base.pattern.Butterfly;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.launcher.command.TuttiCommand;
import dev.tutti.mca.Parameter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class AlgorithmPluginsTest {
    private static final Parameter<Integer> LEAST =
            Parameter.integer("least", 1).help("The fewest ranks that it takes.");

    /** The parameter and the radix of each plan on rank 0. */
    private final List<String> plans = new CopyOnWriteArrayList<>();

    private final Algorithm halving =
            new NamedAlgorithm(Kind.ALLREDUCE, "halving", "A test.", Set.of(Options.Key.RADIX)) {
                @Override
                public Optional<String> obstacle(Shape shape) {
                    return shape.size() < shape.parameters().get(LEAST)
                            ? Optional.of("too few ranks")
                            : Optional.empty();
                }

                @Override
                public void plan(Shape shape, Schedule.Builder schedule) {
                    if (shape.rank() == 0) {
                        plans.add("least " + shape.parameters().get(LEAST) + ", radix "
                                + shape.options().radix());
                    }
                    Butterfly butterfly = Butterfly.even(shape);
                    butterfly.reduceScatter(shape, schedule, shape.output());
                    butterfly.allgather(schedule, shape.output());
                }
            };

    private record ForTuned(String name, String description, List<Parameter<?>> parameters, List<Algorithm> algorithms)
            implements AlgorithmComponent {}

    private record Whole(String name, String description, List<Parameter<?>> parameters, Algorithm algorithm)
            implements CollComponent {
        @Override
        public Offer query(CollQuery query) {
            return Offer.of(100, Set.of(Kind.ALLREDUCE), context -> context.scheduled(_ -> algorithm));
        }
    }

    private Tutti.Builder forced() {
        return Tutti.builder()
                .component(new ForTuned("mine", "A test.", List.of(LEAST), List.of(halving)))
                .set("coll_tuned_allreduce_algorithm", "halving");
    }

    private static void sum(Communicator world) {
        int[] data = new int[12];
        Arrays.fill(data, world.rank() + 1);
        world.allreduce(Data.of(data), Op.SUM);
        assertThat(data).containsOnly(world.size() * (world.size() + 1) / 2);
    }

    @Test
    void anAlgorithmSeesItsParametersAndOptionsForEachCommunicator() {
        forced().set("algorithm_mine_least", "2")
                .set("coll_tuned_allreduce_algorithm_knomial_radix", "8")
                .execute(3, world -> {
                    sum(world);
                    sum(world.dup(Map.of("algorithm_mine_least", "3")));
                    sum(world.dup(Map.of("algorithm_mine_least", "4")));
                });
        assertThat(plans).containsExactly("least 2, radix 8", "least 3, radix 8");
    }

    @Test
    void theAlgorithmOfAWholeComponentSeesThatComponentsParameters() {
        Tutti.builder()
                .component(new Whole("mine", "A test.", List.of(LEAST), halving))
                .set("coll_mine_least", "2")
                .execute(2, AlgorithmPluginsTest::sum);
        assertThat(plans).containsExactly("least 2, radix 4");
    }

    @Test
    void ranksThatDifferInAnAlgorithmsParameterAreRefused() {
        assertThatThrownBy(() -> forced().execute(
                                2,
                                world -> world.dup(Map.of("algorithm_mine_least", Integer.toString(world.rank() + 1)))))
                .hasMessageContaining("algorithm_mine_least: 1 on rank 0; 2 on rank 1");
    }

    @Test
    void aComponentRunsABuiltInAlgorithmOnItsOwnChannel(@TempDir Path scratch) throws IOException {
        Tutti.Builder job = Tutti.builder()
                .set(
                        "mca_plugin_path",
                        PluginJar.example(scratch, "MeteredAllreduce").toString());
        // In a ring of three, a rank sends four thirds of its 48 bytes.
        assertThat(printed(System.err, System::setErr, () -> job.execute(3, AlgorithmPluginsTest::sum)))
                .contains("An allreduce sent 64 B");
    }

    @Test
    void theSimulatorPlansAPluginWithItsParameters(@TempDir Path scratch) throws IOException {
        String jar = PluginJar.example(scratch, "KaryBcast").toString();
        String[] words = {
            "simulate",
            "-n",
            "16",
            "bcast",
            "--sizes",
            "1MiB",
            "--csv",
            "--plugins",
            jar,
            "--mca",
            "algorithm_kary_children",
            "2"
        };
        String csv = printed(System.out, System::setOut, () -> TuttiCommand.execute(words));
        assertThat(time(csv, "kary")).isEqualTo(time(csv, "binary_tree"));
        assertThat(time(csv, "kary/64KiB")).isEqualTo(time(csv, "binary_tree/64KiB"));
    }

    private static String time(String csv, String variant) {
        return csv.lines()
                .map(line -> line.split(",", -1))
                .filter(cells -> cells[3].equals(variant))
                .findFirst()
                .orElseThrow()[4];
    }

    private static String printed(PrintStream real, Consumer<PrintStream> redirect, Runnable action) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        redirect.accept(new PrintStream(text, true, UTF_8));
        try {
            action.run();
        } finally {
            redirect.accept(real);
        }
        return text.toString(UTF_8);
    }
}
