package dev.tutti.testkit;

import static dev.tutti.testkit.WrongPluginsTest.failure;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import dev.tutti.mca.Choice;
import dev.tutti.mca.Parameter;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Plugins whose own code would not run, unless the kit saw to it. */
class UntestedCodeTest {
    private static final Plugin ONLY_EMPTY_OR_HUGE =
            new Plugin(Kind.BCAST, 100, ranks -> ranks <= 2, (context, call) -> {
                long bytes = call.output().bytes();
                return context.size() == 1 || bytes == 0 || bytes > 1 << 20
                        ? context.blocking(call, _ -> {})
                        : context.below().prepare(call);
            });

    @Test
    void aPluginThatHandsDownEveryCallThatMovesDataFails() {
        assertThat(failure(Conformance.of(ONLY_EMPTY_OR_HUGE), "bcast"))
                .startsWith("plugin never took a call: it handed every bcast down");
    }

    @Test
    void aSampleFailsTooUnlessThePluginIsAnInterposer() {
        Conformance suite = Conformance.of(ONLY_EMPTY_OR_HUGE);

        assertThatThrownBy(() -> suite.sample(Kind.BCAST, 2, 5)).hasMessageContaining("never took a call");
        assertThatThrownBy(() -> suite.sample(Kind.SCAN, 2, 5)).hasMessageContaining("does not offer this collective");
        suite.interposer(true).sample(Kind.BCAST, 2, 5);
    }

    @Test
    void aWrongAlgorithmThatIsNotTheDefaultIsFound() {
        assertThat(failure(Conformance.of(new TwoAlgorithms()), "bcast with coll_two_bcast_algorithm=idle"))
                .contains("bcast on 2 ranks", "coll_two_bcast_algorithm=idle");
    }

    @Test
    void aSampleForcesEachAlgorithmUnlessTheTestChoseOne() {
        Conformance suite = Conformance.of(new TwoAlgorithms());

        assertThatThrownBy(() -> suite.sample(Kind.BCAST, 2, 5)).hasMessageContaining("coll_two_bcast_algorithm=idle");
        suite.set("coll_two_bcast_algorithm", "chain").sample(Kind.BCAST, 2, 5);
    }

    @Test
    void theKitsWrapperLeavesNoMethodOfAModuleToItsDefault() throws ClassNotFoundException {
        Class<?> wrapper = Class.forName("dev.tutti.testkit.run.CoverageRecorder$WatchedModule");

        assertThat(wrapper.getMethods()).noneMatch(Method::isDefault);
    }

    private static final class TwoAlgorithms implements CollComponent {
        private static final Parameter<String> ALGORITHM = Parameter.choice(
                        "bcast_algorithm", "chain", new Choice("chain", "is right"), new Choice("idle", "is wrong"))
                .help("The algorithm.");

        @Override
        public String name() {
            return "two";
        }

        @Override
        public String description() {
            return "Has two algorithms for bcast.";
        }

        @Override
        public List<Parameter<?>> parameters() {
            return List.of(ALGORITHM);
        }

        @Override
        public Offer query(CollQuery query) {
            if (query.remoteSize() > 0 || query.size() != 2) {
                return Offer.decline("it serves one group of two");
            }
            boolean chain = query.parameters().get(ALGORITHM).equals("chain");
            return Offer.of(
                    100,
                    Set.of(Kind.BCAST),
                    context -> call -> chain ? SoundPluginTest.chain(context, call) : context.blocking(call, _ -> {}));
        }
    }
}
