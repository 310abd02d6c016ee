package mpi;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CommunicatorsTest extends Ranked {
    private int[] members(Group group) throws MPIException {
        return Group.translateRanks(group, ints(group.getSize(), i -> i), world.getGroup());
    }

    @Test
    void groupsFollowTheStandardsOrders() throws Exception {
        Group all = world.getGroup();
        Group some = all.incl(new int[] {3, 1});
        Group others = all.excl(new int[] {3});
        assertThat(members(Group.union(some, others))).containsExactly(3, 1, 0, 2);
        assertThat(members(Group.intersection(others, some))).containsExactly(1);
        assertThat(members(Group.difference(others, some))).containsExactly(0, 2);
        assertThat(members(all.rangeIncl(new int[][] {{3, 0, -2}, {0, 0, 1}}))).containsExactly(3, 1, 0);
        assertThat(members(all.rangeExcl(new int[][] {{0, 3, 2}}))).containsExactly(1, 3);
        assertThat(some.getRank()).isEqualTo(new int[] {UNDEFINED, 1, UNDEFINED, 0}[rank]);
        assertThat(Group.translateRanks(all, new int[] {0, 1, PROC_NULL}, some))
                .containsExactly(UNDEFINED, 1, PROC_NULL);
        assertThat(List.of(
                        Group.compare(all.incl(new int[0]), MPI.GROUP_EMPTY),
                        Group.compare(Group.union(some, others), all),
                        Group.compare(some, all)))
                .containsExactly(MPI.IDENT, MPI.SIMILAR, MPI.UNEQUAL);
        fails(MPI.ERR_RANK, () -> all.incl(new int[] {1, SIZE}));
        for (int[] range : new int[][] {{0, 1, 0}, {1, 0, 1}, {0, 5, 1}}) {
            fails(MPI.ERR_RANK, () -> all.rangeIncl(new int[][] {range}));
        }
        some.free();
        assertThat(some.isNull()).isTrue();
        fails(MPI.ERR_GROUP, some::getSize);
    }

    @Test
    void aRankThatIsLeftOutGetsANullCommunicator() throws Exception {
        Group odd = world.getGroup().incl(new int[] {3, 1});
        boolean member = rank % 2 == 1;
        for (Intracomm made : List.of(
                world.split(member ? 8 : UNDEFINED, -rank),
                world.splitType(member ? Comm.TYPE_SHARED : UNDEFINED, -rank, MPI.INFO_NULL),
                world.create(odd),
                world.createGroup(member ? odd : MPI.GROUP_EMPTY, 0))) {
            assertThat(made.isNull()).isEqualTo(!member);
            if (member) {
                assertThat(List.of(made.getRank(), made.getSize(), sum(made, rank)))
                        .containsExactly(odd.getRank(), 2, 4);
                made.disconnect();
            }
            fails(MPI.ERR_COMM, made::getRank);
            fails(MPI.ERR_COMM, made::free);
        }
        fails(MPI.ERR_ARG, () -> world.split(-5, 0));
        fails(MPI.ERR_COMM, world::free);
    }

    @Test
    void comparingTellsContextFromOrder() throws Exception {
        assertThat(List.of(
                        Comm.compare(world, world),
                        Comm.compare(world, world.clone()),
                        Comm.compare(world, world.split(0, -rank)),
                        Comm.compare(world, MPI.COMM_SELF)))
                .containsExactly(MPI.IDENT, MPI.CONGRUENT, MPI.SIMILAR, MPI.UNEQUAL);
    }

    @Test
    void duplicatesInheritAttributesAndTheErrorHandlerButNoName() throws Exception {
        int key = Comm.createKeyval();
        world.setAttr(key, 42);
        Intracomm later = world.iDup();
        world.deleteAttr(key);
        Request.waitAll(new Request[] {later.getRequest()});
        Info hints = new Info();
        hints.set("a", "1");
        Intracomm copy = later.dupWithInfo(hints);
        assertThat(world.getAttr(key)).isNull();
        assertThat(copy.getAttr(key)).isEqualTo(42);
        assertThat(copy.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
        assertThat(copy.getRequest()).isNull();
        hints.set("b", "2");
        assertThat(copy.getInfo().size()).isEqualTo(1);
        copy.setInfo(hints);
        assertThat(copy.getInfo().get("b")).isEqualTo("2");
        later.setName("x".repeat(100));
        assertThat(List.of(world.getName(), MPI.COMM_SELF.getName(), copy.getName(), later.getName()))
                .containsExactly("MPI_COMM_WORLD", "MPI_COMM_SELF", "", "x".repeat(63));
        copy.callErrhandler(MPI.ERR_OTHER);
        assertThat(sum(later, 1)).isEqualTo(SIZE);
        Comm.freeKeyval(key);
        fails(MPI.ERR_OTHER, () -> world.setAttr(key, 1));
        fails(MPI.ERR_OTHER, () -> world.setAttr(MPI.TAG_UB, 1));
        fails(MPI.ERR_OTHER, () -> world.getAttr(Datatype.createKeyval()));
    }

    @Test
    void predefinedAttributesAreThoseOfOpenMpi() throws Exception {
        Map<Integer, Integer> expected = Map.of(
                MPI.TAG_UB,
                Integer.MAX_VALUE,
                MPI.HOST,
                PROC_NULL,
                MPI.IO,
                ANY_SOURCE,
                MPI.WTIME_IS_GLOBAL,
                0,
                MPI.APPNUM,
                0,
                MPI.UNIVERSE_SIZE,
                SIZE,
                MPI.LASTUSEDCODE,
                MPI.ERR_LASTCODE);
        for (int key : expected.keySet()) {
            assertThat(world.getAttr(key)).isEqualTo(expected.get(key));
        }
        assertThat(world.sendRecv(null, 0, INT, next, Integer.MAX_VALUE, null, 0, INT, previous, ANY_TAG)
                        .getTag())
                .isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void anIntercommunicatorAddressesTheOtherGroupAndMerges() throws Exception {
        Intercomm both = world.createIntercomm(world.split(rank % 2, 0), 0, 1 - rank % 2, 3)
                .iDup();
        both.getRequest().waitFor();
        assertThat(List.of(
                        both.isInter(), world.isInter(), Intercomm.getParent().isNull()))
                .containsExactly(true, false, true);
        assertThat(List.of(both.getRank(), both.getSize(), both.getRemoteSize()))
                .containsExactly(rank / 2, 2, 2);
        assertThat(members(both.getRemoteGroup())).containsExactly(1 - rank % 2, 3 - rank % 2);
        int[] partner = {rank};
        both.sendRecvReplace(partner, 1, INT, rank / 2, 0, ANY_SOURCE, 0);
        assertThat(partner).containsExactly(rank ^ 1);
        assertThat(members(both.merge(rank % 2 == 0).getGroup())).containsExactly(1, 3, 0, 2);
        assertThat(Comm.compare(both, both.clone().dupWithInfo(MPI.INFO_NULL))).isEqualTo(MPI.CONGRUENT);
    }

    @Test
    void aGridIsRowMajorAndWrapsWhereItIsPeriodic() throws Exception {
        int[] dims = {0, 0};
        CartComm.createDims(SIZE, dims);
        CartComm grid =
                world.createCart(dims, new boolean[] {true, false}, true).clone();
        CartParms topo = grid.getTopo();
        assertThat(List.of(topo.getDimCount(), topo.getDim(0), topo.getCoord(0), topo.getCoord(1)))
                .containsExactly(2, 2, rank / 2, rank % 2);
        assertThat(List.of(topo.getPeriod(0), topo.getPeriod(1))).containsExactly(true, false);
        assertThat(List.of(grid.getTopology(), world.getTopology())).containsExactly(MPI.CART, UNDEFINED);
        assertThat(grid.getCoords(2)).containsExactly(1, 0);
        assertThat(grid.getRank(new int[] {-1, 1})).isEqualTo(3);
        ShiftParms along = grid.shift(1, 1);
        assertThat(List.of(along.getRankSource(), along.getRankDest()))
                .isEqualTo(rank % 2 == 0 ? List.of(PROC_NULL, rank + 1) : List.of(rank - 1, PROC_NULL));
        assertThat(sum(grid.sub(new boolean[] {false, true}), rank)).isEqualTo(rank < 2 ? 1 : 5);
        assertThat(grid.sub(new boolean[] {false, false}).getTopo().getDimCount())
                .isZero();
        assertThat(grid.map(new int[] {3}, new boolean[1])).isEqualTo(rank < 3 ? rank : UNDEFINED);
        fails(MPI.ERR_ARG, () -> grid.getRank(new int[] {0, 2}));
        fails(MPI.ERR_RANK, () -> grid.getCoords(5));
        fails(MPI.ERR_DIMS, () -> CartComm.createDims(4, new int[] {3, 0}));
        fails(MPI.ERR_ARG, () -> world.createCart(new int[] {9}, new boolean[1], false));
    }

    @Test
    void aTopologyMayLeaveRanksOver() throws Exception {
        CartComm line = world.createCart(new int[] {3}, new boolean[] {true}, false);
        assertThat(line.isNull()).isEqualTo(rank == 3);
        assertThat(world.createCart(new int[0], new boolean[0], false).isNull()).isEqualTo(rank > 0);
        assertThat(world.createGraph(new int[0], new int[0], false).isNull()).isTrue();
        if (rank < 3) {
            assertThat(sum(line, 1)).isEqualTo(3);
        }
    }

    @Test
    void aWholeGraphNeedsBothEndsOfAnEdgeOnlyForCollectives() throws Exception {
        GraphComm star = world.createGraph(new int[] {3, 4, 5, 6}, new int[] {1, 2, 3, 0, 0, 0}, false)
                .dup();
        GraphParms parms = star.getDims();
        assertThat(List.of(
                        star.getTopology(),
                        parms.getIndexCount(),
                        parms.getIndex(1),
                        parms.getEdgeCount(),
                        parms.getEdge(2)))
                .containsExactly(MPI.GRAPH, 4, 4, 6, 3);
        int[] heard = new int[rank == 0 ? 3 : 1];
        star.neighborAllGather(new int[] {rank}, 1, INT, heard, 1, INT);
        assertThat(heard).isEqualTo(star.getNeighbors(rank));
        assertThat(star.map(new int[2], new int[0])).isEqualTo(rank < 2 ? rank : UNDEFINED);
        GraphComm ring = world.createGraph(new int[] {1, 2, 3, 4}, new int[] {1, 2, 3, 0}, false);
        assertThat(ring.getNeighbors(rank)).containsExactly(next);
        fails(MPI.ERR_TOPOLOGY, () -> ring.neighborAllGather(new int[1], 1, INT, new int[1], 1, INT));
        fails(MPI.ERR_TOPOLOGY, ring::getDistGraphNeighbors);
        fails(MPI.ERR_RANK, () -> ring.getNeighbors(4));
    }

    @Test
    void everyWayToGiveADistributedRingGivesTheSameOne() throws Exception {
        int[] sources = rank == 1 ? new int[] {0, 1, 2, 3} : new int[0];
        int[] degrees = {1, 1, 1, 1};
        int[] ends = {1, 2, 3, 0};
        int[] from = {previous};
        int[] to = {next};
        List<GraphComm> rings = List.of(
                world.createDistGraph(sources, degrees, ends, MPI.INFO_NULL, false),
                world.createDistGraphAdjacent(from, to, MPI.INFO_NULL, false),
                world.createDistGraph(sources, degrees, ends, new int[] {10, 11, 12, 13}, MPI.INFO_NULL, false),
                world.createDistGraphAdjacent(
                                from, new int[] {10 + previous}, to, new int[] {10 + rank}, MPI.INFO_NULL, false)
                        .clone());
        for (GraphComm ring : rings) {
            DistGraphNeighbors own = ring.getDistGraphNeighbors();
            assertThat(List.of(
                            ring.getTopology(),
                            own.getInDegree(),
                            own.getOutDegree(),
                            own.getSource(0),
                            own.getDestination(0)))
                    .containsExactly(MPI.DIST_GRAPH, 1, 1, previous, next);
            assertThat(own.isWeighted()).isEqualTo(rings.indexOf(ring) >= 2);
            if (own.isWeighted()) {
                assertThat(List.of(own.getSourceWeight(0), own.getDestinationWeight(0)))
                        .containsExactly(10 + previous, 10 + rank);
            }
            fails(MPI.ERR_TOPOLOGY, ring::getDims);
        }
    }

    @Test
    void anInfoKeepsItsKeysInOrder() throws Exception {
        Info info = new Info();
        info.set("b", "1");
        info.set("a", "2");
        Info copy = info.clone();
        info.delete("b");
        assertThat(List.of(copy.getKey(0), copy.getKey(1), info.getKey(0), MPI.INFO_ENV.get("maxprocs")))
                .containsExactly("b", "a", "a", "4");
        assertThat(info.get("b")).isNull();
        fails(MPI.ERR_INFO_NOKEY, () -> info.delete("b"));
        fails(MPI.ERR_INFO_KEY, () -> info.getKey(1));
        fails(MPI.ERR_INFO_KEY, () -> info.set("", "x"));
        fails(MPI.ERR_INFO_VALUE, () -> info.set("k", ""));
        info.free();
        assertThat(info.isNull()).isTrue();
        fails(MPI.ERR_INFO, info::size);
    }

    @Test
    void theEnvironmentDescribesItself() throws Exception {
        assertThat(List.of(MPI.isInitialized(), MPI.isFinalized(), MPI.isThreadMain()))
                .containsExactly(true, false, false);
        assertThat(List.of(
                        MPI.queryThread(),
                        MPI.getVersion().getVersion(),
                        MPI.getVersion().getSubVersion()))
                .containsExactly(MPI.THREAD_MULTIPLE, 3, 1);
        assertThat(MPI.getProcessorName()).isNotBlank();
        assertThat(MPI.getLibVersion()).startsWith("Tutti");
        double before = MPI.wtime();
        Thread.sleep(2);
        assertThat(MPI.wtime() - before).isGreaterThanOrEqualTo(0.001).isGreaterThan(MPI.wtick());
        fails(MPI.ERR_OTHER, () -> MPI.Init(new String[0]));
    }
}
