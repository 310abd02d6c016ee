package dev.tutti.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.Task;
import dev.tutti.coll.demo.DemoComponent;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** It runs alone, so that no other test can slow a job enough to pass for a hang. */
@Isolated
class WrongPluginsTest {
    @Test
    void aFaultFromSomeSizeOnIsReportedAtJustThatSize() {
        Plugin plugin = new Plugin(Kind.BCAST, (context, call) -> {
            Data data = call.output();
            boolean loses = context.size() >= 3 && data.bytes() >= 400;
            return loses ? idle(context, call) : context.below().prepare(call);
        });
        assertThat(failure(plugin, "bcast"))
                .startsWith(
                        "Smallest failing case: blocking bcast on 3 ranks, root 0, 100 x INT in a block, heap memory.")
                .contains("value 0 of the result is");
    }

    @Test
    void aFaultAtOneRootIsFound() {
        Plugin plugin = new Plugin(
                Kind.BCAST,
                (context, call) -> ((Collective.Bcast) call).root() == 6
                        ? idle(context, call)
                        : context.below().prepare(call));
        assertThat(failure(plugin, "bcast")).contains("on 7 ranks, root 6, 1 x INT");
    }

    @Test
    void operandsOutOfRankOrderAreFound() {
        Plugin plugin =
                new Plugin(Kind.ALLREDUCE, (context, call) -> foldAll(context, call, i -> context.size() - 1 - i));
        assertThat(failure(plugin, "allreduce")).contains("on 2 ranks, 1 x INT", "an op that does not commute");
    }

    @Test
    void sumsThatDifferBetweenRanksInTheirLastBitsAreFound() {
        Plugin plugin = new Plugin(Kind.ALLREDUCE, (context, call) -> {
            int first = ((Collective.Allreduce) call).op().isCommutative() ? context.rank() : 0;
            return foldAll(context, call, i -> (first + i) % context.size());
        });
        assertThat(failure(plugin, "allreduce")).contains("on 3 ranks", "last bits differ");
    }

    @Test
    void aChangedSendBufferIsFound() {
        Plugin plugin = new Plugin(
                Kind.ALLREDUCE,
                (context, call) ->
                        then(context.below().prepare(call), () -> call.output().copyTo(call.input())));
        assertThat(failure(plugin, "allreduce")).contains("on 2 ranks", "the send buffer was changed");
    }

    @Test
    void aWriteBeyondTheBufferIsFound() {
        Plugin plugin = new Plugin(
                Kind.BCAST,
                (context, call) -> then(context.below().prepare(call), () -> {
                    Data data = call.output();
                    if (data.bytes() > 0 && data.type() == Datatype.INT) {
                        Data.of(new int[1])
                                .copyTo(data.as(data.count() + 1, data.type()).slice(data.count(), 1));
                    }
                }));
        assertThat(failure(plugin, "bcast")).contains("memory outside the");
    }

    @Test
    void aWriteIntoADatatypesGapsIsFound() {
        Plugin plugin = new Plugin(
                Kind.BCAST,
                (context, call) -> then(context.below().prepare(call), () -> {
                    Data data = call.output();
                    if (data.count() > 0
                            && data.type().predefined().orElseThrow() == Datatype.INT
                            && data.type().trueLowerBound() == 0
                            && data.type().trueExtent() > data.type().size()) {
                        Data span = data.as(data.type().trueExtent() / Integer.BYTES, Datatype.INT);
                        Data kept = Data.of(new byte[(int) data.bytes()]);
                        data.copyTo(kept);
                        Data.of(new byte[(int) span.bytes()]).copyTo(span);
                        kept.copyTo(data);
                    }
                }));
        assertThat(failure(plugin, "bcast")).contains("derived datatypes", "changed where no result belongs");
    }

    @Test
    void aPersistentCallThatRunsOnlyOnceIsFound() {
        Plugin plugin = new Plugin(Kind.ALLGATHER, (context, call) -> {
            Task below = context.below().prepare(call);
            return new Task() {
                private int starts;

                @Override
                public void start() {
                    if (++starts == 1) {
                        below.start();
                    }
                }

                @Override
                public boolean test() {
                    return starts > 1 || below.test();
                }

                @Override
                public void close() {
                    below.close();
                }
            };
        });
        assertThat(failure(plugin, "allgather"))
                .contains("persistent allgather on 1 rank", "started again with new data");
    }

    @Test
    void stateSharedBetweenCallsInFlightIsFound() {
        var latest = new ConcurrentHashMap<CollContext, Collective>();
        Plugin plugin = new Plugin(Kind.BCAST, (context, call) -> {
            latest.put(context, call);
            return then(context.below().prepare(call), () -> {
                if (latest.get(context) != call) {
                    Data.of(new byte[(int) call.output().bytes()]).copyTo(call.output());
                }
            });
        });
        assertThat(failure(plugin, "many calls in flight")).containsOnlyOnce("in flight with");
    }

    @Test
    void aBarrierThatDoesNotWaitIsFound() {
        assertThat(failure(new Plugin(Kind.BARRIER, WrongPluginsTest::idle), "barrier"))
                .contains("the barrier ended before rank");
    }

    @Test
    void anExceptionIsReportedWithItsCase() {
        Plugin plugin = new Plugin(Kind.SCAN, (context, call) -> {
            if (call.inPlace() && context.size() > 1) {
                throw new IllegalStateException("no room");
            }
            return context.below().prepare(call);
        });
        assertThat(failure(plugin, "scan")).contains("scan on 2 ranks, 0 x INT", "in place", "no room");
    }

    @Test
    void aHangIsAFailure() {
        Plugin plugin = new Plugin(
                Kind.EXSCAN,
                (context, call) -> context.size() == 2
                        ? context.blocking(call, channel -> channel.recv(call.output(), 1 - context.rank()))
                        : context.below().prepare(call));
        assertThat(failure(Conformance.of(plugin).patience(Duration.ofMillis(700)), "exscan"))
                .contains("exscan on 2 ranks", "It hangs", "ranks [0, 1] are still in the call");
    }

    @Test
    void aComponentThatIsOutrankedFails() {
        assertThat(failure(new Plugin(Kind.BCAST, 1, _ -> true, SoundPluginTest::chain), "bcast"))
                .startsWith("plugin was never selected")
                .contains("Raise its priority");
    }

    @Test
    void aComponentThatIsOffFailsWithItsReason() {
        assertThat(failure(Conformance.of(new DemoComponent()), "joins"))
                .contains("demo was never selected", "coll_demo_priority");
    }

    @Test
    void aComponentThatIsLeftOutFails() {
        Conformance suite =
                Conformance.of(new Plugin(Kind.BCAST, SoundPluginTest::chain)).set("coll", "^plugin");
        assertThat(failure(suite, "joins")).contains("plugin was never selected", "leave it out");
    }

    private static String failure(Plugin plugin, String test) {
        return failure(Conformance.of(plugin), test);
    }

    static String failure(Conformance suite, String name) {
        Throwable thrown = catchThrowable(suite.tests().stream()
                .filter(test -> test.getDisplayName().startsWith(name))
                .findFirst()
                .orElseThrow()
                .getExecutable()::execute);
        assertThat(thrown).isInstanceOf(AssertionError.class);
        return Objects.requireNonNull(thrown.getMessage());
    }

    private static Task idle(CollContext context, Collective call) {
        return context.blocking(call, _ -> {});
    }

    /** An allreduce in which each rank gets all operands, and folds them in an order of its own. */
    private static Task foldAll(CollContext context, Collective call, IntUnaryOperator order) {
        Op op = ((Collective.Allreduce) call).op();
        int size = context.size();
        return context.blocking(call, channel -> {
            Data[] operands = new Data[size];
            for (int step = 0; step < size; step++) {
                int source = Math.floorMod(context.rank() - step, size);
                operands[source] = channel.scratchLike(call.input());
                channel.sendrecv(call.input(), (context.rank() + step) % size, operands[source], source);
            }
            for (int i = 1; i < size; i++) {
                op.apply(operands[order.applyAsInt(i - 1)], operands[order.applyAsInt(i)]);
            }
            operands[order.applyAsInt(size - 1)].copyTo(call.output());
        });
    }

    /** Returns a task that does some harm once the given one has ended. */
    static Task then(Task task, Runnable harm) {
        return new Task() {
            @Override
            public void start() {
                task.start();
            }

            @Override
            public boolean test() {
                boolean ended = task.test();
                if (ended) {
                    harm.run();
                }
                return ended;
            }

            @Override
            public void close() {
                task.close();
            }
        };
    }
}
