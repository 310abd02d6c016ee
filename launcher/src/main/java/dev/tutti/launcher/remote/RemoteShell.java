package dev.tutti.launcher.remote;

import dev.tutti.transport.network.Interfaces;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;

/** How a command is run on another host, with its standard streams here. */
public sealed interface RemoteShell {
    /** Returns what users call it. */
    String name();

    ProcessBuilder command(String host, List<String> words);

    /** Returns those of the hosts whose ranks the launcher can start itself. */
    Set<String> here(Collection<String> hosts);

    /**
     * Returns a shell's command line that runs another out of reach of the signals to the launcher's process group, such
     * as Ctrl-C. The connection must last until the ranks have had their grace. It ends when its input does.
     *
     * @param mayPrompt whether the command keeps the launcher's terminal, if there is one, and so its process group
     */
    private static List<String> shielded(String line, boolean mayPrompt) {
        String condition = "command -v setsid" + (mayPrompt ? " && ! true </dev/tty" : "");
        String script = "trap '' INT USR1 USR2; exec $({ " + condition + "; } >/dev/null 2>&1 && echo setsid) ";
        return new ArrayList<>(List.of("/bin/sh", "-c", script + line + " \"$@\"", "tutti"));
    }

    /** Uses ssh or the like: a command that takes the host, and then one line for that host's shell. */
    record Ssh(String line) implements RemoteShell {
        /** A prompt for a password, or a host that has fallen silent, must not hang the job. */
        public static final String DEFAULT =
                "ssh -T -o BatchMode=yes -o ConnectTimeout=30 -o ServerAliveInterval=10 -o ServerAliveCountMax=6";

        private static final int PARALLEL_LOOK_UPS = 64;

        @Override
        public String name() {
            return line.strip().split("\\s", 2)[0];
        }

        @Override
        public ProcessBuilder command(String host, List<String> words) {
            String quoted = words.stream()
                    .map(word -> "'" + word.replace("'", "'\\''") + "'")
                    .collect(Collectors.joining(" "));
            List<String> command = shielded(line, !line.contains("BatchMode=yes"));
            command.addAll(List.of(host, quoted));
            return new ProcessBuilder(command);
        }

        /** Looks the names up at once, since each may take a name server seconds. */
        @Override
        public Set<String> here(Collection<String> hosts) {
            Set<String> here = ConcurrentHashMap.newKeySet();
            try (ExecutorService lookUps = Executors.newFixedThreadPool(PARALLEL_LOOK_UPS)) {
                for (String host : hosts) {
                    lookUps.execute(() -> {
                        if (isHere(host)) {
                            here.add(host);
                        }
                    });
                }
            }
            return here;
        }

        private static boolean isHere(String host) {
            try {
                return !host.contains("@") && Interfaces.ofThisHost().has(InetAddress.getByName(host));
            } catch (IOException perhapsAnAliasOfSsh) {
                return false;
            }
        }
    }

    /**
     * Uses a step of the Slurm job.
     *
     * @param thisNode the one that the launcher is on, if any
     * @param gpuOptions by node, where the step must ask for its GPUs
     */
    record Srun(String thisNode, Map<String, List<String>> gpuOptions) implements RemoteShell {
        /**
         * The variables that srun reads as options, and that would confine the step to one task's share, ask one node
         * for the whole job's, or redirect or change the lines that it carries.
         */
        private static final String UNWANTED = "S(LURM|RUN)_(CPUS_PER_(TASK|GPU)|NTASKS_PER_.*|TRES_(PER_TASK|BIND)"
                + "|GPUS|GPUS_PER_.*|GPU_BIND|MEM_BIND.*|EXACT|EXCLUSIVE|DISTRIBUTION|HOSTFILE"
                + "|LABELIO|UNBUFFEREDIO|STD(IN|OUT|ERR)MODE|INPUT|OUTPUT|ERROR)";

        @Override
        public String name() {
            return "srun";
        }

        /** One task stands for all of the node's ranks, so it gets all of the job's processors and GPUs there. */
        @Override
        public ProcessBuilder command(String host, List<String> words) {
            List<String> command = shielded("srun", false);
            command.addAll(List.of(
                    "--nodelist=" + host,
                    "--nodes=1",
                    "--ntasks=1",
                    "--overlap",
                    "--cpu-bind=none",
                    "--mpi=none",
                    "--export=ALL",
                    "--job-name=tutti"));
            command.addAll(gpuOptions.getOrDefault(host, List.of()));
            command.addAll(words);
            ProcessBuilder builder = new ProcessBuilder(command);
            builder.environment().keySet().removeIf(name -> name.matches(UNWANTED));
            return builder;
        }

        @Override
        public Set<String> here(Collection<String> hosts) {
            return hosts.stream()
                    .filter(host -> host.equals(thisNode) || host.equalsIgnoreCase("localhost"))
                    .collect(Collectors.toSet());
        }
    }
}
