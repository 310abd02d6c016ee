package dev.tutti.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.placement.HostTopology;
import dev.tutti.launcher.placement.Node;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Asks hosts about their hardware, all at once, where the placement of a job depends on it. */
public final class HostQueries {
    /** nproc would answer with OpenMP's number of threads, which login scripts often set to 1. */
    private static final List<String> COUNT_CORES = List.of(
            "sh", "-c", "unset OMP_NUM_THREADS OMP_THREAD_LIMIT; echo; nproc 2>/dev/null || getconf _NPROCESSORS_ONLN");

    private HostQueries() {}

    /** Gives a slot for each of its cores to a host that has no number of slots. */
    public static List<Node> fillInSlots(List<Node> nodes, RemoteShell shell) throws IOException, InterruptedException {
        List<String> unknown = nodes.stream()
                .filter(node -> node.slots() == Node.CORES)
                .map(Node::name)
                .toList();
        Map<String, String> answers = ask(remote(unknown, shell), COUNT_CORES, "number of cores", shell);
        List<Node> filled = new ArrayList<>();
        for (Node node : nodes) {
            String answer = answers.getOrDefault(
                    node.name(), Integer.toString(Runtime.getRuntime().availableProcessors()));
            // A login script may print other lines first.
            String last = answer.substring(answer.lastIndexOf('\n') + 1);
            if (!last.matches("\\d{1,5}")) {
                throw new UsageException("cannot ask " + node.name() + " for its number of cores: it answered \"" + last
                        + "\". Give it slots=N in the hostfile.");
            }
            filled.add(node.slots() == Node.CORES ? node.withSlots(Integer.parseInt(last)) : node);
        }
        return filled;
    }

    /** Does the work of a {@link HostTopology.Source}. */
    public static Map<String, HostTopology> topologies(Collection<String> hosts, RemoteShell shell)
            throws IOException, InterruptedException {
        Map<String, String> answers = ask(remote(hosts, shell), HostTopology.COMMAND, "processors", shell);
        Map<String, HostTopology> topologies = new HashMap<>();
        HostTopology here = null;
        for (String host : hosts) {
            if (answers.containsKey(host)) {
                topologies.put(host, topology(host, answers.get(host)));
            } else {
                here = here != null ? here : topology(host, output(new ProcessBuilder(HostTopology.COMMAND).start()));
                topologies.put(host, here);
            }
        }
        return topologies;
    }

    private static HostTopology topology(String host, String answer) {
        try {
            return HostTopology.parse(answer);
        } catch (UsageException e) {
            throw new UsageException(
                    "cannot read what " + host + " says of its processors: " + e.getMessage()
                            + " Give --map-by slot --bind-to none.",
                    e);
        }
    }

    private static List<String> remote(Collection<String> hosts, RemoteShell shell) {
        Set<String> here = shell.here(hosts);
        return hosts.stream().filter(host -> !here.contains(host)).toList();
    }

    /** Returns what a command prints on each host. */
    private static Map<String, String> ask(List<String> hosts, List<String> command, String subject, RemoteShell shell)
            throws IOException, InterruptedException {
        Map<String, Process> asked = new LinkedHashMap<>();
        try {
            for (String host : hosts) {
                asked.put(
                        host,
                        shell.command(host, command)
                                .redirectError(Redirect.INHERIT)
                                .start());
            }
            Map<String, String> answers = new HashMap<>();
            for (Map.Entry<String, Process> each : asked.entrySet()) {
                Process process = each.getValue();
                answers.put(each.getKey(), output(process));
                if (process.waitFor() != 0) {
                    throw new UsageException("cannot ask " + each.getKey() + " for its " + subject + ": " + shell.name()
                            + " exited with status " + process.exitValue() + ".");
                }
            }
            return answers;
        } finally {
            asked.values().forEach(Process::destroy);
        }
    }

    private static String output(Process process) throws IOException {
        process.getOutputStream().close();
        return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    }
}
