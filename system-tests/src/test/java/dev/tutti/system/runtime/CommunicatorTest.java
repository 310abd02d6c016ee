package dev.tutti.system.runtime;

import static dev.tutti.Communicator.NULL_RANK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.CartesianCommunicator;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Graph;
import dev.tutti.Group;
import dev.tutti.Intercommunicator;
import dev.tutti.Op;
import dev.tutti.Status;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class CommunicatorTest {
    /** Returns the members' ranks in the job, as they themselves report them. */
    private static int[] roll(Communicator communicator, Communicator world) {
        int[] all = new int[communicator.size()];
        communicator.allgather(Data.of(new int[] {world.rank()}), Data.of(all));
        assertThat(communicator.group().jobRanks()).isEqualTo(all);
        return all;
    }

    @BothTransports
    void splitOrdersByKeyAndThenByRank(String transport) {
        Jobs.over(transport).execute(7, world -> {
            try (Communicator part = world.split(world.rank() % 2 - 1, -world.rank() / 4)) {
                assertThat(roll(part, world))
                        .isEqualTo(world.rank() % 2 == 0 ? new int[] {4, 6, 0, 2} : new int[] {5, 1, 3});
            }
        });
    }

    @Test
    void aCopyHasMessagesOfItsOwn() {
        Jobs.standard().execute(1, world -> {
            Communicator copy = world.dup();
            world.send(Data.of(new int[] {1}), 0, 0);
            copy.send(Data.of(new int[] {2}), 0, 0);
            int[] got = new int[1];
            copy.recv(Data.of(got), Communicator.ANY_SOURCE, Communicator.ANY_TAG);
            assertThat(got).containsExactly(2);
            copy.close();
            assertThatThrownBy(copy::barrier).hasMessageContaining("closed");
        });
    }

    @Test
    void aWildcardReceiveGivesTheSendersRankInThatCommunicator() {
        Jobs.standard().execute(3, world -> {
            Communicator reversed = world.split(0, -world.rank());
            if (world.rank() == 0) {
                reversed.send(Data.empty(), 1, 4);
            } else if (world.rank() == 1) {
                assertThat(reversed.recv(Data.empty(), Communicator.ANY_SOURCE, 4))
                        .isEqualTo(new Status(2, 4, 0));
            }
        });
    }

    @Test
    void createGivesEachGroupItsCommunicatorAndOutsidersNone() {
        Jobs.standard().execute(5, world -> {
            Group group = world.group().include(world.rank() % 2 == 0 ? new int[] {4, 0} : new int[] {1, 3});
            Optional<Communicator> made = world.create(group);
            assertThat(made.isPresent()).isEqualTo(world.rank() != 2);
            made.ifPresent(communicator -> assertThat(roll(communicator, world)).isEqualTo(group.jobRanks()));
            assertThat(roll(world.splitByHost(), world)).containsExactly(0, 1, 2, 3, 4);
        });
    }

    @Test
    void aGridIsBalancedAndCutsIntoRowsAndColumns() {
        Jobs.standard().execute(6, world -> {
            CartesianCommunicator grid =
                    world.cartesian(new int[2], new boolean[] {true, false}).dup();
            int row = world.rank() / 2;
            int column = world.rank() % 2;
            assertThat(grid.grid().dimensions()).containsExactly(3, 2);
            assertThat(grid.grid().coordinates()).containsExactly(row, column);
            assertThat(grid.grid().sources())
                    .containsExactly(
                            (world.rank() + 4) % 6,
                            (world.rank() + 2) % 6,
                            column == 0 ? NULL_RANK : world.rank() - 1,
                            column == 1 ? NULL_RANK : world.rank() + 1);
            CartesianCommunicator vertical = grid.sub(true, false);
            assertThat(roll(vertical, world)).containsExactly(column, column + 2, column + 4);
            assertThat(vertical.grid().coordinates()).containsExactly(row);
            assertThat(vertical.grid().periodic()).containsExactly(true);
            assertThat(grid.sub(false, false).size()).isEqualTo(1);
        });
    }

    @Test
    void edgesGivenByAnyRankReachBothOfTheirEnds() {
        Jobs.standard().execute(3, world -> {
            List<Graph.Edge> edges = world.rank() == 2
                    ? List.of(new Graph.Edge(0, 1), new Graph.Edge(0, 1), new Graph.Edge(1, 2))
                    : List.of(new Graph.Edge(world.rank(), 0));
            List<Graph> expected = List.of(
                    new Graph(List.of(0, 1), List.of(0, 1, 1)),
                    new Graph(List.of(0, 0), List.of(0, 2)),
                    new Graph(List.of(1), List.of()));
            assertThat(world.distributedGraph(edges).topology()).contains(expected.get(world.rank()));
        });
    }

    @BothTransports
    void anIntercommunicatorAddressesTheOtherGroupAndMergesLowFirst(String transport) {
        Jobs.over(transport).execute(5, world -> {
            boolean even = world.rank() % 2 == 0;
            Communicator side = world.split(world.rank() % 2, 0);
            Intercommunicator inter = side.intercommunicator(1, side.rank() == 1 ? world : null, even ? 3 : 2, 9)
                    .dup();
            assertThat(inter.remoteGroup()).isEqualTo(even ? Group.of(1, 3) : Group.of(0, 2, 4));
            int[] sum = new int[1];
            inter.allreduce(Data.of(new int[] {world.rank()}), Data.of(sum), Op.SUM);
            assertThat(sum).containsExactly(even ? 4 : 6);
            if (world.rank() == 4) {
                inter.send(Data.empty(), 1, 0);
            } else if (world.rank() == 3) {
                assertThat(inter.recv(Data.empty(), Communicator.ANY_SOURCE, 0).source())
                        .isEqualTo(2);
            }
            assertThat(roll(inter.merge(even), world)).containsExactly(1, 3, 0, 2, 4);
            assertThat(roll(inter.merge(true), world)).containsExactly(0, 2, 4, 1, 3);
            Intercommunicator part = inter.split(Math.min(inter.rank(), 1), 0);
            assertThat(part.size() + part.remoteSize()).isEqualTo(inter.rank() == 0 ? 2 : 3);
        });
    }

    @Test
    void groupsThatShareARankCannotBeJoined() {
        Jobs.standard()
                .execute(
                        2,
                        world -> assertThatThrownBy(() -> world.intercommunicator(0, world, 0, 0))
                                .hasMessageContaining("shares the job's rank 0"));
    }
}
