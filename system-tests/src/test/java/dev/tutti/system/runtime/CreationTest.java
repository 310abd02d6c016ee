package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Graph;
import dev.tutti.Op;
import dev.tutti.PendingCommunicator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class CreationTest {
    private static int sum(Communicator communicator, int value) {
        int[] sum = {value};
        communicator.allreduce(Data.of(sum), Op.SUM);
        return sum[0];
    }

    @Test
    void createGroupNeedsOnlyItsMembersAndIgnoresMessagesWithItsTag() {
        Jobs.standard().execute(4, world -> {
            if (world.rank() == 1) {
                for (int member : new int[] {0, 2, 3}) {
                    world.send(Data.of(new long[] {-1}), member, 7);
                }
            } else {
                Communicator made = world.createGroup(world.group().include(3, 0, 2), 7);
                assertThat(made.rank()).isEqualTo(List.of(3, 0, 2).indexOf(world.rank()));
                assertThat(sum(made, world.rank())).isEqualTo(5);
                assertThat(world.recv(Data.of(new long[1]), Communicator.ANY_SOURCE, 7)
                                .source())
                        .isEqualTo(1);
            }
            world.barrier();
        });
    }

    @Test
    void closingTheJobEndsAnotherThreadsWaitInCreateGroup() throws Exception {
        CountDownLatch closed = new CountDownLatch(1);
        Jobs.separately(2, _ -> Jobs.standard(), job -> {
            Communicator world = job.world();
            if (world.rank() == 1) {
                closed.await();
                return;
            }
            try {
                Jobs.together(2, thread -> {
                    if (thread == 0) {
                        Thread.sleep(200);
                        job.close();
                    } else {
                        assertThatThrownBy(() -> world.createGroup(world.group(), 0))
                                .hasMessageContaining("closed");
                    }
                });
            } finally {
                closed.countDown();
            }
        });
    }

    @BothTransports
    void idupReturnsBeforeTheOtherRanksCallItAndKeepsItsPlace(String transport) {
        Jobs.over(transport).execute(3, world -> {
            if (world.rank() == 1) {
                world.recv(Data.empty(), 0, 0);
            }
            PendingCommunicator first = world.idup();
            PendingCommunicator second = world.idup();
            if (world.rank() == 0) {
                assertThat(first.request().test()).isFalse();
                world.send(Data.empty(), 1, 0);
            }
            assertThat(sum(world.dup(), 1)).isEqualTo(3);
            assertThat(sum(second.await(), 2)).isEqualTo(6);
            assertThat(sum(first.await(), 3)).isEqualTo(9);
        });
    }

    @Test
    void bothEndsOfAnEdgeLearnItsWeight() {
        List<Graph.Edge> edges = List.of(new Graph.Edge(1, 2, 12), new Graph.Edge(2, 1, 21), new Graph.Edge(0, 1));
        List<Object> graphs = Jobs.standard()
                .run(
                        3,
                        world -> world.distributedGraph(world.rank() == 0 ? edges : List.of())
                                .topology()
                                .orElseThrow());
        assertThat(graphs.get(1)).isEqualTo(new Graph(List.of(2, 0), List.of(2), List.of(21, 1), List.of(12)));
    }
}
