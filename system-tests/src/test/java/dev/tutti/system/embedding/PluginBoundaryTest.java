package dev.tutti.system.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.base.stack.PluginModule;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Task;
import dev.tutti.testing.Ports;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One jar has a component of each framework. At each step it checks the context loader, and throws if told to. */
@Timeout(60)
class PluginBoundaryTest {
    private static final String FAIL_AT = "PluginBoundaryTest.failAt";

    private static final String SOURCE = """
            import dev.tutti.*;
            import dev.tutti.coll.*;
            import dev.tutti.mca.*;
            import dev.tutti.transport.*;
            import java.util.*;
            public class Plug implements CollComponent {
                static void at(String step) {
                    if (ServiceLoader.load(Runnable.class).findFirst().isEmpty()) {
                        throw new AssertionError("the wrong context loader at " + step);
                    }
                    String failAt = System.getProperty("%s", "");
                    if (failAt.equals(step)) throw new IllegalStateException("no cheese");
                    if (failAt.equals(step + " itself")) throw new TuttiException("no cheese");
                    if (failAt.equals(step + " by misuse")) Data.of(new int[1], 0, 2);
                }
                public static class Service implements Runnable { public void run() {} }
                public String name() { return "moody"; }
                public String description() { return "A test."; }
                public List<Parameter<?>> parameters() {
                    return List.of(Parameter.of("p", "text", "", text -> { at("parse"); return text; }));
                }
                public Offer query(CollQuery query) {
                    at("query");
                    return Offer.of(99, Set.of(Collective.Kind.BARRIER, Collective.Kind.ALLREDUCE), context -> {
                        at("factory");
                        return call -> task(call, context);
                    });
                }
                static Task task(Collective call, CollContext context) {
                    at("prepare");
                    if (call.kind() == Collective.Kind.BARRIER) return context.blocking(call, _ -> at("body"));
                    Task below = context.below().prepare(call);
                    return new Task() {
                        public void start() { at("start"); below.start(); }
                        public boolean test() { at("test"); return below.test(); }
                        public void close() { below.close(); at("close"); }
                    };
                }
                public static class Algorithms implements AlgorithmComponent {
                    public String name() { return "moods"; }
                    public String description() { return "A test."; }
                    public List<Algorithm> algorithms() {
                        at("algorithms");
                        return List.of(new Algorithm() {
                            public Collective.Kind kind() { return Collective.Kind.BCAST; }
                            public String name() { return "moods"; }
                            public String description() { return "A test."; }
                            public void plan(Shape shape, Schedule.Builder schedule) {
                                at("plan");
                                if (shape.isRoot()) schedule.round().send(shape.output(), 1);
                                else schedule.round().receive(shape.output(), 0);
                            }
                        });
                    }
                }
                public static class Wire implements TransportComponent {
                    public String name() { return "wire"; }
                    public String description() { return "A test."; }
                    public int priority(Parameters parameters) { at("priority"); return 1; }
                    public Transport open(TransportContext context) {
                        at("open");
                        return new Transport() {
                            public byte[] address() { at("address"); return new byte[0]; }
                            public boolean reaches(int peer, byte[] address) { return false; }
                            public Endpoint endpoint(int peer, byte[] address) { return null; }
                            public boolean poll() { return false; }
                            public boolean arm() { return true; }
                            public void disarm() {}
                            public void close() {}
                        };
                    }
                }
            }""".formatted(FAIL_AT);

    private static Path first;
    private static Path second;

    @BeforeAll
    static void build(@TempDir Path scratch) throws IOException {
        first = new PluginJar(scratch)
                .source("Plug", SOURCE)
                .listing("Plug\nPlug$Algorithms\nPlug$Wire")
                .file("META-INF/services/java.lang.Runnable", "Plug$Service")
                .save("moody-1.0.jar");
        second = Files.copy(first, scratch.resolve("moody-2.0.jar"));
    }

    @Test
    void aPluginHasItsOwnContextLoaderAtEveryStepAndTheProgramKeepsItsOwn() {
        ClassLoader own = Thread.currentThread().getContextClassLoader();

        assertThat(forced().run(2, world -> {
                    work(world);
                    return Thread.currentThread().getContextClassLoader();
                }))
                .containsExactly(own, own);
        assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(own);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "factory itself",
                "prepare",
                "start",
                "test",
                "test itself",
                "test by misuse",
                "body",
                "close",
                "algorithms",
                "plan",
                "address"
            })
    void anErrorAtAnyStepNamesThePlugin(String step) {
        System.setProperty(FAIL_AT, step);
        try {
            assertThatThrownBy(() -> forced().execute(2, PluginBoundaryTest::work))
                    .isInstanceOf(TuttiException.class)
                    .hasMessageContaining("(from " + first + ")")
                    .hasMessageContaining(step.endsWith("misuse") ? "BadArgumentException" : "no cheese");
        } finally {
            System.clearProperty(FAIL_AT);
        }
    }

    @Test
    void theBoundaryForwardsEveryMethodOfAModuleAndItsTasks() throws NoSuchMethodException {
        Class<?> task = PluginModule.class.getDeclaredClasses()[0];
        for (Class<?> type : List.of(CollModule.class, Task.class)) {
            Class<?> wrapper = type == Task.class ? task : PluginModule.class;
            for (Method method : type.getMethods()) {
                assertThat(wrapper.getMethod(method.getName(), method.getParameterTypes())
                                .getDeclaringClass())
                        .as("%s", method)
                        .isEqualTo(wrapper);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"coll, moody", "algorithm, moods", "transport, wire"})
    void ranksWithDifferentVersionsOfAComponentAllFail(String framework, String name) throws Exception {
        assertThat(outcomes(with(first), with(second)))
                .allSatisfy(outcome -> assertThat(outcome)
                        .contains("the version of the " + framework + " component " + name + ": 1.0 on rank 0 (from "
                                + first + "); 2.0 on rank 1 (from " + second + ")"));
    }

    @Test
    void anUnusedPluginThatOnlySomeRanksHaveDoesNoHarm() throws Exception {
        assertThat(outcomes(with(first).set("coll", "^moody"), Tutti.builder())).containsExactly("3", "3");
    }

    private static Tutti.Builder with(Path jar) {
        return Tutti.builder().set("mca_plugin_path", jar.toString());
    }

    private static Tutti.Builder forced() {
        return with(first).set("coll_tuned_bcast_algorithm", "moods").set("coll_moody_p", "x");
    }

    private static void work(Communicator world) {
        assertThat(world.allreduce(1, Op.SUM)).isEqualTo(2);
        world.start(Collective.allreduce(Data.of(new int[1]), Op.SUM)).await();
        world.barrier();
        world.start(Collective.barrier()).await();
        assertThat(world.bcast(world.rank() + 7, 0)).isEqualTo(7);
    }

    private static List<String> outcomes(Tutti.Builder zero, Tutti.Builder one) throws Exception {
        String address = Ports.freeAddress();
        FutureTask<String> serving = new FutureTask<>(() -> outcome(zero, 0, address));
        Thread.ofPlatform().daemon().start(serving);
        String other = outcome(one, 1, address);
        return List.of(serving.get(), other);
    }

    private static String outcome(Tutti.Builder builder, int rank, String address) {
        try (Job job =
                builder.rendezvous(new Rendezvous(rank, 2, address, "secret")).join()) {
            return String.valueOf(job.world().dup().allreduce(rank + 1, Op.SUM));
        } catch (TuttiException e) {
            return e.getMessage();
        }
    }
}
