package dev.tutti.system.failure;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The programs of {@link LoadIT}. */
final class Load {
    private static final int MESSAGES = 1_000_000;

    private static Object[] ballast;

    private Load() {}

    public static void main(String[] arguments) throws InterruptedException {
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            switch (arguments[0]) {
                case "send" -> send(world);
                case "isend" -> isend(world);
                case "regions" -> regions(world);
                case "probe" -> probeTheDead(world);
                case "heap" -> receiveInAFullHeap(world);
                case "fill" -> {
                    fill();
                    sum(world);
                }
                default -> sum(world);
            }
        }
    }

    private static void send(Communicator world) throws InterruptedException {
        if (world.rank() == 0) {
            long[] message = new long[32];
            for (int i = 0; i < MESSAGES; i++) {
                message[0] = i;
                world.send(Data.of(message), 1, 0);
            }
        } else {
            Thread.sleep(3_000);
            receive(world);
        }
    }

    // The messages that make a communicator queue behind all that the sender has let out by then.
    private static void isend(Communicator world) {
        List<Request> sends = IntStream.range(0, world.rank() == 0 ? MESSAGES : 0)
                .mapToObj(i -> world.isend(Data.of(new long[] {i}), 1, 0))
                .toList();
        world.dup().close();
        sends.forEach(Request::await);
        if (world.rank() == 1) {
            receiveInBatches(world);
        }
    }

    // One at a time, each of these messages would cost a round trip.
    private static void receiveInBatches(Communicator world) {
        long[] batch = new long[10_000];
        int inOrder = 0;
        for (int first = 0; first < MESSAGES; first += batch.length) {
            List<Request> receives = IntStream.range(0, batch.length)
                    .mapToObj(i -> world.irecv(Data.of(batch, i, 1), 0, 0))
                    .toList();
            receives.forEach(Request::await);
            for (int i = 0; i < batch.length; i++) {
                inOrder += batch[i] == first + i ? 1 : 0;
            }
        }
        IO.println(inOrder + " in order");
    }

    private static void receive(Communicator world) {
        long[] message = new long[32];
        int inOrder = 0;
        for (int i = 0; i < MESSAGES; i++) {
            world.recv(Data.of(message), 0, 0);
            inOrder += message[0] == i ? 1 : 0;
        }
        IO.println(inOrder + " in order");
    }

    /** Every rank makes regions at once, and only then do all pairs talk. */
    private static void regions(Communicator world) {
        for (int rank = 0; rank < world.size(); rank++) {
            Communicator rotated = world.split(0, (world.rank() + rank) % world.size());
            for (int i = 0; i < 5; i++) {
                rotated.dup().barrier();
            }
        }
        for (int step = 1; step < world.size(); step++) {
            int next = (world.rank() + step) % world.size();
            world.sendrecv(Data.empty(), next, 0, Data.empty(), Communicator.ANY_SOURCE, 0);
        }
        sum(world);
    }

    private static void probeTheDead(Communicator world) throws InterruptedException {
        world.barrier();
        if (world.rank() == 1) {
            Runtime.getRuntime().halt(9);
        }
        while (world.failedRanks().size() == 0) {
            Thread.sleep(10);
        }
        report(() -> world.iprobe(1, 0));
        report(() -> world.improbe(1, 0));
        report(() -> world.iprobe(Communicator.ANY_SOURCE, 0));
    }

    private static void receiveInAFullHeap(Communicator world) throws InterruptedException {
        long[] message = new long[7500];
        world.sendrecvReplace(Data.of(new long[1]), 1 - world.rank(), 1, 1 - world.rank(), 1);
        Thread.sleep(500);
        world.barrier();
        if (world.rank() == 0) {
            Thread.sleep(1000);
            for (message[0] = 1; message[0] <= 2; message[0]++) {
                world.send(Data.of(message), 1, 0);
            }
            // Only the messages are to meet the full heap, not the news that this rank has left.
            Thread.sleep(2000);
            return;
        }
        long end = System.nanoTime() + 2_000_000_000L;
        Object[] spare = {new byte[30_000]};
        for (int length = 1 << 16; length > 500; length /= 2) {
            try {
                while (true) {
                    Object[] more = new Object[length];
                    more[0] = ballast;
                    ballast = more;
                }
            } catch (OutOfMemoryError _) {
                // Smaller arrays may still fit.
            }
        }
        spare[0] = null;
        while (System.nanoTime() - end < 0) {
            Thread.sleep(5);
        }
        ballast = null;
        report(() -> {
            world.recv(Data.of(message), 0, 0);
            return "message " + message[0];
        });
    }

    private static void report(Supplier<Object> call) {
        try {
            IO.println(call.get());
        } catch (TuttiException e) {
            IO.println(e.getMessage());
        }
    }

    private static void fill() {
        try (OutputStream out = Files.newOutputStream(Files.createTempFile(Path.of("/dev/shm"), "filler", ""))) {
            for (int page = 0; page < 4096; page++) {
                out.write(new byte[4096]);
            }
            throw new AssertionError("/dev/shm is not the test's small one");
        } catch (IOException _) {
            // It is full.
        }
    }

    private static void sum(Communicator world) {
        int[] sums = new int[100_000];
        sums[sums.length - 1] = world.rank() + 1;
        world.allreduce(Data.of(sums), Op.SUM);
        IO.println("sum " + sums[sums.length - 1]);
    }
}
