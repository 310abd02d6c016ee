package dev.tutti.base.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective.Kind;
import dev.tutti.ConfigurationException;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.config.Framework;
import dev.tutti.mca.config.Mca;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ExplanationTest {
    private static final Shape BCAST = Shape.of(Kind.BCAST, 8, 100);

    @Test
    void itShowsTheStackTheDeclinesAndTheCost() {
        assertThat(explain(
                                builder()
                                        .component(
                                                new Plugin(() -> Offer.of(99, Set.of(Kind.BCAST), CollContext::below))),
                                BCAST)
                        .toString())
                .containsSubsequence(
                        "plugin (99)",
                        "basic (10)",
                        "self: there is more than one rank",
                        "plugin hands the bcast down",
                        "basic takes the bcast",
                        "basic_linear",
                        "rounds 1, messages sent 7, bytes sent 700");
    }

    @Test
    void anAcceleratorIsPassedForAModuleThatInsistsUnlessItsPriorityWasChanged() {
        assertThat(explain(builder().component(new Accelerator()), BCAST).component())
                .isEqualTo("fast");
        assertThat(explain(builder().component(new Accelerator()).component(new Insisting()), BCAST)
                        .component())
                .isEqualTo("insisting");
        Mca.Builder raised = builder().component(new Accelerator()).component(new Insisting());
        assertThat(explain(raised.set("coll_fast_priority", "91", "--mca"), BCAST)
                        .component())
                .isEqualTo("fast");
    }

    @Test
    void selfAndInterWinWhereTheyApply() {
        assertThat(explain(builder(), Shape.of(Kind.BCAST, 1, 100)).component()).isEqualTo("self");
        assertThat(explain(builder(), BCAST.withRemoteSize(2)).component()).isEqualTo("inter");
    }

    @Test
    void aKindThatNobodyProvidesIsRefusedWithTheFix() {
        assertThatThrownBy(() -> explain(builder().set("coll", "self", "--mca"), BCAST))
                .isInstanceOf(ConfigurationException.class)
                .hasMessageContainingAll("bcast", "Allow basic", "--mca");
    }

    @Test
    void aComponentThatFailsWhenAskedIsNamedWithTheCause() {
        Plugin throwing = new Plugin(() -> {
            throw new NoClassDefFoundError("org/example/Missing");
        });
        assertThatThrownBy(() -> explain(builder().component(throwing), BCAST))
                .hasMessageContainingAll("\"plugin\"", "org/example/Missing", "^plugin");
        assertThatThrownBy(() -> explain(builder().component(new Plugin(() -> null)), BCAST))
                .hasMessageContainingAll("\"plugin\"", "returned null");
    }

    @Test
    void soIsOneWhoseAlgorithmFailsToPlan() {
        assertThatThrownBy(() -> explain(builder().component(new Scheduling()), BCAST))
                .hasMessageContainingAll("scheduling", "no plan");
    }

    private static Mca.Builder builder() {
        return Mca.builder()
                .environment(Map.of())
                .framework(new Framework(CollComponent.FRAMEWORK, CollComponent.class, "Collectives"))
                .parameters("coll_base", Selection.PARAMETERS);
    }

    private static Explanation explain(Mca.Builder builder, Shape shape) {
        try (Mca mca = builder.open()) {
            return Explanation.of(mca.configuration(), shape);
        }
    }

    private record Scheduling() implements CollComponent, Algorithm {
        @Override
        public String name() {
            return "scheduling";
        }

        @Override
        public String description() {
            return "Fails to plan.";
        }

        @Override
        public Offer query(CollQuery query) {
            return Offer.of(99, Set.of(Kind.BCAST), CollContext::below);
        }

        @Override
        public Handling explain(CollQuery query, Shape shape) {
            return Handling.scheduled(this, shape.options(), List.of());
        }

        @Override
        public Kind kind() {
            return Kind.BCAST;
        }

        @Override
        public void plan(Shape shape, Schedule.Builder schedule) {
            throw new IllegalStateException("no plan");
        }
    }

    private record Accelerator() implements CollComponent {
        private static final Parameter<Integer> PRIORITY =
                Parameter.integer("priority", 90).help("Its place.");

        @Override
        public String name() {
            return "fast";
        }

        @Override
        public String description() {
            return "Is only there to be faster.";
        }

        @Override
        public List<Parameter<?>> parameters() {
            return List.of(PRIORITY);
        }

        @Override
        public Offer query(CollQuery query) {
            return Offer.accelerator(query, PRIORITY, Set.of(Kind.BCAST), CollContext::below);
        }
    }

    private record Insisting() implements CollComponent {
        @Override
        public String name() {
            return "insisting";
        }

        @Override
        public String description() {
            return "Insists on every call.";
        }

        @Override
        public Offer query(CollQuery query) {
            return Offer.of(80, Set.of(Kind.BCAST), CollContext::below);
        }

        @Override
        public Handling explain(CollQuery query, Shape shape) {
            return Handling.direct().insisting();
        }
    }

    private record Plugin(Supplier<Offer> offer) implements CollComponent {
        @Override
        public String name() {
            return "plugin";
        }

        @Override
        public String description() {
            return "Answers as the test says.";
        }

        @Override
        public Offer query(CollQuery query) {
            return offer.get();
        }

        @Override
        public Handling explain(CollQuery query, Shape shape) {
            return Handling.handedDown();
        }
    }
}
