package dev.tutti.system.growth;

import dev.tutti.Application;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Intercommunicator;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Programs that grow under {@code tutti run}; the first argument chooses. */
public final class Launched {
    private static final String SELF = Launched.class.getName();

    private Launched() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        switch (arguments[0]) {
            case "parent" -> parent();
            case "child" -> child(Long.parseLong(arguments[1]));
            case "replace" -> replace(arguments[1]);
            case "sleep" -> {
                Process own = new ProcessBuilder("sleep", "1000").start();
                Files.move(Files.writeString(Path.of("draft"), own.pid() + ""), Path.of("sleeper"));
                own.waitFor();
            }
            case "throw" -> {
                while (!Files.exists(Path.of("sleeper"))) {
                    Thread.sleep(10);
                }
                throw new IllegalStateException("no cheese at the start");
            }
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    /** Fails to spawn in several ways, succeeds, and exits before its child. */
    private static void parent() throws IOException, InterruptedException {
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            IO.println("secret " + System.getenv("TUTTI_SECRET"));
            trySpawn(world, Application.of(1, "NoSuchClass"));
            trySpawn(world, Application.of(1, SELF, "sleep"), Application.of(1, SELF, "throw"));
            Path sleeper = Path.of("/proc", Files.readString(Path.of("sleeper")), "cwd");
            while (Files.exists(sleeper)) {
                Thread.sleep(10);
            }
            world.spawn(
                            1,
                            "java",
                            "-Dflavour=brie",
                            SELF,
                            "child",
                            ProcessHandle.current().pid() + "")
                    .close();
        }
    }

    private static void trySpawn(Communicator world, Application... applications) {
        try (Intercommunicator children = world.spawn(List.of(applications), 0)) {
            IO.println("spawned " + children.remoteSize());
        } catch (TuttiException e) {
            IO.println("caught " + e.getMessage());
        }
    }

    /** Outlives its parent, and grows by a rank that throws. */
    private static void child(long parent) throws InterruptedException {
        try (Job job = Tutti.join()) {
            job.parent().ifPresent(Intercommunicator::close);
            while (ProcessHandle.of(parent).isPresent()) {
                Thread.sleep(10);
            }
            Communicator both = job.isNewcomer() ? job.world() : job.world().grow(1);
            if (job.isNewcomer()) {
                throw new IllegalStateException("out of " + System.getProperty("flavour"));
            }
            both.barrier();
        }
    }

    /** Replaces the last rank once the test has killed it. All end when rank 0's input does. */
    private static void replace(String name) throws IOException, InterruptedException {
        try (Job job = Tutti.join()) {
            Communicator all = job.world();
            if (job.isNewcomer()) {
                IO.println("input " + System.in.read());
            } else {
                all.barrier();
                IO.println("ready " + all.rank() + " " + ProcessHandle.current().pid());
                if (all.rank() == all.size() - 1) {
                    Thread.sleep(Long.MAX_VALUE);
                }
                try {
                    all.recv(Data.of(new int[1]), all.size() - 1, 0);
                } catch (TuttiException _) {
                    all = all.shrink().grow(1);
                }
            }
            int[] sum = {all.rank() + 1};
            all.allreduce(Data.of(sum), Op.SUM);
            IO.println(name + " has rank " + all.rank() + " on " + all.host(all.rank()) + ", sum " + sum[0]);
            if (all.rank() == 0) {
                System.in.readAllBytes();
            }
            all.barrier();
        }
    }
}
