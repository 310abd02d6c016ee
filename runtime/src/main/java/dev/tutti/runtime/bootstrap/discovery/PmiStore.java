package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.runtime.progress.WaitTimeout;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/**
 * A store in the key-value space that MPICH's {@code mpiexec} and {@code srun --mpi=pmi2} keep for a job. PMI-1 is one
 * line of {@code key=value} words each way. What is put before a barrier can be got after it.
 */
final class PmiStore implements AddressStore {
    /** Every server takes values of this length; a longer line is put in pieces, and the last ends with a mark. */
    private static final int PIECE = 200;

    private static final String END = "!";

    /** Opens the way to the launcher. */
    private interface Connector {
        PmiChannel connect() throws IOException;
    }

    private final String name;
    private final Connector connector;

    private PmiStore(String name, Connector connector) {
        this.name = name;
        this.connector = connector;
    }

    static PmiStore onDescriptor(int descriptor) {
        return new PmiStore("PMI_FD " + descriptor, () -> new InheritedSocket(descriptor));
    }

    static PmiStore on(PmiPort port) {
        return new PmiStore(port.toString(), () -> port);
    }

    @Override
    public void publish(String line, WaitTimeout timeout) throws IOException {
        try (PmiChannel channel = connector.connect()) {
            Session session = new Session(channel, timeout);
            String text = line + END;
            for (int start = 0; start < text.length(); start += PIECE) {
                String piece = text.substring(start, Math.min(text.length(), start + PIECE));
                session.ask("put", session.key(start) + " value=" + piece);
            }
            session.ask("barrier_in", "");
            session.ask("finalize", "");
        }
    }

    @Override
    public String read(WaitTimeout timeout) throws IOException {
        try (PmiChannel channel = connector.connect()) {
            Session session = new Session(channel, timeout);
            session.ask("barrier_in", "");
            String text = "";
            while (!text.endsWith(END)) {
                text += field(session.ask("get", session.key(text.length())), "value");
            }
            session.ask("finalize", "");
            return text.substring(0, text.length() - END.length());
        }
    }

    @Override
    public void clear() {
        // The launcher drops the key-value space with the job.
    }

    /** A rank ends its session when it has the line, and the launcher gives it no other. */
    @Override
    public boolean servesOnce() {
        return true;
    }

    @Override
    public String toString() {
        return "its launcher's " + name;
    }

    private static String field(Map<String, String> answer, String key) throws IOException {
        String value = answer.getOrDefault(key, "");
        if (value.isEmpty()) {
            throw new IOException("the launcher's answer has no " + key);
        }
        return value;
    }

    private final class Session {
        private final PmiChannel channel;
        private final WaitTimeout.Wait wait;
        private final String space;

        Session(PmiChannel channel, WaitTimeout timeout) throws IOException {
            this.channel = channel;
            wait = timeout.begin(() -> "all ranks to reach " + PmiStore.this);
            ask("init", " pmi_version=1 pmi_subversion=1");
            space = field(ask("get_my_kvsname", ""), "kvsname");
        }

        String key(int start) {
            return " kvsname=" + space + " key=tutti-" + start;
        }

        Map<String, String> ask(String command, String arguments) throws IOException {
            channel.writeLine("cmd=" + command + arguments);
            Map<String, String> answer = new HashMap<>();
            for (String word : channel.readLine(wait).split(" ", -1)) {
                String[] parts = word.split("=", 2);
                answer.put(parts[0], parts[parts.length - 1]);
            }
            if (!answer.getOrDefault("rc", "0").equals("0")) {
                throw new IOException(
                        "the launcher refused " + command + ": " + answer.getOrDefault("msg", "no reason"));
            }
            return answer;
        }
    }
}
