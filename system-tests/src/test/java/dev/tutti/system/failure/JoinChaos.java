package dev.tutti.system.failure;

import static dev.tutti.system.failure.JoinChaosRank.SIZE;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Running;
import dev.tutti.system.cluster.Cluster;
import dev.tutti.system.cluster.Host;
import dev.tutti.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Kills the ranks of a job of {@link JoinChaosRank}s, some in the middle of a join, and checks that the job becomes whole
 * again each time. Where the job admits rather than grows, this also is the scheduler that restarts processes.
 */
final class JoinChaos implements AutoCloseable {
    private static final long HANG_NANOS = 60_000_000_000L;
    private static final int LATEST_IN_CALLS_MILLIS = 100;

    private final long seed;
    private final boolean grows;
    private final Random random;
    private final Path folder = Checkout.scratch("chaos");
    private final Path memory;
    private final String address = Ports.freeAddress();
    private final List<Running> started = new ArrayList<>();

    // What the log has said so far.
    private final Map<Long, ProcessHandle> processes = new LinkedHashMap<>();
    private final Map<Long, String> lastLines = new HashMap<>();
    private final Map<String, String> outcomeOfStep = new HashMap<>();
    private final Map<String, Integer> counts = new HashMap<>();
    private int linesRead;

    private int kills;
    private int killsInJoins;

    private JoinChaos(long seed) throws IOException {
        this.seed = seed;
        grows = (seed & 2) != 0;
        // Random's first numbers are alike for neighbouring seeds.
        random = new Random(new SplittableRandom(seed).nextLong());
        Files.createFile(folder.resolve(JoinChaosRank.LOG));
        memory = Files.createTempDirectory(Path.of("/dev/shm"), "chaos");
    }

    /** Goes on until there have been so many kills and so many joins, and returns a summary. */
    static String run(long seed, int wanted) throws IOException, InterruptedException {
        try (JoinChaos chaos = new JoinChaos(seed)) {
            try {
                return chaos.run(wanted);
            } catch (AssertionError e) {
                throw new AssertionError("seed " + seed + ":\n" + chaos.log(), e);
            }
        }
    }

    private String run(int wanted) throws IOException, InterruptedException {
        start();
        await(this::isWhole);
        // How long a join takes depends on the machine, so kills are spread over the time that the last one took.
        long joinMillis = 500;
        for (int round = 0; kills < wanted || count("joined") < wanted; round++) {
            Thread.sleep(random.nextInt(LATEST_IN_CALLS_MILLIS));
            int before = count("starting");
            killOne();
            await(() -> count("starting") > before);
            long start = System.nanoTime();
            if (round % 2 == 1) {
                Thread.sleep(random.nextLong(joinMillis + 1));
                read();
                killsInJoins += living().stream()
                                .anyMatch(each -> lastLines.get(each.pid()).equals("starting"))
                        ? 1
                        : 0;
                killOne();
            }
            await(this::isWhole);
            joinMillis = round % 2 == 0 ? (System.nanoTime() - start) / 1_000_000 : joinMillis;
        }
        finish();
        return "%d kills, %d of them during %s; %d joins, and %d calls that threw"
                .formatted(kills, killsInJoins, grows ? "grow" : "admit", count("joined"), count("failed"));
    }

    private void start() {
        if (grows) {
            Stream<Object> run = Stream.of("run", "-n", SIZE, "--keep-going");
            start(Command.tutti(Stream.of(run, Host.javaWords(JoinChaosRank.class).stream(), Stream.of(arguments()))
                    .flatMap(words -> words)
                    .toArray()));
        } else {
            for (int rank = 0; rank < SIZE; rank++) {
                start(withoutLauncher(rank).env("TUTTI_SIZE", SIZE));
            }
        }
    }

    private Object[] arguments() {
        return new Object[] {folder, grows, seed};
    }

    private Command withoutLauncher(Object rank) {
        return Ranks.java(JoinChaosRank.class, arguments())
                .env("TUTTI_RANK", rank)
                .env("TUTTI_RENDEZVOUS", address)
                .env("TUTTI_SECRET", Cluster.SECRET);
    }

    private void start(Command command) {
        started.add(command.env("TUTTI_MCA_transport", seed % 2 == 0 ? "shm,tcp" : "tcp")
                .env("TUTTI_MCA_transport_shm_directory", memory)
                .start());
    }

    private void killOne() throws IOException, InterruptedException {
        List<ProcessHandle> living = living();
        ProcessHandle victim = living.get(random.nextInt(living.size()));
        victim.destroyForcibly();
        kills++;
        Files.writeString(folder.resolve(JoinChaosRank.LOG), victim.pid() + " killed\n", APPEND);
        await(() -> !victim.isAlive());
    }

    private void finish() throws IOException, InterruptedException {
        List<ProcessHandle> survivors = living();
        Files.createFile(folder.resolve(JoinChaosRank.STOP));
        await(() -> living().isEmpty() && count("done") == survivors.size());
        for (Running each : started) {
            assertThat(each.await().status()).as(each.await().err()).isIn(grows ? List.of(0) : List.of(0, 137));
        }
        assertThat(memory).isEmptyDirectory();
    }

    /** Returns whether as many processes live as the job should have, and all have finished the same step together. */
    private boolean isWhole() {
        List<String> last =
                living().stream().map(process -> lastLines.get(process.pid())).toList();
        return last.size() == SIZE
                && last.stream().distinct().count() == 1
                && last.getFirst().contains(" whole ");
    }

    private List<ProcessHandle> living() {
        return processes.values().stream().filter(ProcessHandle::isAlive).toList();
    }

    private int count(String word) {
        return counts.getOrDefault(word, 0);
    }

    private void await(BooleanSupplier condition) throws IOException, InterruptedException {
        long start = System.nanoTime();
        for (read(); !condition.getAsBoolean(); read()) {
            assertThat(System.nanoTime() - start).as("the job hangs").isLessThan(HANG_NANOS);
            if (!grows
                    && !Files.exists(folder.resolve(JoinChaosRank.STOP))
                    && started.stream().filter(each -> each.handle().isAlive()).count() < SIZE) {
                start(withoutLauncher("new"));
            }
            Thread.sleep(10);
        }
    }

    private void read() throws IOException {
        String text = log();
        List<String> lines =
                text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
        for (; linesRead < lines.size(); linesRead++) {
            String[] words = lines.get(linesRead).split(" ", 4);
            long pid = Long.parseLong(words[0]);
            String said = lines.get(linesRead).substring(words[0].length() + 1);
            assertThat(said).doesNotStartWith("wrong");
            counts.merge(words[1], 1, Integer::sum);
            lastLines.put(pid, said);
            if (said.equals("starting")) {
                ProcessHandle.of(pid).ifPresent(process -> processes.put(pid, process));
            } else if (words[1].equals("step")) {
                assertThat(outcomeOfStep.computeIfAbsent(words[2], _ -> said)).isEqualTo(said);
            }
        }
    }

    private String log() throws IOException {
        return Files.readString(folder.resolve(JoinChaosRank.LOG));
    }

    @Override
    public void close() {
        started.forEach(Running::close);
        var _ = memory.toFile().delete();
    }
}
