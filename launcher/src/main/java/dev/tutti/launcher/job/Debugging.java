package dev.tutti.launcher.job;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Has one rank wait for a debugger, and the job wait for that rank. */
public final class Debugging {
    /** The variable in which a remote rank has its host's name, as the launcher knows it. */
    public static final String HOST = "TUTTI_HOST";

    /** Whoever reaches the port can run code in the rank, so it is on loopback. */
    static final String AGENT = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=y,address=127.0.0.1:0";

    private static final String RANK_OPTION = "-Ddev.tutti.debug=";

    /** The agent prints this line once it listens, and before any of the program has run. */
    private static final Pattern LISTENING = Pattern.compile("Listening for transport dt_socket at address: (\\d+)");

    /** The JVM's own logs may come before that line. */
    private static final int LONGEST_PREAMBLE = 16 << 20;

    private Debugging() {}

    /** Returns the options for all of the job's JVMs. As properties, these limits beat those of files and {@code --mca}. */
    public static List<String> jvmOptions(int rank) {
        return List.of(
                RANK_OPTION + rank,
                "-Dtutti.job_timeout=0",
                "-Dtutti.job_silence_limit=100d",
                "-Dtutti.coll_check_timeout=0",
                "-Dtutti.transport_tcp_linger=100d",
                "-Dtutti.transport_verbs_linger=100d",
                "-Dtutti.transport_verbs_connect_timeout=100d");
    }

    static boolean isWanted(int rank, AppContext application) {
        return application.jvmOptions().contains(RANK_OPTION + rank);
    }

    /**
     * Waits until the rank listens, and tells the user where.
     *
     * @param host null for the launcher's own
     */
    static void announce(int rank, Process process, @Nullable String host) throws IOException {
        String port = awaitPort(process.getInputStream());
        if (port != null) {
            String remote = host == null
                    ? ""
                    : " on %s; reach it by ssh -L %s:127.0.0.1:%s %s".formatted(host, port, port, host);
            System.err.println("tutti: rank " + rank + " waits for a debugger at 127.0.0.1:" + port + remote
                    + "\ntutti: job_timeout and the other limits on waiting for a rank are off");
        }
    }

    /** Returns null if the JVM does not start. The output is left unread. */
    private static @Nullable String awaitPort(InputStream output) throws IOException {
        output.mark(LONGEST_PREAMBLE);
        try {
            StringBuilder line = new StringBuilder();
            for (int count = 0, next; count < LONGEST_PREAMBLE && (next = output.read()) >= 0; count++) {
                line.append((char) next);
                if (next == '\n') {
                    Matcher listening = LISTENING.matcher(line);
                    if (listening.find()) {
                        return listening.group(1);
                    }
                    line.setLength(0);
                }
            }
            return null;
        } finally {
            output.reset();
        }
    }
}
