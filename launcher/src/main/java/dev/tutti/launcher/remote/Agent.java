package dev.tutti.launcher.remote;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.job.LocalHost;
import dev.tutti.launcher.job.ProcessTree;
import dev.tutti.launcher.output.StandardStream;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.remote.AgentMessage.MessageType;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Runs on each remote host, under ssh or srun. It starts that host's ranks, and reports their output and their exits.
 * When its input ends, because the job is over or the launcher or the connection has died, it kills them and cleans up.
 */
public final class Agent {
    /** The only argument of {@code tutti} that makes it an agent. */
    public static final String FLAG = "--agent";

    static final String VERSION = String.valueOf(Agent.class.getPackage().getImplementationVersion());

    /** How long the last output may take. The launcher takes it at once, but the network may have failed. */
    private static final Duration OUTPUT_DRAIN_LIMIT = Duration.ofMinutes(1);

    private final OutputStream out = new BufferedOutputStream(StandardStream.out(), 1 << 17);
    private final ProcessTree tree = new ProcessTree();
    private final JobFolder folder = JobFolder.create();
    private final LocalHost host = new LocalHost(1, folder);
    private final PlanTransfer plan = new PlanTransfer(folder);
    private final List<Thread> reporters = new ArrayList<>();

    /** A thread of its own, as rank 0 may never read and the agent must go on handling messages. */
    private final ExecutorService inputWriter = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("input").factory());

    /** Guarded by this, as is {@link #stopped}. */
    private final Map<Integer, Process> ranks = new HashMap<>();

    private boolean stopped;
    private OutputStream input = OutputStream.nullOutputStream();

    private Agent() throws IOException {}

    /** Serves the launcher, and returns the exit status. */
    public static int serve() {
        try {
            return new Agent().run();
        } catch (UsageException e) {
            System.err.println("tutti: " + e.getMessage());
            return UsageException.STATUS;
        } catch (IOException | InterruptedException e) {
            System.err.println("tutti: " + e);
            return 1;
        }
    }

    private int run() throws IOException, InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(this::onExit, "stop-ranks"));
        send(AgentMessage.of(MessageType.HELLO, 0, List.of(VERSION)));
        try {
            handleMessages(new BufferedReader(new InputStreamReader(System.in, US_ASCII)));
        } finally {
            stop();
        }
        long deadline = System.nanoTime() + OUTPUT_DRAIN_LIMIT.toNanos();
        for (Thread reporter : reporters) {
            var _ = reporter.join(Duration.ofNanos(deadline - System.nanoTime()));
        }
        return 0;
    }

    private void handleMessages(BufferedReader in) throws IOException, InterruptedException {
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            AgentMessage message = AgentMessage.parse(line);
            switch (message.type()) {
                case RANKS -> host.divideAmong(message.number());
                case START -> start(message);
                case SIGNAL -> signal(message.text(0));
                case KILL -> kill(message.number());
                case INPUT -> writeInput(message.parts().getFirst());
                default -> plan.take(message);
            }
        }
    }

    private synchronized void start(AgentMessage message) throws InterruptedException {
        if (stopped) {
            return;
        }
        tree.awaitSubreaper();
        int rank = message.number();
        Process process;
        try {
            process = host.start(rank, plan.application(), message.variables(), Redirect.PIPE);
        } catch (UsageException | IOException e) {
            // The ranks that run here already go on.
            send(AgentMessage.of(MessageType.REFUSED, rank, List.of(String.valueOf(e.getMessage()))));
            return;
        }
        ranks.values().removeIf(earlier -> !earlier.isAlive());
        reporters.removeIf(reporter -> !reporter.isAlive());
        ranks.put(rank, process);
        if (rank == 0) {
            input = process.getOutputStream();
        }
        reporters.add(Thread.ofPlatform()
                .daemon()
                .name("exit-" + rank)
                .start(new RankReporter(rank, process, folder, this::send)));
    }

    private void signal(String name) {
        if (name.equals("TERM")) {
            folder.release();
        }
        host.signal(name);
    }

    /**
     * A scheduler may send SIGTERM to the agent too. Its ranks then get their time as from the launcher, whose messages are
     * still handled, and their last output is passed on.
     */
    private void onExit() {
        List<Thread> awaited;
        synchronized (this) {
            awaited = stopped ? List.of() : List.copyOf(reporters);
        }
        signal("TERM");
        try {
            for (Thread reporter : awaited) {
                reporter.join();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        stop();
    }

    private synchronized void kill(int rank) {
        Process process = ranks.get(rank);
        if (process != null) {
            ProcessTree.killWithDescendants(process);
        }
    }

    private void writeInput(byte[] bytes) {
        OutputStream rank0 = input;
        inputWriter.execute(() -> {
            try {
                if (bytes.length == 0) {
                    rank0.close();
                } else {
                    rank0.write(bytes);
                    rank0.flush();
                    send(new AgentMessage(MessageType.INPUT_WRITTEN, 0, List.of()));
                }
            } catch (IOException _) {
                // Rank 0 takes no more; without an answer, the launcher sends no more.
            }
        });
    }

    private void send(AgentMessage message) {
        synchronized (out) {
            try {
                message.writeTo(out);
            } catch (IOException _) {
                // The launcher has gone, and the end of the input will stop the agent.
            }
        }
    }

    private synchronized void stop() {
        if (!stopped) {
            stopped = true;
            try {
                tree.kill(ranks.values());
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        folder.delete();
    }
}
