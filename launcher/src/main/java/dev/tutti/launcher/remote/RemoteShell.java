package dev.tutti.launcher.remote;

import dev.tutti.transport.network.Interfaces;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** How a command is run on another host, with its standard streams here. */
public sealed interface RemoteShell {
    /** Returns what users call it. */
    String name();

    ProcessBuilder command(String host, List<String> words);

    /** Returns whether the launcher can start a host's ranks itself. */
    boolean isHere(String host);

    /** Uses ssh or the like: a command that takes the host, and then one line for that host's shell. */
    record Ssh(String line) implements RemoteShell {
        /** A prompt for a password, or a host that has fallen silent, must not hang the job. */
        public static final String DEFAULT =
                "ssh -T -o BatchMode=yes -o ConnectTimeout=30 -o ServerAliveInterval=10 -o ServerAliveCountMax=6";

        @Override
        public String name() {
            return line.strip().split("\\s", 2)[0];
        }

        @Override
        public ProcessBuilder command(String host, List<String> words) {
            String quoted = words.stream()
                    .map(word -> "'" + word.replace("'", "'\\''") + "'")
                    .collect(Collectors.joining(" "));
            // A terminal sends Ctrl-C to ssh too, which must last until the launcher has asked the ranks for its
            // report.
            return new ProcessBuilder("/bin/sh", "-c", "trap '' INT; exec " + line + " \"$@\"", "tutti", host, quoted);
        }

        @Override
        public boolean isHere(String host) {
            try {
                return !host.contains("@") && Interfaces.ofThisHost().has(InetAddress.getByName(host));
            } catch (IOException perhapsAnAliasOfSsh) {
                return false;
            }
        }
    }

    /** Uses a step of the Slurm job; {@code thisNode} is the one that the launcher is on, if any. */
    record Srun(String thisNode) implements RemoteShell {
        @Override
        public String name() {
            return "srun";
        }

        /** One task stands for all of the node's ranks, so it gets all of the job's processors there. */
        @Override
        public ProcessBuilder command(String host, List<String> words) {
            List<String> command = new ArrayList<>(List.of(
                    "srun",
                    "--nodelist=" + host,
                    "--nodes=1",
                    "--ntasks=1",
                    "--overlap",
                    "--cpu-bind=none",
                    "--mpi=none",
                    "--export=ALL",
                    "--job-name=tutti"));
            command.addAll(words);
            ProcessBuilder builder = new ProcessBuilder(command);
            // These would confine the step to one task's share, or change the lines that it carries.
            List.of(
                            "SLURM_CPUS_PER_TASK",
                            "SRUN_CPUS_PER_TASK",
                            "SLURM_TRES_PER_TASK",
                            "SLURM_NTASKS_PER_NODE",
                            "SLURM_EXACT",
                            "SLURM_LABELIO",
                            "SLURM_UNBUFFEREDIO")
                    .forEach(builder.environment()::remove);
            return builder;
        }

        @Override
        public boolean isHere(String host) {
            return host.equals(thisNode) || host.equalsIgnoreCase("localhost");
        }
    }
}
