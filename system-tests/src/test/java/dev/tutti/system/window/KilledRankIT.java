package dev.tutti.system.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Communicator;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Rendezvous;
import dev.tutti.Window;
import dev.tutti.system.Command;
import dev.tutti.system.Running;
import dev.tutti.testing.Ports;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

class KilledRankIT {
    /** Rank 2 takes the lock on rank 0, and waits to be killed. */
    static final class Holder {
        public static void main(String[] arguments) throws InterruptedException {
            Communicator world = Setup.over(arguments[0])
                    .rendezvous(new Rendezvous(2, 3, arguments[1], "secret"))
                    .join()
                    .world();
            world.allocateWindow(8, 1).lock(0);
            world.barrier();
            Thread.sleep(Long.MAX_VALUE);
        }
    }

    @EveryTransport
    void aKilledHolderEndsTheWaitForItsLockAndThePollingOfMemory(String transport) throws Exception {
        String address = Ports.freeAddress();
        Path java = Path.of(System.getProperty("java.home"), "bin/java");
        CountDownLatch met = new CountDownLatch(2);
        CountDownLatch ended = new CountDownLatch(2);
        try (Running holder = Command.of(
                        java, "-cp", System.getProperty("java.class.path"), Holder.class.getName(), transport, address)
                .start()) {
            Setup.together(2, rank -> {
                try (Job job = Setup.over(transport)
                        .rendezvous(new Rendezvous(rank, 3, address, "secret"))
                        .join()) {
                    Window window = job.world().allocateWindow(8, 1);
                    window.lockShared(1);
                    job.world().barrier();
                    met.countDown();
                    assertThat(met.await(60, TimeUnit.SECONDS)).isTrue();
                    holder.handle().destroyForcibly();
                    assertThatThrownBy(() -> {
                                if (rank == 0) {
                                    window.lock(0);
                                }
                                while (rank == 1 && window.fetchAndOp(0, 1, 0, Op.NO_OP) == 0) {
                                    LockSupport.parkNanos(1_000);
                                }
                            })
                            .isInstanceOfSatisfying(
                                    RankFailedException.class,
                                    lost -> assertThat(lost.rank()).isEqualTo(2));
                    ended.countDown();
                    assertThat(ended.await(60, TimeUnit.SECONDS)).isTrue();
                }
            });
        }
    }
}
