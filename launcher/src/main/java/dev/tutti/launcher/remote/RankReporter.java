package dev.tutti.launcher.remote;

import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.remote.AgentMessage.MessageType;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Tells the launcher all that one rank prints, and then how it ended. */
record RankReporter(int rank, Process process, JobFolder folder, Consumer<AgentMessage> launcher) implements Runnable {
    /** How long a pipe may stay empty after the rank's end. A process that the rank started can hold it open. */
    private static final long IDLE_PIPE_NANOS = 1_000_000_000;

    @Override
    public void run() {
        List<Relay> relays = List.of(
                new Relay(MessageType.OUT, process.getInputStream()),
                new Relay(MessageType.ERR, process.getErrorStream()));
        relays.forEach(Thread::start);
        try {
            int status = process.waitFor();
            List<Object> report = new ArrayList<>(List.of(status));
            folder.failure(rank)
                    .ifPresent(thrown -> report.addAll(List.of(thrown.peer(), thrown.summary(), thrown.stackTrace())));
            long ended = System.nanoTime();
            for (Relay relay : relays) {
                while (relay.isAlive() && !relay.hasBeenIdleSince(ended)) {
                    relay.join(50);
                }
            }
            launcher.accept(AgentMessage.of(MessageType.EXITED, rank, report));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private final class Relay extends Thread {
        private final MessageType type;
        private final InputStream in;

        /** When the read under way began, or 0. */
        private volatile long readingSince;

        Relay(MessageType type, InputStream in) {
            super("output-" + rank);
            this.type = type;
            this.in = in;
            setDaemon(true);
        }

        boolean hasBeenIdleSince(long ended) {
            long since = readingSince;
            long now = System.nanoTime();
            return since != 0 && Math.min(now - since, now - ended) >= IDLE_PIPE_NANOS;
        }

        @Override
        public void run() {
            byte[] bytes = new byte[AgentMessage.CHUNK];
            for (int count = read(bytes); count >= 0; count = read(bytes)) {
                launcher.accept(new AgentMessage(type, rank, List.of(Arrays.copyOf(bytes, count))));
            }
        }

        private int read(byte[] bytes) {
            readingSince = System.nanoTime();
            try {
                return in.read(bytes);
            } catch (IOException _) {
                return -1; // The JDK closes a pipe under its reader when the process has ended.
            } finally {
                readingSince = 0;
            }
        }
    }
}
