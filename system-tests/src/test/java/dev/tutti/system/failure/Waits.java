package dev.tutti.system.failure;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Group;
import dev.tutti.Job;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.Window;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A rank of a job in which all wait. In some cases another thread ends the wait, once standard input is closed. */
public final class Waits {
    private static Object @Nullable [] hoard;

    private Waits() {}

    public static void main(String[] arguments) throws InterruptedException {
        if (arguments[0].equals("threads")) {
            report(() -> Tutti.builder().execute(2, Waits::receiveInACycle));
            return;
        }
        if (arguments[0].equals("grown-threads")) {
            report(() -> Tutti.builder().execute(2, world -> {
                Communicator all = world.job().isNewcomer() ? world : world.grow(1);
                all.recv(Data.empty(), all.rank() == 0 ? 1 : 0, 0);
            }));
            return;
        }
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            switch (arguments[0]) {
                case "cycle" -> {
                    Thread.ofPlatform().daemon().start(Waits::haltMuchLater);
                    report(() -> receiveInACycle(world));
                }
                case "after-virtual" -> {
                    var _ = world.start(Collective.barrier()).future().join();
                    Thread.ofVirtual()
                            .start(() -> LockSupport.parkNanos(1_000_000))
                            .join();
                    report(() -> receiveInACycle(world));
                }
                case "fence" -> {
                    Window window = world.createWindow(Data.of(new int[1]));
                    report(world.rank() == 0 ? window::fence : () -> receiveInACycle(world));
                }
                case "agree" -> report(world.rank() == 0 ? () -> world.agree(true) : () -> receiveInACycle(world));
                case "any" -> {
                    switch (world.rank()) {
                        case 0 -> report(() -> IO.println(nextResult(world)));
                        case 2 -> report(() -> world.recv(Data.empty(), 0, 0));
                        case 3 -> job.abort("no luck");
                        default -> {}
                    }
                }
                case "backlog" -> {
                    CompletableFuture.runAsync(() -> {}).join();
                    report(() -> sendFirst(world));
                }
                case "heap" -> fillTheHeap(world, Integer.parseInt(arguments[1]));
                default -> waitForAnotherThread(world, arguments[0]);
            }
        }
    }

    private static void report(Runnable call) {
        try {
            call.run();
        } catch (TuttiException e) {
            IO.println(e.getMessage());
        }
    }

    private static String nextResult(Communicator world) {
        while (true) {
            try {
                return world.recvString(Communicator.ANY_SOURCE, 0);
            } catch (RankFailedException e) {
                Group lost = world.acknowledgeFailures(); // their work must go to others
                if (lost.size() == world.size() - 1) {
                    throw e;
                }
            }
        }
    }

    private static void receiveInACycle(Communicator world) {
        world.recv(Data.empty(), 1 - world.rank(), 0);
    }

    private static void sendFirst(Communicator world) {
        for (int i = 0; i < 400; i++) {
            world.send(Data.of(new long[1024]), 1 - world.rank(), 0);
        }
    }

    private static void haltMuchLater() {
        LockSupport.parkNanos(600_000_000_000L);
        IO.println("hang");
        Runtime.getRuntime().halt(3);
    }

    private static void waitForAnotherThread(Communicator world, String kind) {
        Runnable release = () -> {
            try {
                byte[] _ = System.in.readAllBytes();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            world.send(Data.empty(), 1, 0);
        };
        if (world.rank() == 0) {
            switch (kind) {
                case "daemon" -> Thread.ofPlatform().daemon().start(release);
                case "virtual" -> Thread.ofVirtual().start(release);
                default ->
                    Executors.newSingleThreadExecutor(
                                    Thread.ofPlatform().daemon().factory())
                            .execute(release);
            }
        }
        receiveInACycle(world);
        if (world.rank() == 1) {
            world.send(Data.empty(), 0, 0);
        }
        IO.println("ok");
    }

    private static void fillTheHeap(Communicator world, int hoarder) throws InterruptedException {
        Thread.sleep(1_000);
        world.barrier();
        List<Thread> before = ownThreads();
        if (world.rank() == hoarder) {
            for (int length = 1 << 16; length > 0; length /= 2) {
                hoardUntilFull(length);
            }
            Thread.sleep(2_000);
            hoard = null;
        }
        world.barrier();
        IO.println("threads lost: "
                + before.stream().filter(thread -> !thread.isAlive()).count());
        world.barrier();
    }

    private static void hoardUntilFull(int length) {
        try {
            while (true) {
                Object[] more = new Object[length];
                more[0] = hoard;
                hoard = more;
            }
        } catch (OutOfMemoryError _) {
            // Shorter arrays may still fit.
        }
    }

    private static List<Thread> ownThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("tutti-(progress|membership|coordinator|status).*"))
                .toList();
    }
}
