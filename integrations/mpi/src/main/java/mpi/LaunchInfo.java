package mpi;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** How this process was started, as the launcher's variables tell. Under other launchers the job counts as one program. */
final class LaunchInfo {
    private static final String[] THREAD_LEVELS = {"SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE"};

    private LaunchInfo() {}

    /** Returns which program of {@code prog1 : prog2} this process runs, from 0. */
    static int applicationNumber() {
        return number(System.getenv("TUTTI_APPNUM"));
    }

    /** Returns the slots of the job's hosts, or else this host's cores; 0 under other launchers. */
    static int slots() {
        String slots = System.getenv("TUTTI_SLOTS");
        return number(slots != null ? slots : System.getenv("TUTTI_HOST_CORES"));
    }

    /** Returns the entries of {@link MPI#INFO_ENV}, in Open MPI's order. */
    static Map<String, String> entries(ProcessState process, String @Nullable [] arguments) {
        String size = Integer.toString(process.size());
        String[] counts = System.getenv().getOrDefault("TUTTI_APP_RANKS", size).split(",", -1);
        StringJoiner firstRanks = new StringJoiner(" ");
        int first = 0;
        for (String count : counts) {
            firstRanks.add(Integer.toString(first));
            first += number(count);
        }
        Map<String, String> entries = new LinkedHashMap<>();
        entries.put("command", command());
        if (arguments != null && arguments.length > 0) {
            entries.put("argv", String.join(" ", arguments));
        }
        entries.put("maxprocs", size);
        entries.put("soft", size);
        entries.put("host", process.host());
        entries.put("arch", architecture());
        entries.put("wdir", System.getProperty("user.dir"));
        entries.put("thread_level", "MPI_THREAD_".concat(THREAD_LEVELS[process.threadLevel()]));
        entries.put("ompi_num_apps", Integer.toString(counts.length));
        entries.put("ompi_first_rank", firstRanks.toString());
        entries.put("ompi_np", String.join(" ", counts));
        return entries;
    }

    private static String command() {
        String mainClass = System.getenv("TUTTI_COMMAND");
        return mainClass != null
                ? mainClass
                : System.getProperty("sun.java.command", "java").split(" ", 2)[0];
    }

    /** Open MPI gives the name that {@code uname} does. */
    private static String architecture() {
        String name = System.getProperty("os.arch");
        return name.equals("amd64") ? "x86_64" : name;
    }

    private static int number(@Nullable String text) {
        try {
            return text == null ? 0 : Integer.parseInt(text);
        } catch (NumberFormatException _) {
            // The launcher did not write it.
            return 0;
        }
    }
}
