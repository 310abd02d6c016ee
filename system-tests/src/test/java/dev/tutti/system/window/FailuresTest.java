package dev.tutti.system.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Data;
import dev.tutti.Group;
import dev.tutti.Op;
import dev.tutti.TuttiException;
import dev.tutti.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** No wait on a window is blind. */
class FailuresTest {
    private static final Data ONE = Data.of(new long[] {1});

    @EveryPath
    void aRankThatLeavesEndsEveryFence(Setup setup) throws Exception {
        Setup.separately(4, _ -> Setup.over(setup.transport()), world -> {
            Window window = setup.expose(world, 8).window();
            if (world.rank() != 3) {
                assertThatThrownBy(window::fence)
                        .isInstanceOf(TuttiException.class)
                        .hasMessageContaining("Rank 3 has closed the window");
            }
        });
    }

    @EveryPath
    void aRankThatClosesEndsTheWaitsForItsPostAndItsCompletion(Setup setup) {
        Setup.over(setup.transport()).execute(2, world -> {
            List<Consumer<Window>> waits = List.of(window -> window.start(Group.of(1)), window -> {
                window.post(Group.of(1));
                window.await();
            });
            for (Consumer<Window> wait : waits) {
                try (Window window = setup.expose(world, 8).window()) {
                    if (world.rank() == 0) {
                        assertThatThrownBy(() -> wait.accept(window))
                                .hasMessageContaining("Rank 1 has closed the window");
                    }
                }
            }
        });
    }

    @EveryPath
    void aHolderThatLeavesEndsTheWaitForItsLock(Setup setup) throws Exception {
        Setup.separately(3, _ -> Setup.over(setup.transport()), world -> {
            Window window = setup.expose(world, 8).window();
            if (world.rank() == 2) {
                window.lock(0);
            }
            world.barrier();
            if (world.rank() != 2) {
                assertThatThrownBy(() -> window.lock(0))
                        .hasMessageContaining("Rank 2 closed the window while it had locked rank 0");
            }
        });
    }

    @EveryPath
    void aRankThatThrowsEndsTheOthersPolling(Setup setup) {
        CountDownLatch polling = new CountDownLatch(1);
        CountDownLatch ended = new CountDownLatch(1);
        assertThatThrownBy(() -> setup.run(2, 8, (world, exposed) -> {
                    exposed.window().lockAll();
                    if (world.rank() == 1) {
                        polling.await();
                        throw new IllegalStateException("broken");
                    }
                    polling.countDown();
                    try {
                        while (exposed.window().fetchAndOp(0, 1, 0, Op.NO_OP) == 0) {
                            LockSupport.parkNanos(1_000);
                        }
                    } catch (TuttiException _) {
                        ended.countDown();
                    }
                }))
                .hasRootCauseMessage("broken");
        assertThat(ended.getCount()).isZero();
    }

    @EveryTransport
    void anArenaThatIsClosedCannotBeExposed(String transport) {
        MemorySegment freed;
        try (Arena arena = Arena.ofShared()) {
            freed = arena.allocate(8);
        }
        Setup.over(transport)
                .execute(
                        1,
                        world -> assertThatThrownBy(() -> world.createWindow(Data.of(freed)))
                                .hasMessageContaining("arena that is closed"));
    }

    @EveryPath
    void anInterruptFailsTheWindowOnAllRanksButNotItsCommunicator(Setup setup) {
        Setup.over(setup.transport()).execute(2, world -> {
            try (Window window = setup.expose(world, 8).window()) {
                if (world.rank() == 0) {
                    Thread.currentThread().interrupt();
                }
                assertThatThrownBy(() -> window.start(Group.of(1 - world.rank())))
                        .hasMessageContaining("Rank 0 was interrupted while it waited for rank 1 to post");
                assertThat(Thread.interrupted()).isEqualTo(world.rank() == 0);
                assertThatThrownBy(() -> window.put(ONE, 0, 0)).hasMessageContaining("interrupted");
                world.barrier();
            }
        });
    }

    @Test
    void theTimeoutEndsAWait() {
        Setup.over("shm").set("job_timeout", "200ms").execute(1, world -> {
            Window window = world.allocateWindow(8, 1);
            assertThatThrownBy(() -> window.start(Group.of(0))).hasMessageContaining("(job_timeout) on rank 0 to post");
        });
    }

    @EveryPath
    void closingAWindowEndsAnotherThreadsWait(Setup setup) {
        Setup.over(setup.transport()).execute(2, world -> {
            Window window = setup.expose(world, 8).window();
            if (world.rank() == 0) {
                window.post(Group.of(1));
                Setup.together(2, thread -> {
                    if (thread == 0) {
                        assertThatThrownBy(window::await).hasMessageContaining("Rank 0 has closed the window");
                    } else {
                        Thread.sleep(20);
                        window.close();
                    }
                });
                assertThatThrownBy(() -> window.put(ONE, 1, 0)).hasMessageContaining("closed");
            }
            world.barrier();
        });
    }

    @EveryTransport
    void exposedMemoryThatWasFreedFailsTheOrigin(String transport) {
        Setup.over(transport).execute(2, world -> {
            Window window;
            try (Arena arena = Arena.ofShared()) {
                window = world.createWindow(Data.of(arena.allocate(8)));
            }
            world.barrier();
            if (world.rank() == 0) {
                window.lock(1);
                assertThatThrownBy(() -> window.fetchAndOp(1, 1, 0, Op.SUM))
                        .hasMessageContaining("failed on rank 1")
                        .hasMessageContaining("closed");
            }
            world.barrier();
        });
    }
}
