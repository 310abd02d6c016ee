package dev.tutti.launcher.placement;

import dev.tutti.launcher.UsageException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** Reads the hosts that a batch scheduler has granted to the job that the launcher runs in. */
public final class Scheduler {
    private static final String PBS_FILE = "PBS_NODEFILE";
    private static final String LSF_FILE = "LSB_DJOB_HOSTFILE";
    private static final String LSF_LIST = "LSB_MCPU_HOSTS";
    private static final String GRID_ENGINE_FILE = "PE_HOSTFILE";

    private Scheduler() {}

    /** Returns none outside a scheduler. Slurm is first, since sites have it imitate the others' variables. */
    public static List<Node> nodes(Map<String, String> environment) throws InterruptedException {
        Optional<SlurmAllocation> slurm = SlurmAllocation.of(environment);
        if (slurm.isPresent()) {
            return slurm.get().nodes();
        }
        // LSF leaves the list out if it is too long for a variable, and a container may not see the file.
        for (String variable : List.of(PBS_FILE, LSF_LIST, LSF_FILE, GRID_ENGINE_FILE)) {
            String value = environment.getOrDefault(variable, "").strip();
            if (!value.isEmpty()) {
                return switch (variable) {
                    case LSF_LIST -> Node.merged(pairs(value, variable));
                    case GRID_ENGINE_FILE -> read(variable, Path.of(value), Scheduler::firstPair);
                    default -> read(variable, Path.of(value), (line, source) -> Node.parse(line, 1, source));
                };
            }
        }
        return List.of();
    }

    private static List<Node> read(String variable, Path file, BiFunction<String, String, Node> parser) {
        if (!Files.isReadable(file)) {
            throw new UsageException(variable + " names " + file + ", which cannot be read here. Run tutti on the job's"
                    + " first host, name the hosts with --host, or unset " + variable + " to run on this one.");
        }
        return Hostfile.read(file, parser);
    }

    /** Reads {@code node1 4 node2 4}. */
    private static List<Node> pairs(String text, String source) {
        String[] words = text.split("\\s+", -1);
        List<Node> nodes = new ArrayList<>();
        for (int i = 0; i < words.length; i += 2) {
            nodes.add(pair(words, i, source));
        }
        return nodes;
    }

    /** Reads {@code node1 4 all.q@node1 UNDEFINED}. */
    private static Node firstPair(String line, String source) {
        return pair(line.split("\\s+", -1), 0, source);
    }

    private static Node pair(String[] words, int start, String source) {
        if (start + 1 == words.length) {
            throw new UsageException(source + ": no number of slots follows \"" + words[start] + "\".");
        }
        return Node.parse(words[start], Node.count(words[start + 1], source), source);
    }
}
