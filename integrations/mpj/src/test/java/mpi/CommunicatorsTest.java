package mpi;

import static mpi.Ranks.ints;
import static mpi.Ranks.refused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class CommunicatorsTest {
    private static int[] members(Group group) {
        return group.members.jobRanks();
    }

    @Test
    void groupsCombineAsOrderedSets() {
        Group all = new Group(dev.tutti.Group.of(0, 1, 2, 3, 4), 3);
        Group some = all.Incl(ints(3, 1));
        assertThat(ints(some.Size(), some.Rank(), all.Excl(ints(3)).Rank(), MPI.GROUP_EMPTY.Rank()))
                .containsExactly(2, 0, -1, -1);
        assertThat(members(Group.Union(some, all))).containsExactly(3, 1, 0, 2, 4);
        assertThat(Group.Union(MPI.GROUP_EMPTY, some).Rank()).isZero();
        assertThat(members(Group.Intersection(all, some))).containsExactly(1, 3);
        assertThat(members(Group.Difference(all, some))).containsExactly(0, 2, 4);
        assertThat(members(all.Range_incl(new int[][] {{4, 1, -2}, {0, 1, 1}}))).containsExactly(4, 2, 0, 1);
        assertThat(members(all.Range_excl(new int[][] {{0, 4, 3}}))).containsExactly(1, 2, 4);
        assertThat(Group.Translate_ranks(all, ints(1, 2), some)).containsExactly(1, MPI.UNDEFINED);
        assertThat(ints(
                        Group.Compare(all.Incl(ints()), MPI.GROUP_EMPTY),
                        Group.Compare(all, Group.Union(some, all)),
                        Group.Compare(all, some)))
                .containsExactly(MPI.IDENT, MPI.SIMILAR, MPI.UNEQUAL);
        refused("twice", () -> all.Incl(ints(1, 1)));
        refused("stride", () -> all.Range_incl(new int[][] {{0, 1, 0}}));
        refused("5 is not", () -> all.Range_incl(new int[][] {{0, Integer.MAX_VALUE, 1}}));
    }

    @Test
    void onlyTheMembersNeedCallCreate() {
        Ranks.run(3, (world, rank) -> {
            if (rank > 0) {
                int[] sum = {0};
                world.Create(world.Group().Incl(ints(2, 1))).Allreduce(ints(rank), 0, sum, 0, 1, MPI.INT, MPI.SUM);
                assertThat(sum).containsExactly(3);
            }
            assertThat(((Intracomm) world.clone()).Size()).isEqualTo(3);
        });
    }

    @Test
    void splitAndCreateGiveNullToThoseLeftOut() {
        Ranks.run(3, (world, rank) -> {
            Intracomm split = world.Split(rank == 1 ? MPI.UNDEFINED : -5, -rank);
            Intracomm created = world.Create(world.Group().Incl(ints(2, 0)));
            assertThat(List.of(split == null, created == null)).containsOnly(rank == 1);
            if (split != null && created != null) {
                assertThat(ints(split.Rank(), split.Size())).containsExactly(1 - rank / 2, 2);
                assertThat(ints(Comm.Compare(split, split), Comm.Compare(split, created), Comm.Compare(split, world)))
                        .containsExactly(MPI.IDENT, MPI.CONGRUENT, MPI.UNEQUAL);
                Integer[] other = {rank};
                split.Sendrecv_replace(other, 0, 1, MPI.OBJECT, 1 - split.Rank(), 0, MPI.ANY_SOURCE, 0);
                assertThat(other).containsExactly(2 - rank);
            }
        });
    }

    @Test
    void aClonesMessagesAreItsOwnAndOutliveFree() {
        Ranks.run(2, (world, rank) -> {
            Intracomm clone = (Intracomm) world.clone();
            int[] value = {rank};
            if (rank == 0) {
                Request pending = clone.Irecv(value, 0, 1, MPI.INT, 1, 0);
                clone.Free();
                world.Barrier();
                pending.Wait();
                assertThat(world.Iprobe(1, 0)).isNull();
            } else {
                world.Barrier();
                clone.Send(value, 0, 1, MPI.INT, 0, 0);
                clone.Free();
            }
            assertThat(value).containsExactly(1);
            assertThat(clone.Is_null()).isTrue();
            refused("freed", clone::Barrier);
        });
    }

    @Test
    void anIntercommunicatorAddressesTheOtherGroup() {
        Ranks.run(3, (world, rank) -> {
            Intracomm side = Objects.requireNonNull(world.Split(rank / 2, 0));
            Intercomm two = (Intercomm)
                    world.Create_intercomm(side, 0, rank < 2 ? 2 : 0, 9).clone();
            assertThat(List.of(two.Test_inter(), world.Test_inter())).containsExactly(true, false);
            assertThat(members(two.Remote_group())).isEqualTo(rank < 2 ? ints(2) : ints(0, 1));
            assertThat(two.Size() + two.Remote_size()).isEqualTo(3);
            assertThat(Comm.Compare(two, side)).isEqualTo(MPI.UNEQUAL);
            if (rank > 0) {
                Integer[] other = {rank};
                two.Sendrecv_replace(other, 0, 1, MPI.OBJECT, rank - 1, 0, rank - 1, 0);
                assertThat(other).containsExactly(3 - rank);
            }
            Intracomm merged = two.Merge(rank < 2);
            assertThat(merged.Rank()).isEqualTo((rank + 1) % 3);
            assertThat(Comm.Compare(merged, world)).isEqualTo(MPI.SIMILAR);
        });
    }

    @Test
    void aGridTakesTheFirstRanks() {
        Ranks.run(5, (world, rank) -> {
            refused("cannot be made of 5", () -> world.Create_cart(ints(2, 3), new boolean[2], false));
            Cartcomm made = world.Create_cart(ints(2, 2), new boolean[] {false, true}, true);
            assertThat(made == null).isEqualTo(rank == 4);
            if (made == null) {
                return;
            }
            Cartcomm grid = (Cartcomm) made.clone();
            assertThat(ints(grid.Topo_test(), world.Topo_test())).containsExactly(MPI.CART, MPI.UNDEFINED);
            assertThat(grid.Get().coords).containsExactly(rank / 2, rank % 2).isEqualTo(grid.Coords(rank));
            assertThat(grid.Get().periods).containsExactly(false, true);
            assertThat(ints(grid.Rank(ints(1, -1)), grid.Rank(ints(2, 0)))).containsExactly(3, MPI.PROC_NULL);
            ShiftParms down = grid.Shift(0, 1);
            assertThat(ints(down.rank_source, down.rank_dest))
                    .isEqualTo(rank < 2 ? ints(-1, rank + 2) : ints(rank - 2, -1));
            assertThat(grid.Shift(1, 5).rank_dest).isEqualTo(rank ^ 1);
            Cartcomm column = grid.Sub(new boolean[] {true, false});
            assertThat(column.Get().dims).containsExactly(2);
            assertThat(column.Rank()).isEqualTo(rank / 2);
            assertThat(grid.Sub(new boolean[2]).Size()).isOne();
            assertThat(grid.Map(ints(3), new boolean[1])).isEqualTo(rank < 3 ? rank : MPI.UNDEFINED);
        });
    }

    @Test
    void dimsCreateFillsTheZeros() {
        int[] dims = {0, 2, 0};
        Cartcomm.Dims_create(24, dims);
        assertThat(dims).containsExactly(4, 2, 3);
        refused("7", () -> Cartcomm.Dims_create(7, ints(0, 3)));
    }

    @Test
    void aGraphKeepsItsEdges() {
        Ranks.run(4, (world, rank) -> {
            refused("An edge", () -> world.Create_graph(ints(1), ints(1), false));
            refused("The index", () -> world.Create_graph(ints(2), ints(0), false));
            Graphcomm made = world.Create_graph(ints(2, 3, 4), ints(1, 2, 0, 0), false);
            assertThat(made == null).isEqualTo(rank == 3);
            if (made != null) {
                Graphcomm graph = (Graphcomm) made.clone();
                assertThat(ints(graph.Topo_test(), graph.Size())).containsExactly(MPI.GRAPH, 3);
                assertThat(graph.Neighbours(rank)).isEqualTo(rank == 0 ? ints(1, 2) : ints(0));
                assertThat(graph.Get().index).containsExactly(2, 3, 4);
                assertThat(graph.Get().edges).containsExactly(1, 2, 0, 0);
                assertThat(graph.Map(ints(0), ints())).isEqualTo(rank == 0 ? 0 : MPI.UNDEFINED);
                refused("rank 3", () -> graph.Neighbours(3));
            }
        });
    }
}
