package dev.tutti.testkit.check;

import static dev.tutti.Communicator.NULL_RANK;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tutti.Collective.Kind;
import dev.tutti.base.pattern.NamedAlgorithm;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Region;
import dev.tutti.coll.Region.Buffer;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CheckerTest {
    static Stream<Arguments> mistakes() {
        return Stream.of(
                mistake("deadlock", Kind.ALLREDUCE, (shape, schedule) -> {
                    schedule.round().send(shape.input(), other(shape));
                    schedule.round().receiveReduce(shape.input(), shape.output(), other(shape), side(shape));
                }),
                mistake("bits may differ", Kind.ALLREDUCE, (shape, schedule) -> swap(shape, schedule, Side.RIGHT)),
                mistake(
                        "not combined in rank order",
                        Kind.ALLREDUCE,
                        (shape, schedule) -> swap(shape, schedule, Side.of(shape.rank(), other(shape)))),
                mistake("ends with 3 contributions", Kind.ALLREDUCE, (shape, schedule) -> {
                    swap(shape, schedule, side(shape));
                    schedule.reduce(shape.output(), shape.input(), shape.output());
                }),
                mistake(
                        "ends with the data of rank 0 from byte 0, not the data of ranks 0 to 1",
                        Kind.ALLREDUCE,
                        (shape, schedule) -> schedule.copy(shape.input(), shape.output())),
                mistake(
                        "the caller's send buffer",
                        Kind.ALLREDUCE,
                        (shape, schedule) -> schedule.round().receive(shape.input(), other(shape))),
                mistake(
                        "was never written",
                        Kind.ALLREDUCE,
                        (shape, schedule) -> schedule.copy(schedule.scratch(shape.bytes()), shape.output())),
                mistake(
                        "it combines byte 0",
                        Kind.REDUCE_SCATTER_BLOCK,
                        (shape, schedule) -> schedule.reduce(shape.input(0), shape.input(1), shape.output())),
                mistake(
                        "outside its buffer",
                        Kind.BCAST,
                        (shape, schedule) ->
                                schedule.round().send(new Region(Buffer.OUTPUT, 1, shape.bytes()), other(shape))),
                mistake(
                        "sends 0 bytes where rank",
                        Kind.ALLGATHER,
                        (shape, schedule) -> schedule.round()
                                .send(Region.EMPTY, other(shape))
                                .receive(shape.output(other(shape)), other(shape))),
                mistake(
                        "race for",
                        Kind.ALLGATHER,
                        (shape, schedule) ->
                                schedule.round().receive(shape.output(0), 0).receive(shape.output(), 1)),
                mistake("not the data of rank 1 from byte 0", Kind.ALLTOALL, (shape, schedule) -> {
                    schedule.copy(shape.input(shape.rank()), shape.output(shape.rank()));
                    schedule.round()
                            .send(shape.input(shape.rank()), other(shape))
                            .receive(shape.output(other(shape)), other(shape));
                }),
                mistake(
                        "must stay as it was",
                        Kind.EXSCAN,
                        (shape, schedule) -> schedule.round()
                                .send(shape.input(), other(shape))
                                .receive(shape.output(), other(shape))),
                mistake(
                        "can leave before rank 1",
                        Kind.BARRIER,
                        (shape, schedule) -> schedule.round()
                                .send(Region.EMPTY, shape.rank() == 0 ? 1 : NULL_RANK)
                                .receive(Region.EMPTY, shape.rank() == 1 ? 0 : NULL_RANK)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("mistakes")
    void aSeededMistakeIsCaughtAndNamed(String finding, Algorithm algorithm) {
        assertThatThrownBy(() -> {
                    Checker.check(algorithm, 2, SampleCalls.CYCLE);
                })
                .isInstanceOf(WrongScheduleException.class)
                .hasMessageContaining("algorithm seeded is wrong")
                .hasMessageContaining(finding);
    }

    private static Arguments mistake(String finding, Kind kind, BiConsumer<Shape, Schedule.Builder> steps) {
        return arguments(finding, new NamedAlgorithm(kind, "seeded", "Wrong on purpose.") {
            @Override
            public void plan(Shape shape, Schedule.Builder schedule) {
                steps.accept(shape, schedule);
            }
        });
    }

    private static void swap(Shape shape, Schedule.Builder schedule, Side side) {
        schedule.round()
                .send(shape.input(), other(shape))
                .receiveReduce(shape.input(), shape.output(), other(shape), side);
    }

    private static int other(Shape shape) {
        return 1 - shape.rank();
    }

    private static Side side(Shape shape) {
        return Side.of(other(shape), shape.rank());
    }
}
