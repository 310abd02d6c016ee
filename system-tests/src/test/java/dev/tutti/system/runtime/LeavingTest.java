package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Communicator;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Ranks compare their collectives as they leave. */
@Timeout(120)
class LeavingTest {
    private final CyclicBarrier both = new CyclicBarrier(2);

    @Test
    void twoRootsOfABcastDoNotEndWell() {
        assertThatThrownBy(() -> Jobs.over("tcp").execute(2, world -> thenMeet(world, this::eachAsRoot)))
                .hasMessageContainingAll("bcast", "root");
    }

    @Test
    void norDoTheyWhereRanksMeetAsProcessesAndLinger() {
        assertThatThrownBy(() -> Jobs.separately(2, _ -> Jobs.over("tcp"), job -> {
                    eachAsRoot(job.world());
                    // Long enough for the idle ranks to find each other's stray messages.
                    Thread.sleep(1_000);
                }))
                .cause()
                .hasMessageContainingAll("bcast", "root", "ank 0", "ank 1");
    }

    @Test
    void aLastCollectiveThatOneRankSkipsIsNamed() {
        assertThatThrownBy(() -> Jobs.over("tcp").execute(2, world -> thenMeet(world, this::onlyRootCalls)))
                .hasMessageContaining("Rank 1 has left the job without calling bcast(1 x INT, root 0) on the world");
    }

    @Test
    void aMistakeIsFoundAfterItsLogIsForgotten() {
        assertThatThrownBy(() -> Jobs.over("tcp").execute(2, world -> {
                    try (Communicator copy = world.dup()) {
                        thenMeet(copy, this::onlyRootCalls);
                    }
                    for (int i = 0; i < 300; i++) {
                        world.dup().close();
                    }
                }))
                .hasMessageContaining("did not all make the same collective calls");
    }

    @Test
    void aRanksExceptionStaysTheOnlyFailure() {
        assertThatThrownBy(() -> Jobs.over("tcp").execute(2, world -> {
                    thenMeet(world, this::onlyRootCalls);
                    if (world.rank() == 1) {
                        throw new IOException("disk full");
                    }
                }))
                .hasMessageContaining("disk full");
    }

    @Test
    void nothingIsComparedAfterARevocation() {
        List<Integer> ranks = Jobs.over("tcp").run(2, world -> {
            thenMeet(world, this::onlyRootCalls);
            if (world.rank() == 0) {
                world.revoke();
            }
            return world.rank();
        });
        assertThat(ranks).containsExactly(0, 1);
    }

    @Test
    void groupsThatMakeDifferentCallsEndWell() {
        List<Integer> sums = Jobs.standard().run(5, world -> {
            Communicator half = world.split(world.rank() % 2, -world.rank());
            for (int i = 0; i < half.size(); i++) {
                half.barrier();
            }
            return half.allreduce(1, Op.SUM);
        });
        assertThat(sums).containsExactly(3, 2, 3, 2, 3);
    }

    private void eachAsRoot(Communicator world) {
        int _ = world.bcast(1, world.rank());
    }

    private void onlyRootCalls(Communicator world) {
        if (world.rank() == 0) {
            int _ = world.bcast(1, 0);
        }
    }

    /** Neither rank leaves before the other has sent. */
    private void thenMeet(Communicator world, Tutti.RankAction action) throws Exception {
        action.run(world);
        both.await(60, TimeUnit.SECONDS);
    }
}
