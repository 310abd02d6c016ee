package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.tutti.BadArgumentException;
import dev.tutti.Blocks;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Group;
import dev.tutti.Op;
import java.nio.IntBuffer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BadArgumentTest {
    static Stream<Arguments> calls() {
        int[] shared = new int[4];
        return Stream.of(
                call("root", "2 is not from 0 to 1", world -> world.bcast(ints(1), 2)),
                call("root", "-1 is not", world -> world.reduce(ints(1), Op.SUM, -1)),
                call("root", "-3 is not", world -> world.gather(ints(1), ints(2), -3)),
                call("receive", "must have 12 B", world -> world.allreduce(ints(3), ints(2), Op.SUM)),
                call("receive", "must have 12 B", world -> world.scan(ints(3), ints(4), Op.SUM)),
                call("receive", "each of 2 ranks", world -> world.gather(ints(2), ints(3), world.rank())),
                call("receive", "missing", world -> world.gather(ints(2), null, world.rank())),
                call("send", "each of 2 ranks", world -> world.scatter(ints(3), ints(2), world.rank())),
                call("receive", "each of 2 ranks", world -> world.allgather(ints(2), ints(2))),
                call("send", "not 2 equal blocks", world -> world.alltoall(ints(3), ints(3))),
                call("send", "not 2 equal blocks", world -> world.reduceScatterBlock(ints(3), Op.SUM)),
                call("receive", "has 1 blocks", world -> world.allgatherv(ints(1), Blocks.of(ints(1)))),
                call("receive", "holds FLOAT", world -> world.allreduce(ints(1), Data.of(new float[1]), Op.SUM)),
                call(
                        "receive",
                        "overlaps",
                        world -> world.allreduce(Data.of(shared, 0, 3), Data.of(shared, 1, 3), Op.SUM)),
                call(
                        "data",
                        "read-only",
                        world -> world.recv(Data.of(IntBuffer.allocate(1).asReadOnlyBuffer()), 0, 0)),
                call("op", "BAND", world -> world.allreduce(Data.of(new double[1]), Op.BAND)),
                call("op", "MINLOC", world -> world.reduce(ints(1), Op.MINLOC, 0)),
                call("destination", "2 is not", world -> world.send(ints(1), 2, 0)),
                call("destination", "-1 is not", world -> world.isend(ints(1), Communicator.ANY_SOURCE, 0)),
                call("source", "5 is not", world -> world.recv(ints(1), 5, 0)),
                call("tag", "negative", world -> world.send(ints(1), 0, -1)),
                call("receiveTag", "negative", world -> world.sendrecv(ints(1), 0, 0, ints(1), 0, -2)),
                call("call", "cartesian", world -> world.neighborAlltoall(ints(2), ints(2))),
                call("dimensions", "2 ranks", world -> world.cartesian(new int[] {3}, new boolean[1])),
                call("group", "[7]", world -> world.create(Group.of(0, 7))),
                call("neighbors", "other end", world -> world.graph(new int[][] {{1}, {}})));
    }

    @ParameterizedTest(name = "{0}: {1}")
    @MethodSource("calls")
    void aBadArgumentIsNamedAndLeavesTheCommunicatorSound(
            String argument, String problem, Consumer<Communicator> call) {
        Jobs.standard().execute(2, world -> {
            assertThatThrownBy(() -> call.accept(world))
                    .isInstanceOf(BadArgumentException.class)
                    .hasMessageStartingWith(argument + ": ")
                    .hasMessageContaining(problem);
            int[] sum = {1};
            world.allreduce(Data.of(sum), Op.SUM);
            assertThat(sum).containsExactly(2);
        });
    }

    private static Arguments call(String argument, String problem, Consumer<Communicator> call) {
        return arguments(argument, problem, call);
    }

    private static Data ints(int count) {
        return Data.of(new int[count]);
    }
}
