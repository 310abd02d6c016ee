package dev.tutti.launcher.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.placement.Node;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Asks hosts for their cores, where a hostfile leaves the slots to them. */
public final class CoreCounts {
    /** nproc would answer with OpenMP's number of threads, which login scripts often set to 1. */
    private static final List<String> COUNT_CORES = List.of(
            "sh", "-c", "unset OMP_NUM_THREADS OMP_THREAD_LIMIT; echo; nproc 2>/dev/null || getconf _NPROCESSORS_ONLN");

    private CoreCounts() {}

    public static List<Node> fillIn(List<Node> nodes, RemoteShell shell) throws IOException, InterruptedException {
        Set<String> here = shell.here(nodes.stream()
                .filter(node -> node.slots() == Node.CORES)
                .map(Node::name)
                .toList());
        Map<Node, Process> asked = new HashMap<>();
        try {
            for (Node node : nodes) {
                if (node.slots() == Node.CORES && !here.contains(node.name())) {
                    ProcessBuilder question =
                            shell.command(node.name(), COUNT_CORES).redirectError(Redirect.INHERIT);
                    asked.put(node, question.start());
                }
            }
            List<Node> filled = new ArrayList<>();
            for (Node node : nodes) {
                Process process = asked.get(node);
                if (process != null) {
                    filled.add(node.withSlots(answer(process, node, shell)));
                } else {
                    filled.add(
                            node.slots() == Node.CORES
                                    ? node.withSlots(Runtime.getRuntime().availableProcessors())
                                    : node);
                }
            }
            return filled;
        } finally {
            asked.values().forEach(Process::destroy);
        }
    }

    /** Reads the count from the last line, since a login script may print others. */
    private static int answer(Process process, Node node, RemoteShell shell) throws IOException, InterruptedException {
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        String last = output.substring(output.lastIndexOf('\n') + 1);
        if (process.waitFor() != 0 || !last.matches("\\d{1,5}")) {
            throw new UsageException("cannot ask " + node.name() + " for its number of cores: " + shell.name()
                    + " exited with status " + process.exitValue() + ".");
        }
        return Integer.parseInt(last);
    }
}
