package dev.tutti.launcher.remote;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.job.Debugging;
import dev.tutti.launcher.program.Distribution;
import dev.tutti.launcher.rank.FailureReport;
import dev.tutti.launcher.remote.AgentMessage.MessageType;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The launcher's end of the one connection to a host's {@link Agent}. */
final class RemoteHost {
    /** How long the remote shell may live on after its output has ended. */
    private static final long EXIT_SECONDS = 5;

    /** How long an agent that has been told to end may say nothing. */
    private static final long CLEAN_UP_NANOS = 3_000_000_000L;

    /** Why a host runs no more ranks, and whether its connection ended after it had begun to run them. */
    private record HostFailure(int status, String reason, boolean wasRunning) {}

    private final String name;
    private final RemoteShell shell;
    private final BiConsumer<Integer, FailureReport> failures;
    private final BiConsumer<Integer, String> losses;
    private final Process connection;
    private final Map<Integer, RemoteRank> running = new ConcurrentHashMap<>();
    private final Semaphore inputWritten = new Semaphore(0);

    /** A host that is slow to answer must not hold up the others. */
    private final ExecutorService sender = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("agent-sender").factory());

    private final Thread listener;
    private volatile boolean agentStarted;
    private volatile long lastHeard = System.nanoTime();

    /** Written under this object's lock. */
    private volatile @Nullable HostFailure loss;

    /** The application that the agent was last told of. Guarded by this. */
    private List<AgentMessage> described = List.of();

    /** Likewise, among how many ranks its host is divided. */
    private int sharers;

    RemoteHost(
            String name,
            RemoteShell shell,
            BiConsumer<Integer, FailureReport> failures,
            BiConsumer<Integer, String> losses)
            throws IOException {
        this.name = name;
        this.shell = shell;
        this.failures = failures;
        this.losses = losses;
        connection = shell.command(name, agentCommand())
                .redirectError(Redirect.INHERIT)
                .start();
        listener = Thread.ofPlatform().daemon().name("agent-reader-" + name).start(this::listen);
    }

    /** The JDK is a hint for bin/tutti. The locale decides how a JVM reads file names and arguments. */
    private static List<String> agentCommand() {
        List<String> words = new ArrayList<>(List.of("env", "JAVA_HOME=" + System.getProperty("java.home")));
        for (String variable : List.of("LANG", "LC_CTYPE", "LC_ALL")) {
            String value = System.getenv(variable);
            if (value != null) {
                words.add(variable + "=" + value);
            }
        }
        // By way of sh, since env would take a path with = in it for a variable.
        words.addAll(List.of("sh", Distribution.command().toString(), Agent.FLAG));
        return words;
    }

    void send(AgentMessage message) {
        sender.execute(() -> {
            try {
                message.writeTo(connection.getOutputStream());
            } catch (IOException _) {
                // The listener finds the connection ended, and says why.
            }
        });
    }

    /** @param application from {@link PlanTransfer#describe} */
    synchronized Process start(
            int rank, int ranksOnHost, List<AgentMessage> application, Map<String, String> rendezvous) {
        RemoteRank process = new RemoteRank();
        running.put(rank, process);
        HostFailure lost = loss;
        if (lost != null) {
            failRanks(lost);
        } else {
            if (ranksOnHost != sharers) {
                sharers = ranksOnHost;
                send(AgentMessage.of(MessageType.RANKS, sharers, List.of()));
            }
            if (!application.equals(described)) {
                described = application;
                application.forEach(this::send);
            }
            Map<String, String> variables = new HashMap<>(rendezvous);
            variables.put(Debugging.HOST, name);
            send(AgentMessage.of(MessageType.START, rank, variables));
            if (rank == 0) {
                Thread.ofPlatform().daemon().name("input").start(this::forwardInput);
            }
        }
        return process;
    }

    void signal(String signal) {
        send(AgentMessage.of(MessageType.SIGNAL, 0, List.of(signal)));
        // A login that hangs has no shutdown hooks to wait for.
        if (!agentStarted && signal.equals("TERM")) {
            failRanks(new HostFailure(1, "was stopped before it had started on the host " + name + ".", true));
        }
    }

    void kill(int rank) {
        send(AgentMessage.of(MessageType.KILL, rank, List.of()));
    }

    /** Returns whether it runs no more ranks. */
    boolean isLost() {
        return loss != null;
    }

    /** Ends the agent's input, which makes it kill its ranks. */
    void stopRanks() {
        sender.execute(() -> {
            try {
                connection.getOutputStream().close();
            } catch (IOException _) {
                // It has ended already.
            }
        });
    }

    /**
     * Waits for the agent to have cleaned up, for as long as it still sends output. One that has not started yet will
     * find its input ended.
     */
    void awaitEnd(long asked) throws InterruptedException {
        while (agentStarted
                && listener.isAlive()
                && Math.min(System.nanoTime() - asked, System.nanoTime() - lastHeard) < CLEAN_UP_NANOS) {
            listener.join(50);
        }
    }

    private void forwardInput() {
        byte[] bytes = new byte[AgentMessage.CHUNK];
        try {
            StandardInput in = new StandardInput();
            for (int count = in.read(bytes); count > 0; count = in.read(bytes)) {
                send(new AgentMessage(MessageType.INPUT, 0, List.of(Arrays.copyOf(bytes, count))));
                inputWritten.acquireUninterruptibly();
            }
        } catch (IOException _) {
            // Input that cannot be read, as under nohup, has ended.
        }
        send(new AgentMessage(MessageType.INPUT, 0, List.of(new byte[0])));
    }

    private void listen() {
        try (BufferedReader in = connection.inputReader()) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                lastHeard = System.nanoTime();
                int mark = line.indexOf(AgentMessage.PREFIX);
                if (mark != 0) {
                    System.err.println(mark < 0 ? line : line.substring(0, mark));
                }
                if (mark >= 0) {
                    handle(AgentMessage.parse(line.substring(mark)));
                }
            }
            failRanks(ended());
        } catch (UsageException e) {
            failRanks(new HostFailure(UsageException.STATUS, "on " + name + ", " + e.getMessage(), false));
        } catch (IOException | InterruptedException | RuntimeException e) {
            failRanks(new HostFailure(1, "the connection to " + name + " broke: " + e.getMessage(), false));
        }
    }

    private void handle(AgentMessage message) throws IOException {
        RemoteRank rank = running.get(message.number());
        switch (message.type()) {
            case HELLO -> {
                agentStarted = true;
                if (!message.text(0).equals(Agent.VERSION)) {
                    throw new UsageException(
                            "Tutti is version " + message.text(0) + ", and here " + Agent.VERSION + ".");
                }
            }
            case REFUSED ->
                end(
                        message.number(),
                        UsageException.STATUS,
                        new FailureReport(FailureReport.NO_PEER, "on " + name + ", " + message.text(0), ""));
            case INPUT_WRITTEN -> inputWritten.release();
            case OUT, ERR -> {
                // A process that a rank started may print after the rank's end.
                if (rank != null) {
                    (message.type() == MessageType.OUT ? rank.out : rank.err)
                            .add(message.parts().getFirst());
                }
            }
            case EXITED ->
                end(
                        message.number(),
                        Integer.parseInt(message.text(0)),
                        message.parts().size() == 1
                                ? null
                                : new FailureReport(
                                        Integer.parseInt(message.text(1)), message.text(2), message.text(3)));
            default -> throw new ProtocolException("a message of type " + message.type());
        }
    }

    private HostFailure ended() throws InterruptedException {
        int status = connection.waitFor(EXIT_SECONDS, TimeUnit.SECONDS) ? connection.exitValue() : 1;
        String reason = (agentStarted ? "was lost with the host " : "could not start on the host ") + name + ": "
                + shell.name() + " exited with status " + status + ".";
        if (!agentStarted) {
            reason += " It must log in without a prompt, and find " + Distribution.command() + " and a JDK 25 there.";
        }
        return new HostFailure(status == 0 ? 1 : status, reason, agentStarted);
    }

    private synchronized void failRanks(HostFailure cause) {
        loss = cause;
        for (int rank : running.keySet()) {
            if (cause.wasRunning()) {
                losses.accept(rank, cause.reason());
            }
            end(
                    rank,
                    cause.status(),
                    cause.wasRunning() ? null : new FailureReport(FailureReport.NO_PEER, cause.reason(), ""));
        }
    }

    private void end(int rank, int status, @Nullable FailureReport thrown) {
        if (thrown != null) {
            failures.accept(rank, thrown);
        }
        RemoteRank process = running.remove(rank);
        if (process != null) {
            process.end(status);
        }
    }
}
