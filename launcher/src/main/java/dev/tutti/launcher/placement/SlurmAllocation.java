package dev.tutti.launcher.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.launcher.UsageException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The nodes that Slurm has granted to the job that the launcher runs in.
 *
 * @param thisNode Slurm's name for the one that the launcher is on; empty on a login node
 */
public record SlurmAllocation(String nodeList, String tasksPerNode, String thisNode) {
    private static final String TASKS = "SLURM_TASKS_PER_NODE";
    private static final Pattern RUN = Pattern.compile("(\\d+)(?:\\(x(\\d{1,5})\\))?");

    public static Optional<SlurmAllocation> of(Map<String, String> environment) {
        String nodeList = environment.getOrDefault("SLURM_JOB_NODELIST", "");
        String tasks = environment.getOrDefault(TASKS, "");
        return nodeList.isEmpty() || tasks.isEmpty() || !environment.containsKey("SLURM_JOB_ID")
                ? Optional.empty()
                : Optional.of(new SlurmAllocation(nodeList, tasks, environment.getOrDefault("SLURMD_NODENAME", "")));
    }

    /** Returns each node with a slot for each task. {@code 2(x3),1} is three nodes with two, and one with one. */
    public List<Node> nodes() throws InterruptedException {
        List<String> names = nodeList.equals(thisNode) ? List.of(thisNode) : expand();
        List<Integer> slots = new ArrayList<>();
        for (String text : tasksPerNode.split(",", -1)) {
            Matcher run = RUN.matcher(text);
            if (!run.matches()) {
                throw mismatch();
            }
            for (int i = run.group(2) == null ? 1 : Integer.parseInt(run.group(2)); i > 0; i--) {
                slots.add(Node.count(run.group(1), TASKS));
            }
        }
        if (slots.size() != names.size()) {
            throw mismatch();
        }
        List<Node> nodes = new ArrayList<>();
        for (String name : names) {
            nodes.add(Node.parse(name, slots.get(nodes.size()), "SLURM_JOB_NODELIST"));
        }
        return nodes;
    }

    private List<String> expand() throws InterruptedException {
        try {
            Process scontrol = new ProcessBuilder("scontrol", "show", "hostnames", nodeList)
                    .redirectError(Redirect.INHERIT)
                    .start();
            String names = new String(scontrol.getInputStream().readAllBytes(), UTF_8);
            if (scontrol.waitFor() != 0) {
                throw new IOException("it exited with status " + scontrol.exitValue());
            }
            return names.lines().toList();
        } catch (IOException e) {
            throw new UsageException(
                    "scontrol cannot list the nodes of this Slurm job: " + e.getMessage()
                            + ". To run outside Slurm, unset SLURM_JOB_ID.",
                    e);
        }
    }

    private UsageException mismatch() {
        return new UsageException(TASKS + " = " + tasksPerNode + " does not give a number for each node of " + nodeList
                + ". Name the hosts with --host, or run tutti from the job's script and not under srun.");
    }
}
