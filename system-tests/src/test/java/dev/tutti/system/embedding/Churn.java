package dev.tutti.system.embedding;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.RankFailedException;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.testing.Ports;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import javax.management.ObjectName;

/** Repeats something in a JVM of its own, and prints by how much the {@link Census} grew. */
public final class Churn {
    private static final int WARM_UP = 150;
    private static final int STRETCHES = 5;

    private Churn() {}

    /** Takes what to repeat, how often, and a plugin's jar. */
    public static void main(String[] args) throws Exception {
        int rounds = Integer.parseInt(args[1]);
        Census.take();
        if (!args[0].equals("open")) {
            Tutti.builder().execute(1, Churn::awaitMBean);
        }
        switch (args[0]) {
            case "jobs" -> jobs(rounds, args[2]);
            case "dups" -> Tutti.builder().execute(2, world -> dups(world, rounds));
            case "open" -> open(args[2]);
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    /** Any job that lasts a second registers an MBean, and the first loads classes for that. */
    private static void awaitMBean(Communicator world) throws Exception {
        ObjectName name = new ObjectName("dev.tutti:type=Job,id=" + world.job().id() + ",rank=0");
        while (!ManagementFactory.getPlatformMBeanServer().isRegistered(name)) {
            Thread.sleep(20);
        }
    }

    private static void jobs(int rounds, String plugin) throws Exception {
        for (int round = 0; round < WARM_UP; round++) {
            job(round, plugin);
        }
        Census before = Census.take();
        Census last = before;
        long[] gained = new long[STRETCHES];
        for (int stretch = 0; stretch < STRETCHES; stretch++) {
            for (int round = rounds * stretch / STRETCHES; round < rounds * (stretch + 1) / STRETCHES; round++) {
                job(round, plugin);
            }
            Census next = Census.take();
            gained[stretch] = next.objects() - last.objects();
            last = next;
        }
        // A leak shows in every stretch. A rare path shows in one: the JVM keeps up to 900 objects to link a call.
        Arrays.sort(gained);
        System.out.println(last.since(before));
        System.out.println("objectsInMedianStretch=" + gained[STRETCHES / 2]);
    }

    /** Takes turns over the transports, with and without a plugin, and over the ways to start and to end. */
    private static void job(int round, String plugin) throws Exception {
        Tutti.Builder builder = builder(round, plugin);
        switch (round % 5) {
            case 0 -> {
                String address = Ports.freeAddress();
                FutureTask<Boolean> second = new FutureTask<>(() -> join(builder(round, plugin), 1, address));
                Thread thread = Thread.ofPlatform().start(second);
                join(builder, 0, address);
                thread.join();
                second.get();
            }
            case 1 -> {
                try {
                    builder.execute(2, Churn::failOnRankOne);
                    throw new AssertionError("The failure was lost.");
                } catch (RankFailedException e) {
                    check(e.getCause() instanceof ArithmeticException);
                }
            }
            default -> builder.execute(2, Churn::work);
        }
    }

    private static Tutti.Builder builder(int round, String plugin) {
        return Tutti.builder()
                .set("transport", round % 2 == 0 ? "shm" : "tcp")
                .set("mca_plugin_path", round % 3 == 0 ? plugin : "");
    }

    private static boolean join(Tutti.Builder builder, int rank, String address) {
        try (Job job =
                builder.rendezvous(new Rendezvous(rank, 2, address, "secret")).join()) {
            work(job.world());
            return true;
        }
    }

    /** Leaves a communicator for the job to clean up. */
    private static void work(Communicator world) {
        long[] values = new long[10_000];
        values[0] = 1;
        world.start(Collective.allreduce(Data.of(values), Op.SUM)).await();
        check(world.dup().bcast(values[0], 0) == 2);
    }

    private static void failOnRankOne(Communicator world) {
        work(world);
        if (world.rank() == 1) {
            throw new ArithmeticException();
        }
        world.barrier();
    }

    private static void dups(Communicator world, int rounds) throws Exception {
        dup(world, 2_000);
        Census before = census(world);
        dup(world, rounds);
        Census after = census(world);
        if (world.rank() == 0) {
            System.out.println(after.since(before));
        }
    }

    private static void dup(Communicator world, int rounds) {
        for (int round = 0; round < rounds; round++) {
            try (Communicator copy = world.dup()) {
                // A first call maps shared memory, which takes far longer than the rest.
                check(round % 50 != 0 || copy.allreduce(round, Op.SUM) == 2 * round);
            }
        }
    }

    private static Census census(Communicator world) throws Exception {
        world.barrier();
        Census census = world.rank() == 0 ? Census.take() : null;
        world.barrier();
        return census;
    }

    private static void open(String plugin) throws Exception {
        Census before = Census.take();
        Tutti.builder().set("mca_plugin_path", plugin).execute(2, world -> {
            work(world);
            Census during = census(world);
            if (world.rank() == 0) {
                System.out.println(during.since(before));
            }
        });
    }

    private static void check(boolean right) {
        if (!right) {
            throw new AssertionError("A wrong result.");
        }
    }
}
