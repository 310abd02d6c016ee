package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.ConfigurationException;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.Rendezvous;
import dev.tutti.Request;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Task;
import dev.tutti.mca.Parameter;
import dev.tutti.testing.Ports;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class SelectionTest {
    private static final class Plugin implements CollComponent {
        private final Parameter<Integer> priority;
        private final String name;
        private final Function<CollContext, CollModule> factory;

        Plugin(String name, int priority, Function<CollContext, CollModule> factory) {
            this.name = name;
            this.priority = Parameter.integer("priority", priority).help("Its priority; 0 is off.");
            this.factory = factory;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public String description() {
            return "A test's component.";
        }

        @Override
        public List<Parameter<?>> parameters() {
            return List.of(priority);
        }

        @Override
        public Offer query(CollQuery query) {
            int value = query.parameters().get(priority);
            return value == 0 ? Offer.decline("off") : Offer.of(value, Set.of(Kind.ALLREDUCE), factory);
        }
    }

    private final List<String> calls = new CopyOnWriteArrayList<>();

    private Plugin interposer(String name, int priority) {
        return new Plugin(name, priority, context -> call -> {
            if (context.rank() == 0) {
                calls.add(name);
            }
            return context.below().prepare(call);
        });
    }

    private static int sum(Communicator communicator) {
        int[] sum = {communicator.rank() + 1};
        communicator.allreduce(Data.of(sum), Op.SUM);
        return sum[0];
    }

    @Test
    void modulesStackByPriorityAndTiesBreakByName() {
        assertThat(Jobs.standard()
                        .component(interposer("b", 90))
                        .component(interposer("low", 20))
                        .component(interposer("top", 95))
                        .component(interposer("a", 90))
                        .run(2, SelectionTest::sum))
                .containsOnly(3);
        assertThat(calls).containsExactly("top", "a", "b");
    }

    @Test
    void aComponentsTaskBeforeCreationCanRefuseADup() {
        Task refusal = new Task() {
            @Override
            public void start() {}

            @Override
            public boolean test() {
                throw new TuttiException("no more communicators");
            }
        };
        Plugin plugin = new Plugin("strict", 90, context -> {
            context.beforeCreation(() -> refusal);
            return call -> context.below().prepare(call);
        });
        Jobs.standard().component(plugin).execute(2, world -> {
            assertThat(sum(world)).isEqualTo(3);
            assertThatThrownBy(world::dup).hasMessageContaining("no more communicators");
        });
    }

    @Test
    void twoCommunicatorsOfOneJobHaveDifferentStacksAndChildrenInherit() {
        Jobs.standard().component(interposer("spy", 0)).execute(2, world -> {
            Communicator watched = world.dup(Map.of("coll_spy_priority", "90"));
            sum(world);
            sum(watched);
            sum(watched.split(0, 0));
            sum(world.dup());
        });
        assertThat(calls).containsExactly("spy", "spy");
    }

    @Test
    void anOverrideThatIsWrongOrDiffersOnOneRankFailsAllAndSparesTheParent() {
        Map<Map<String, String>, String> expected = Map.of(
                Map.of("coll_tuned_allreduce_algorithm", "ring"), "ring on rank 1",
                Map.of("coll_tuned_priorty", "1"), "coll_tuned_priority",
                Map.of("transport", "tcp"), "whole job");
        expected.forEach((overrides, message) -> Jobs.standard().execute(3, world -> {
            assertThatThrownBy(() -> world.dup(world.rank() == 1 ? overrides : Map.of()))
                    .isInstanceOf(ConfigurationException.class)
                    .hasMessageContaining(message);
            assertThat(sum(world)).isEqualTo(6);
        }));
    }

    @Test
    void ranksThatAreConfiguredDifferentlyAllFailToJoinAndNameTheDifference() throws Exception {
        allFail(rank -> Jobs.standard().set("coll_tuned_priority", rank == 2 ? "31" : "30"), "31 on rank 2");
        allFail(rank -> rank == 1 ? Jobs.standard().component(interposer("spy", 90)) : Jobs.standard(), "spy");
        allFail(rank -> Jobs.over(rank == 1 ? "shm" : "tcp"), "No transport connects");
        allFail(rank -> Jobs.standard().set(rank == 1 ? "job_timout" : "job_timeout", "60s"), "job_timout");
        allFail(rank -> Jobs.standard().set(rank == 0 ? "job_timout" : "job_timeout", "60s"), "job_timout");
    }

    @Test
    void blockingCodeServesAllThreeFormsOfCall() {
        Plugin chain = new Plugin(
                "chain",
                90,
                context -> call -> context.blocking(call, channel -> {
                    Data other = channel.scratchLike(call.output());
                    channel.sendrecv(call.output(), 1 - context.rank(), other, 1 - context.rank());
                    Op.PROD.apply(other, call.output());
                }));
        Jobs.standard().component(chain).execute(2, world -> {
            int[][] values = {{world.rank() + 2}, {world.rank() + 3}, {world.rank() + 4}};
            Request first = world.start(Collective.allreduce(Data.of(values[0]), Op.SUM));
            Request second = world.persistent(Collective.allreduce(Data.of(values[1]), Op.SUM))
                    .start();
            world.allreduce(Data.of(values[2]), Op.SUM);
            Request.awaitAll(first, second);
            assertThat(values).isDeepEqualTo(new int[][] {{6}, {12}, {20}});
        });
    }

    @Test
    void aSubgroupLeavesItsComponentOut() {
        Plugin halves = new Plugin("halves", 90, context -> {
            Communicator half = context.subgroup(context.rank() / 2, 0);
            return call -> context.blocking(call, _ -> half.run(call));
        });
        assertThat(Jobs.standard().component(halves).run(4, SelectionTest::sum)).containsExactly(3, 3, 7, 7);
    }

    @Test
    void aModuleThatThrowsOnOneRankFailsAll() {
        Plugin faulty = new Plugin("faulty", 90, context -> call -> {
            if (context.rank() == 1) {
                throw new IllegalStateException("unlucky");
            }
            return context.below().prepare(call);
        });
        Jobs.standard()
                .component(faulty)
                .execute(3, world -> assertThatThrownBy(() -> sum(world)).hasMessageContaining("unlucky"));
    }

    private static void allFail(IntFunction<Tutti.Builder> builders, String message) throws Exception {
        String address = Ports.freeAddress();
        Jobs.together(
                3,
                rank -> assertThatThrownBy(() -> builders.apply(rank)
                                .rendezvous(new Rendezvous(rank, 3, address, "secret"))
                                .join())
                        .hasMessageContaining(message));
    }
}
