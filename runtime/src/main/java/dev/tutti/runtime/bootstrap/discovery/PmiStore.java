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

    private final int descriptor;

    PmiStore(int descriptor) {
        this.descriptor = descriptor;
    }

    @Override
    public void publish(String line, WaitTimeout timeout) throws IOException {
        Session session = new Session(timeout);
        String text = line + END;
        for (int start = 0; start < text.length(); start += PIECE) {
            String piece = text.substring(start, Math.min(text.length(), start + PIECE));
            session.ask("put", session.key(start) + " value=" + piece);
        }
        session.ask("barrier_in", "");
        session.ask("finalize", "");
    }

    @Override
    public String read(WaitTimeout timeout) throws IOException {
        Session session = new Session(timeout);
        session.ask("barrier_in", "");
        String text = "";
        while (!text.endsWith(END)) {
            text += field(session.ask("get", session.key(text.length())), "value");
        }
        session.ask("finalize", "");
        return text.substring(0, text.length() - END.length());
    }

    @Override
    public void clear() {
        // The launcher drops the key-value space with the job.
    }

    @Override
    public String toString() {
        return "its launcher's PMI_FD " + descriptor;
    }

    private static String field(Map<String, String> answer, String name) throws IOException {
        String value = answer.getOrDefault(name, "");
        if (value.isEmpty()) {
            throw new IOException("the launcher's answer has no " + name);
        }
        return value;
    }

    private final class Session {
        private final InheritedSocket socket = new InheritedSocket(descriptor);
        private final WaitTimeout.Wait wait;
        private final String space;

        Session(WaitTimeout timeout) throws IOException {
            wait = timeout.begin(() -> "all ranks to reach " + PmiStore.this);
            ask("init", " pmi_version=1 pmi_subversion=1");
            space = field(ask("get_my_kvsname", ""), "kvsname");
        }

        String key(int start) {
            return " kvsname=" + space + " key=tutti-" + start;
        }

        Map<String, String> ask(String command, String arguments) throws IOException {
            socket.writeLine("cmd=" + command + arguments);
            Map<String, String> answer = new HashMap<>();
            for (String word : socket.readLine(wait).split(" ", -1)) {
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
