package dev.tutti.system.failure;

import dev.tutti.Communicator;
import dev.tutti.Job;
import dev.tutti.RankFailedException;
import dev.tutti.Tutti;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A rank of a job in which all ranks but two get SIGKILL, in an order and after delays that a seed decides. */
final class ChaosRank {
    static final int SURVIVORS = 2;

    private static final long LATEST_IN_CALLS_NANOS = 300_000_000;
    private static final long LATEST_IN_RECOVERY_NANOS = 30_000_000;

    private final int rank;
    private final Random random;
    private final List<Integer> victims;
    private final Process assassin;
    private boolean doomed;

    private ChaosRank(Communicator world, long seed) throws IOException {
        rank = world.rank();
        random = new Random(seed);
        victims = victims(seed, world.size());
        // Started now, so that the signal follows its order at once.
        assassin = new ProcessBuilder("sh", "-c", "read -r _ && kill -9 $PPID").start();
    }

    static List<Integer> victims(long seed, int size) {
        List<Integer> ranks = new ArrayList<>(IntStream.range(0, size).boxed().toList());
        Collections.shuffle(ranks, new Random(Long.rotateLeft(seed * 0x9E3779B97F4A7C15L, 32)));
        return ranks.subList(0, size - SURVIVORS);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        try (Job job = Tutti.join()) {
            new ChaosRank(job.world(), Long.parseLong(arguments[0])).run(job.world());
        }
        for (String leftover : leftovers()) {
            IO.println("leftover " + leftover);
        }
    }

    /** Returns Tutti's threads and mappings. The job is closed. */
    static List<String> leftovers() throws IOException, InterruptedException {
        // The thread that serves the other survivor ends by itself, or else this process does not.
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().equals("tutti-coordinator-linger")) {
                thread.join();
            }
        }
        return Stream.concat(
                        Thread.getAllStackTraces().keySet().stream()
                                .map(Thread::getName)
                                .filter(name -> name.startsWith("tutti-")),
                        Files.readAllLines(Path.of("/proc/self/maps")).stream()
                                .filter(line -> line.contains(" /dev/shm/")))
                .toList();
    }

    private void run(Communicator world) throws IOException, InterruptedException {
        Communicator team = world;
        for (List<Integer> next = nextVictims(team); !next.isEmpty(); next = nextVictims(team)) {
            RandomCalls calls = new RandomCalls(team, random.nextLong());
            doom(next.getFirst(), random.nextLong(LATEST_IN_CALLS_NANOS));
            try {
                while (true) {
                    calls.next();
                }
            } catch (RankFailedException e) {
                IO.println("noticed " + e.rank() + " " + System.currentTimeMillis());
            }
            if (random.nextInt(4) == 0 && next.size() > 1) {
                doom(next.get(1), random.nextLong(LATEST_IN_RECOVERY_NANOS));
            }
            team = recover(team);
        }
        RandomCalls calls = new RandomCalls(team, random.nextLong());
        for (int call = 0; call < 20; call++) {
            calls.next();
        }
        assassin.getOutputStream().close();
        assassin.waitFor();
    }

    private Communicator recover(Communicator failed) {
        try (failed) {
            failed.revoke();
            int flags = failed.agree(~(1 << rank));
            Communicator team = failed.shrink();
            int[] members = team.group().jobRanks();
            if (Arrays.stream(members).anyMatch(member -> (flags >> member & 1) != 0)) {
                throw new AssertionError("agree gave " + flags + ", without the flags of one of " + team.group());
            }
            IO.println("agreed " + flags + " " + Arrays.toString(members));
            return team;
        }
    }

    private List<Integer> nextVictims(Communicator team) {
        List<Integer> members = Arrays.stream(team.group().jobRanks()).boxed().toList();
        return victims.stream().filter(members::contains).toList();
    }

    private void doom(int victim, long nanos) {
        if (victim == rank && !doomed) {
            doomed = true;
            Thread.ofPlatform().start(() -> {
                LockSupport.parkNanos(nanos);
                IO.println("killed " + System.currentTimeMillis());
                try {
                    assassin.getOutputStream().write('\n');
                    assassin.getOutputStream().flush();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
    }
}
