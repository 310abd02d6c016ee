package dev.tutti.system.failure;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Tutti;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** The programs of {@link LoadIT}. */
final class Load {
    private static final int MESSAGES = 1_000_000;

    private Load() {}

    public static void main(String[] arguments) throws InterruptedException {
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            switch (arguments[0]) {
                case "send" -> send(world);
                case "isend" -> isend(world);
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
            Thread.sleep(10_000);
            receive(world);
        }
    }

    // The agreement's messages queue behind all that the sender has let out by then.
    private static void isend(Communicator world) {
        List<Request> sends = IntStream.range(0, world.rank() == 0 ? MESSAGES : 0)
                .mapToObj(i -> world.isend(Data.of(new long[] {i}), 1, 0))
                .toList();
        world.agree(true);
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
