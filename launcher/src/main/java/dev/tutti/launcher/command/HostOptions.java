package dev.tutti.launcher.command;

import dev.tutti.Rendezvous;
import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.job.Hosts;
import dev.tutti.launcher.job.JobPlan;
import dev.tutti.launcher.placement.Hostfile;
import dev.tutti.launcher.placement.Mapping;
import dev.tutti.launcher.placement.Node;
import dev.tutti.launcher.placement.Scheduler;
import dev.tutti.launcher.placement.SlurmAllocation;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.remote.Cluster;
import dev.tutti.launcher.remote.CoreCounts;
import dev.tutti.launcher.remote.RemoteShell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where ranks run, and in what environment. */
final class HostOptions {
    /** Each is a JVM, so a mistyped number could bring a machine down. */
    private static final int MOST_RANKS_ON_A_HOST = 1024;

    @Option(
            names = {"--host", "-host", "-H"},
            paramLabel = "HOST[:SLOTS],...",
            description = "Run on these hosts (default: those of the scheduler's job, else this one).")
    private List<String> hostLists = new ArrayList<>();

    @Option(
            names = {"--hostfile", "-hostfile", "--machinefile", "-machinefile"},
            paramLabel = "FILE",
            description = "Run on the hosts in a file of lines such as 'node1 slots=4'.")
    private @Nullable Path hostfile;

    @Option(names = "--map-by", paramLabel = "slot|node", description = "Fill each host in turn, or deal ranks round.")
    private Mapping mapping = Mapping.SLOT;

    @Option(
            names = {"--oversubscribe", "-oversubscribe"},
            description = "Allow more ranks than the hosts have slots.")
    private boolean[] oversubscribe = {};

    @Option(names = "-x", paramLabel = "NAME[=VALUE]", description = "Give every rank an environment variable.")
    private List<String> exports = new ArrayList<>();

    @Option(
            names = {"--wdir", "-wdir"},
            paramLabel = "DIR",
            description = "The ranks' working directory (default: the current one).")
    private @Nullable Path directory;

    @Option(names = "--ssh", paramLabel = "COMMAND", description = "Reach hosts with this, as in 'ssh -p 2222'.")
    private @Nullable String ssh;

    private List<Node> nodes = List.of();
    private List<String> placement = List.of();

    /** Decides where each rank runs, and returns their number: the one asked for, else the slots, else the default. */
    int place(@Nullable Integer asked, int defaultRanks) throws IOException, InterruptedException {
        nodes = nodes();
        long slots = nodes.stream().mapToLong(Node::slots).sum();
        long ranks = asked != null ? asked : nodes.isEmpty() ? defaultRanks : slots;
        boolean named = hostfile != null || !hostLists.isEmpty();
        int most = nodes.isEmpty() ? MOST_RANKS_ON_A_HOST : Rendezvous.MAX_SIZE;
        if (ranks < 1 || ranks > most) {
            throw new UsageException((asked == null ? "the hosts have " + ranks + " slots" : "-n " + ranks) + ": "
                    + (nodes.isEmpty() ? "one host runs" : "a job has") + " from 1 to " + most + " ranks.");
        } else if (named && ranks > slots && oversubscribe.length == 0) {
            throw new UsageException("-n " + ranks + ": the hosts have only " + slots
                    + " slots. Give them more, as in --host node1:4, or add --oversubscribe.");
        }
        placement = nodes.isEmpty()
                ? Collections.nCopies((int) ranks, Cluster.THIS_HOST)
                : mapping.place((int) ranks, nodes);
        for (String host : new HashSet<>(placement)) {
            int count = Collections.frequency(placement, host);
            if (count > MOST_RANKS_ON_A_HOST) {
                throw new UsageException(
                        count + " ranks on " + host + ": one host runs from 1 to " + MOST_RANKS_ON_A_HOST + " ranks.");
            }
        }
        return placement.size();
    }

    @Nullable
    Path directory() {
        return directory;
    }

    Map<String, String> exported() {
        Map<String, String> variables = new HashMap<>();
        for (String export : exports) {
            String[] parts = export.split("=", 2);
            String value = parts.length == 2 ? parts[1] : System.getenv(parts[0]);
            if (parts[0].isEmpty() || value == null) {
                throw new UsageException(
                        "-x " + export + ": there is no such variable. Export it first, or write -x NAME=VALUE.");
            }
            variables.put(parts[0], value);
        }
        return variables;
    }

    /** Returns the hosts that {@link #place} chose. */
    Hosts hosts(JobPlan plan, JobFolder folder) throws IOException, InterruptedException {
        return new Cluster(plan, folder, placement, nodes, shell());
    }

    /** Returns none if the job is simply for this host. */
    private List<Node> nodes() throws IOException, InterruptedException {
        if (hostfile != null && !hostLists.isEmpty()) {
            throw new UsageException("give either --host or --hostfile, not both.");
        } else if (hostfile != null) {
            return CoreCounts.fillIn(Hostfile.read(hostfile), shell());
        } else if (!hostLists.isEmpty()) {
            return Node.parseList(String.join(",", hostLists));
        }
        return Scheduler.nodes(System.getenv());
    }

    private RemoteShell shell() throws InterruptedException {
        Optional<SlurmAllocation> allocation = SlurmAllocation.of(System.getenv());
        return ssh == null && allocation.isPresent()
                ? new RemoteShell.Srun(
                        allocation.get().thisNode(), allocation.get().gpuOptions())
                : new RemoteShell.Ssh(Objects.requireNonNullElse(ssh, RemoteShell.Ssh.DEFAULT));
    }
}
