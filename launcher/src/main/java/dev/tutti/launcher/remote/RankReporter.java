package dev.tutti.launcher.remote;

import dev.tutti.launcher.output.RankPipe;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.remote.AgentMessage.MessageType;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Tells the launcher all that one rank prints, and then how it ended. */
record RankReporter(int rank, Process process, JobFolder folder, Consumer<AgentMessage> launcher) implements Runnable {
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
                var _ = relay.pipe.awaitEnd(relay, ended);
            }
            launcher.accept(AgentMessage.of(MessageType.EXITED, rank, report));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private final class Relay extends Thread {
        private final MessageType type;
        private final RankPipe pipe;

        Relay(MessageType type, InputStream in) {
            super("output-" + rank);
            this.type = type;
            pipe = new RankPipe(in);
            setDaemon(true);
        }

        @Override
        public void run() {
            byte[] bytes = new byte[AgentMessage.CHUNK];
            for (int count = pipe.read(bytes); count >= 0; count = pipe.read(bytes)) {
                launcher.accept(new AgentMessage(type, rank, List.of(Arrays.copyOf(bytes, count))));
            }
        }
    }
}
