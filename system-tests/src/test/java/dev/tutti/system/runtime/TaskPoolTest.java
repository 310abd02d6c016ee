package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Rendezvous;
import dev.tutti.TaskFailedException;
import dev.tutti.TaskPool;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.testing.Ports;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class TaskPoolTest {
    private static final int POISON = -1;

    private interface Master<T, R> {
        void run(TaskPool<T, R> pool) throws Exception;
    }

    private final AtomicInteger deaths = new AtomicInteger();

    /** Opens a pool. A worker that has aborted its job ends quietly, as a process that was killed. */
    private static <T, R> void farm(Communicator world, TaskPool.Builder<T, R> builder, Master<T, R> master)
            throws Exception {
        try (TaskPool<T, R> pool = builder.open(world)) {
            if (world.rank() == 0) {
                master.run(pool);
            }
        } catch (TuttiException e) {
            if (world.rank() == 0 || catchThrowable(() -> world.job().self().barrier()) == null) {
                throw e;
            }
        }
    }

    /** Squares numbers, and dies of {@link #POISON}. */
    private TaskPool.Builder<Integer, Integer> squares(Job job) {
        return TaskPool.builder(Codec.INT, Codec.INT, n -> {
            if (n == POISON) {
                deaths.incrementAndGet();
                job.abort("poisoned");
            }
            return n * n;
        });
    }

    private static Throwable failureOf(CompletableFuture<?> future) {
        return catchThrowable(future::join).getCause();
    }

    private static void assertSquares(TaskPool<Integer, Integer> pool, int from, int to) {
        List<CompletableFuture<Integer>> futures =
                IntStream.range(from, to).mapToObj(pool::submit).toList();
        assertThat(futures.stream().map(CompletableFuture::join))
                .isEqualTo(IntStream.range(from, to).mapToObj(n -> n * n).toList());
    }

    private static void awaitWorkers(TaskPool<?, ?> pool, int workers) throws InterruptedException {
        while (pool.workers() != workers) {
            Thread.sleep(5);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void tasksFromManyThreadsGetTheirOwnResultsAndTheWorldStaysUsable(int size) {
        Jobs.standard().execute(size, world -> {
            TaskPool<Integer, Integer> pool = squares(world.job()).open(world);
            if (world.rank() == 0) {
                assertThat(pool.workers()).isEqualTo(Math.max(1, size - 1));
                Jobs.together(4, thread -> assertSquares(pool, 25 * thread, 25 * thread + 25));
                assertThat(pool.submit(2).thenApply(n -> pool.submit(n).join()).join())
                        .isEqualTo(16);
                CompletableFuture<Integer> last = pool.submit(9);
                pool.close();
                assertThat(last).isCompletedWithValue(81);
            }
            assertThatThrownBy(() -> pool.submit(1))
                    .hasMessageContaining(world.rank() == 0 ? "is closed" : "Only rank");
            assertThat(world.allreduce(1, Op.SUM)).isEqualTo(size);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void whatATaskOrACodecThrowsFailsItsFutureAlone(int size) {
        Codec<String> picky = Codec.STRING.convert(text -> text, text -> text.substring(1));
        TaskPool.Builder<String, String> builder = TaskPool.builder(picky, picky, task -> switch (task) {
            case "throw" -> throw new IllegalStateException("bad \ud800", new ArithmeticException("root"));
            case "null" -> null;
            case "interrupt" -> {
                Thread.currentThread().interrupt();
                yield " done";
            }
            default -> task;
        });
        Jobs.standard()
                .execute(
                        size,
                        world -> farm(world, builder, pool -> {
                            assertThat(failureOf(pool.submit(" throw")))
                                    .hasMessageContainingAll("on rank " + (size - 1), "IllegalStateException: bad")
                                    .hasStackTraceContaining("ArithmeticException: root")
                                    .isInstanceOfSatisfying(
                                            TaskFailedException.class,
                                            e -> assertThat(e.type()).isEqualTo("java.lang.IllegalStateException"));
                            assertThat(failureOf(pool.submit(" null"))).hasMessageContaining("returned null");
                            assertThat(failureOf(pool.submit(""))).hasMessageContainingAll("task failed", "decode");
                            assertThat(failureOf(pool.submit(" ")))
                                    .hasMessageStartingWith("The codec could not decode");
                            assertThat(pool.submit(" interrupt").join()).isEqualTo("done");
                            assertThat(pool.submit("  fine").join()).isEqualTo("fine");
                        }));
    }

    @Tag("slow")
    @BothTransports
    void aLargeTaskIsSentAgainAsItWasSubmitted(String transport) throws Exception {
        Codec<long[]> longs = Codec.array(long[].class);
        Jobs.separately(3, _ -> Jobs.over(transport), job -> {
            TaskPool.Builder<long[], long[]> negation = TaskPool.builder(longs, longs, task -> {
                if (deaths.getAndIncrement() == 0) {
                    job.abort("no luck");
                }
                return Arrays.stream(task).map(value -> -value).toArray();
            });
            farm(job.world(), negation, pool -> {
                long[] task = new long[1 << 20];
                Arrays.setAll(task, i -> i);
                CompletableFuture<long[]> result = pool.submit(task);
                Arrays.fill(task, 7);
                assertThat(IntStream.range(0, task.length).filter(i -> result.join()[i] != -i))
                        .isEmpty();
                assertThat(pool.workers()).isOne();
            });
        });
    }

    @Test
    void aPoisonTaskFailsItsFutureAfterItsAttempts() throws Exception {
        Jobs.separately(
                4,
                _ -> Jobs.standard(),
                job -> farm(job.world(), squares(job).attempts(2), pool -> {
                    CompletableFuture<Integer> poison = pool.submit(POISON);
                    assertSquares(pool, 0, 20);
                    assertThat(failureOf(poison))
                            .isInstanceOf(RankFailedException.class)
                            .hasMessageContainingAll("2 in all", "poisoned");
                    assertSquares(pool, 0, 5);
                    assertThat(deaths).hasValue(2);
                }));
    }

    @Tag("slow")
    @Test
    void theLastWorkerGetsASuspectTaskLastAndWithoutWorkersFuturesFail() throws Exception {
        CountDownLatch allLost = new CountDownLatch(1);
        Jobs.separately(3, _ -> Jobs.standard(), job -> {
            CountDownLatch gate = job.world().rank() == 2 ? allLost : new CountDownLatch(0);
            TaskPool.Builder<Integer, Integer> gated = TaskPool.builder(Codec.INT, Codec.INT, n -> {
                gate.await();
                if (n == POISON) {
                    job.abort("poisoned");
                }
                return n;
            });
            farm(job.world(), gated, pool -> {
                CompletableFuture<Integer> poison = pool.submit(POISON);
                List<CompletableFuture<Integer>> others = List.of(pool.submit(1), pool.submit(2));
                awaitWorkers(pool, 1);
                allLost.countDown();
                assertThat(others.stream().map(CompletableFuture::join)).containsExactly(1, 2);
                assertThat(failureOf(poison)).hasMessageContaining("lost its last worker");
                assertThat(failureOf(pool.submit(3))).hasMessageContaining("lost its last worker");
            });
        });
    }

    @Tag("slow")
    @Test
    void workersThatDiedEarlierOrStopWhileIdleCostNoAttempt() throws Exception {
        CompletableFuture<Thread> idler = new CompletableFuture<>();
        Jobs.separately(4, _ -> Jobs.standard(), job -> {
            Communicator world = job.world();
            if (world.rank() == 1) {
                job.abort("no luck");
            } else if (world.rank() == 2) {
                idler.complete(Thread.currentThread());
                assertThatThrownBy(() -> squares(job).open(world)).hasMessageContaining("interrupted");
                assertThat(Thread.interrupted()).isTrue();
                world.agree(true);
            } else {
                farm(world, squares(job).attempts(1), pool -> {
                    assertSquares(pool, 0, 2);
                    idler.join().interrupt();
                    awaitWorkers(pool, 1);
                    assertSquares(pool, 0, 5);
                });
                world.agree(true);
            }
        });
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void workersThrowWhenTheMasterDies(boolean beforeItOpens) throws Exception {
        Jobs.separately(3, _ -> Jobs.standard(), job -> {
            if (job.world().rank() > 0) {
                assertThatThrownBy(() -> squares(job).open(job.world()))
                        .isInstanceOfSatisfying(
                                RankFailedException.class,
                                e -> assertThat(e.rank()).isZero());
            } else if (beforeItOpens) {
                job.abort("no luck");
            } else {
                try (TaskPool<Integer, Integer> pool = squares(job).open(job.world())) {
                    assertSquares(pool, 0, 4);
                    job.abort("no luck");
                    assertThat(failureOf(pool.submit(1))).isInstanceOf(TuttiException.class);
                }
            }
        });
    }

    @Tag("slow")
    @BothTransports
    void anInterruptedCloseCancelsWhatIsLeftAndCancelledTasksNeverStart(String transport) {
        CountDownLatch closed = new CountDownLatch(1);
        CountDownLatch cancelled = new CountDownLatch(1);
        Set<Integer> started = ConcurrentHashMap.newKeySet();
        TaskPool.Builder<Integer, long[]> builder = TaskPool.builder(Codec.INT, Codec.array(long[].class), n -> {
            started.add(n);
            (n == 4 ? closed : cancelled).await();
            return new long[1 << 18];
        });
        Jobs.over(transport).execute(2, world -> {
            farm(world, builder, pool -> {
                List<CompletableFuture<long[]>> futures =
                        IntStream.range(0, 6).mapToObj(pool::submit).toList();
                futures.get(0).cancel(true);
                futures.get(2).cancel(true);
                cancelled.countDown();
                futures.get(3).join();
                Thread.currentThread().interrupt();
                pool.close();
                assertThat(Thread.interrupted()).isTrue();
                assertThat(futures.subList(4, 6)).allMatch(CompletableFuture::isCancelled);
                closed.countDown();
            });
            world.barrier();
        });
        assertThat(started).containsExactlyInAnyOrder(0, 1, 3, 4);
    }

    @Tag("slow")
    @Test
    void lostWorkersAreReplacedWhileASurvivorsTaskGoesOn() {
        CountDownLatch replaced = new CountDownLatch(1);
        AtomicInteger longTasks = new AtomicInteger();
        Jobs.standard().execute(3, world -> {
            TaskPool.Builder<Integer, Integer> builder = TaskPool.builder(Codec.INT, Codec.INT, n -> {
                if (n == POISON) {
                    deaths.incrementAndGet();
                    world.job().abort("poisoned");
                } else if (n == 0) {
                    longTasks.incrementAndGet();
                    replaced.await();
                }
                return n * n;
            });
            farm(world, builder.replaceWorkers(), pool -> {
                CompletableFuture<Integer> underWay = pool.submit(0);
                assertThat(failureOf(pool.submit(POISON))).isInstanceOf(RankFailedException.class);
                assertSquares(pool, 1, 10);
                assertThat(pool.workers()).isEqualTo(2);
                replaced.countDown();
                assertThat(underWay.join()).isZero();
            });
        });
        assertThat(deaths).hasValue(3);
        assertThat(longTasks).hasValue(1);
    }

    @Tag("slow")
    @Test
    void aNewcomerWorksOnlyInThePoolThatTookItIn() {
        Jobs.standard().execute(2, world -> {
            for (int factor = 1; factor <= 3; factor++) {
                int times = factor;
                TaskPool.Builder<Integer, Integer> builder = TaskPool.builder(Codec.INT, Codec.INT, n -> {
                    if (times == 2 && deaths.getAndIncrement() == 0) {
                        world.job().abort("no luck");
                    }
                    return times * n;
                });
                farm(
                        world,
                        builder.replaceWorkers(),
                        pool -> assertThat(pool.submit(7).join()).isEqualTo(7 * times));
            }
        });
        assertThat(deaths).hasValue(2);
    }

    @Tag("slow")
    @Test
    void tasksFailIfNoNewcomerGetsAsFarAsThePool() {
        Jobs.standard().execute(2, world -> {
            if (world.job().isNewcomer()) {
                assertThatThrownBy(world::barrier).hasMessageContaining("revoked");
                return;
            }
            farm(
                    world,
                    squares(world.job()).replaceWorkers(),
                    pool -> assertThat(failureOf(pool.submit(POISON)))
                            .hasMessageContaining("3 starts of new ones have failed"));
        });
    }

    @Tag("slow")
    @Test
    void withoutALauncherTasksWaitForAProcessToAdmitOnlySoLong() throws Exception {
        String address = Ports.freeAddress();
        CountDownLatch givenUp = new CountDownLatch(1);
        Jobs.together(3, rank -> {
            if (rank == 2) {
                givenUp.await();
            }
            Tutti.Builder builder = rank == 2
                    ? Jobs.standard().newcomer(address, "secret")
                    : Jobs.standard().rendezvous(new Rendezvous(rank, 2, address, "secret"));
            try (Job job = builder.join()) {
                farm(job.world(), squares(job).replaceWorkers(Duration.ofMillis(200)), pool -> {
                    assertThat(failureOf(pool.submit(POISON))).hasMessageContaining("none has come");
                    givenUp.countDown();
                    awaitWorkers(pool, 1);
                    assertSquares(pool, 0, 5);
                });
            }
        });
    }
}
