package dev.tutti.launcher.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.launcher.UsageException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The nodes that Slurm has granted to the job that the launcher runs in.
 *
 * @param thisNode Slurm's name for the one that the launcher is on; empty on a login node
 * @param countsGpus whether the job has asked for GPUs in another way than by the node
 */
public record SlurmAllocation(String jobId, String nodeList, String tasksPerNode, String thisNode, boolean countsGpus) {
    private static final String TASKS = "SLURM_TASKS_PER_NODE";
    private static final Pattern RUN = Pattern.compile("(\\d+)(?:\\(x(\\d{1,5})\\))?");
    private static final Pattern NODE_DETAILS = Pattern.compile("(?m)^ +Nodes=(\\S+) CPU_IDs=.* GRES=(\\S*)");
    private static final List<String> GPU_COUNTS =
            List.of("SLURM_GPUS", "SLURM_GPUS_PER_TASK", "SLURM_GPUS_PER_SOCKET");

    public static Optional<SlurmAllocation> of(Map<String, String> environment) {
        String jobId = environment.getOrDefault("SLURM_JOB_ID", "");
        String nodeList = environment.getOrDefault("SLURM_JOB_NODELIST", "");
        String tasks = environment.getOrDefault(TASKS, "");
        return jobId.isEmpty() || nodeList.isEmpty() || tasks.isEmpty()
                ? Optional.empty()
                : Optional.of(new SlurmAllocation(
                        jobId,
                        nodeList,
                        tasks,
                        environment.getOrDefault("SLURMD_NODENAME", ""),
                        GPU_COUNTS.stream().anyMatch(environment::containsKey)));
    }

    /** Returns each node with a slot for each task. {@code 2(x3),1} is three nodes with two, and one with one. */
    public List<Node> nodes() throws InterruptedException {
        List<String> names = nodeList.equals(thisNode) ? List.of(thisNode) : expand(nodeList);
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

    /**
     * Returns the options with which a step of one task gets all of the job's GPUs on each node. Without them, Slurm
     * gives it the job's own request, which may be for the GPUs of all nodes or of one task.
     */
    public Map<String, List<String>> gpuOptions() throws InterruptedException {
        if (!countsGpus || nodeList.equals(thisNode)) {
            return Map.of();
        }
        Map<List<String>, String> nodeLists = new HashMap<>();
        Matcher line = NODE_DETAILS.matcher(scontrol("--details", "show", "job", jobId));
        while (line.find()) {
            nodeLists.merge(optionsFor(line.group(2)), line.group(1), (some, more) -> some + "," + more);
        }
        Map<String, List<String>> byNode = new HashMap<>();
        for (Map.Entry<List<String>, String> alike : nodeLists.entrySet()) {
            expand(alike.getValue()).forEach(node -> byNode.put(node, alike.getKey()));
        }
        return byNode;
    }

    /** Takes {@code gpu:a100:2(IDX:0-1),bandwidth(CNT:4096)}. Slurm refuses {@code --gres} for an uneven share of GPUs. */
    private static List<String> optionsFor(String resources) {
        String counts = resources.replaceAll("\\(CNT:(\\w+)\\)", ":$1").replaceAll("\\(.*?\\)", "");
        int gpus = 0;
        List<String> others = new ArrayList<>();
        for (String resource : counts.split(",", -1)) {
            if (resource.matches("gpu(:.+)?:\\d{1,5}")) {
                gpus += Integer.parseInt(resource.substring(resource.lastIndexOf(':') + 1));
            } else if (!resource.isEmpty()) {
                others.add(resource);
            }
        }
        List<String> options = new ArrayList<>();
        if (gpus > 0) {
            options.add("--gpus=" + gpus);
        }
        if (!others.isEmpty()) {
            options.add("--gres=" + String.join(",", others));
        }
        return options.isEmpty() ? List.of("--gres=none") : options;
    }

    private static List<String> expand(String nodes) throws InterruptedException {
        return scontrol("show", "hostnames", nodes).lines().toList();
    }

    private static String scontrol(String... arguments) throws InterruptedException {
        ProcessBuilder command = new ProcessBuilder("scontrol").redirectError(Redirect.INHERIT);
        command.command().addAll(List.of(arguments));
        try {
            Process scontrol = command.start();
            String output = new String(scontrol.getInputStream().readAllBytes(), UTF_8);
            if (scontrol.waitFor() != 0) {
                throw new IOException("it exited with status " + scontrol.exitValue());
            }
            return output;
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
