package dev.tutti.launcher.command;

import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.job.Hosts;
import dev.tutti.launcher.job.JobPlan;
import dev.tutti.launcher.placement.Binding;
import dev.tutti.launcher.placement.Hostfile;
import dev.tutti.launcher.placement.Mapping;
import dev.tutti.launcher.placement.Mapping.Qualifier;
import dev.tutti.launcher.placement.Node;
import dev.tutti.launcher.placement.Placement;
import dev.tutti.launcher.placement.Placement.Request;
import dev.tutti.launcher.placement.RankOrder;
import dev.tutti.launcher.placement.Scheduler;
import dev.tutti.launcher.placement.SlurmAllocation;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.remote.Cluster;
import dev.tutti.launcher.remote.HostQueries;
import dev.tutti.launcher.remote.RemoteShell;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a job's ranks are placed on its hosts, and how those are reached. */
final class HostOptions {
    /** Policies that only choose among a host's processors, in ways that Tutti lacks. The last is MPICH's. */
    private static final String UNSUPPORTED_POLICY =
            "(?i)(cpu-?list|pe-list|dist|distance|user|rr|gpu\\d*)([:=].*)?|(?!ppr)\\w+:\\d+";

    @Option(
            names = {"--map-by", "-map-by"},
            paramLabel = "POLICY",
            description =
                    "Fill each host in turn (slot, the default), deal ranks round the hosts (node) or round each"
                            + " one's hardware (socket, numa, core), or count them as in ppr:2:node. Add :PE=4 for four cores each.")
    private List<String> mappings = new ArrayList<>();

    @Option(
            names = {"--bind-to", "-bind-to"},
            paramLabel = "LEVEL",
            description = "Keep each rank on a socket, numa, l3cache, core or hwthread, or let it move (none).")
    private @Nullable String binding;

    @Option(
            names = {"--rank-by", "-rank-by"},
            paramLabel = "ORDER",
            description = "Number the ranks by slot, node, fill, span or socket (default: as they are mapped).")
    private @Nullable String ranking;

    @Option(
            names = {"--oversubscribe", "-oversubscribe"},
            description = "Allow more ranks than the hosts have slots.")
    private boolean[] oversubscribe = {};

    @Option(names = "--report-bindings", description = "Show each rank's host and processors before the job starts.")
    private boolean[] report = {};

    @Option(names = "--ssh", paramLabel = "COMMAND", description = "Reach hosts with this, as in 'ssh -p 2222'.")
    private @Nullable String ssh;

    private Map<String, String> parameters = Map.of();
    private @Nullable RemoteShell shell;

    /** The job's hosts with their slots; none if it is simply for this host. */
    private List<Node> nodes = List.of();

    /**
     * Decides where each rank runs.
     *
     * @param defaultRanks for a job that is simply for this host
     * @param launchParameters the values of the {@link LaunchParameter}s
     */
    Placement place(
            List<ProgramOptions> programs, int defaultRanks, Map<String, String> launchParameters, Warnings warnings)
            throws IOException, InterruptedException {
        parameters = launchParameters;
        Mapping mapping = mapping(warnings);
        String bindTo = binding != null ? binding : LaunchParameter.BIND_TO.in(parameters);
        Binding bound = Binding.parse(isSupported("--bind-to", bindTo, warnings) ? bindTo : null, mapping);
        RankOrder order = RankOrder.parse(ranking != null ? ranking : LaunchParameter.RANK_BY.in(parameters), mapping);

        ProgramOptions first = programs.getFirst();
        List<Node> common = first.namesHosts() ? first.nodes() : unnamedNodes();
        boolean onlyHere = common.isEmpty();
        common = usable(onlyHere ? Node.parseList(Cluster.THIS_HOST + ":" + cores()) : common, mapping);
        List<Node> all = new ArrayList<>(common);
        List<Request> requests = new ArrayList<>();
        for (ProgramOptions program : programs) {
            List<Node> own = common;
            if (program != first && program.namesHosts()) {
                own = usable(program.nodes(), mapping);
                // Each --host brings its slots, while those of a file are there once, however many programs name it.
                all = program.hostfile == null ? Node.plus(all, own) : Node.union(all, own);
            }
            Integer ranks = program.ranks;
            if (ranks == null && !mapping.hasQuota() && !program.namesHosts()) {
                if (programs.size() > 1) {
                    throw new UsageException("program " + (requests.size() + 1) + " of the line lacks its -n. Write as"
                            + " in: -n 1 Master.java : -n 4 Worker.java");
                } else if (onlyHere && mapping.cpusPerRank() == 0) {
                    ranks = defaultRanks;
                }
            }
            requests.add(new Request(ranks, own, program.namesHosts() || first.namesHosts()));
        }
        nodes = onlyHere && all.size() == 1 ? List.of() : all;
        Placement placement =
                new Placement(all, requests, mapping, bound, order, hosts -> HostQueries.topologies(hosts, shell()));
        warnings.ignored.addAll(placement.ignored());
        return placement;
    }

    private static int cores() {
        return Runtime.getRuntime().availableProcessors();
    }

    private Mapping mapping(Warnings warnings) {
        List<String> texts = new ArrayList<>(mappings);
        String byDefault = LaunchParameter.MAP_BY.in(parameters);
        // One that has only qualifiers, such as :oversubscribe, adds to any mapping.
        if (byDefault != null && (byDefault.startsWith(":") || texts.stream().allMatch(text -> text.startsWith(":")))) {
            texts.addFirst(byDefault);
        }
        if (oversubscribe.length > 0 || LaunchParameter.OVERSUBSCRIBE.isOn(parameters)) {
            texts.add(":OVERSUBSCRIBE");
        }
        texts.removeIf(text -> !isSupported("--map-by", text, warnings));
        return Mapping.parse(texts);
    }

    private static boolean isSupported(String option, @Nullable String policy, Warnings warnings) {
        if (policy != null && policy.matches(UNSUPPORTED_POLICY)) {
            warnings.ignored.add(option + " " + policy);
            return false;
        }
        return true;
    }

    /** Returns the hosts of a job that names none: the scheduler's, or those of a default hostfile, or none. */
    private List<Node> unnamedNodes() throws InterruptedException {
        List<Node> granted = Scheduler.nodes(System.getenv());
        String hostfile = LaunchParameter.HOSTFILE.in(parameters);
        return granted.isEmpty() && hostfile != null ? Hostfile.read(Path.of(hostfile)) : granted;
    }

    /** Returns those that the mapping allows, each with a number of slots. */
    private List<Node> usable(List<Node> named, Mapping mapping) throws IOException, InterruptedException {
        List<Node> usable = new ArrayList<>(named);
        if (mapping.has(Qualifier.NOLOCAL)) {
            Set<String> here = shell().here(named.stream().map(Node::name).toList());
            usable.removeIf(node -> here.contains(node.name()));
            if (usable.isEmpty()) {
                throw new UsageException("--nolocal leaves no host to run on. Name others with --host.");
            }
        }
        if (mapping.has(Qualifier.WRAP)) {
            usable.replaceAll(node -> node.slots() == Node.CORES ? node.withSlots(1) : node);
        }
        for (Node node : usable) {
            if (node.slots() == Node.CORES) {
                return HostQueries.fillInSlots(usable, shell());
            }
        }
        return usable;
    }

    boolean reportsBindings() {
        return report.length > 0 || LaunchParameter.REPORT_BINDINGS.isOn(parameters);
    }

    /** Returns the hosts of what {@link #place} chose. */
    Hosts hosts(JobPlan plan, Placement placement, JobFolder folder) throws IOException, InterruptedException {
        return new Cluster(plan, folder, placement.hosts(), placement.bindings(), nodes, shell());
    }

    private RemoteShell shell() throws InterruptedException {
        if (shell == null) {
            Optional<SlurmAllocation> allocation = SlurmAllocation.of(System.getenv());
            shell = ssh == null && allocation.isPresent()
                    ? new RemoteShell.Srun(
                            allocation.get().thisNode(), allocation.get().gpuOptions())
                    : new RemoteShell.Ssh(ssh != null ? ssh : sshOfParameters());
        }
        return shell;
    }

    private String sshOfParameters() {
        // Open MPI takes a list of commands to look for, as in "ssh : rsh".
        String agent = Objects.requireNonNullElse(LaunchParameter.SSH.in(parameters), "ssh")
                .split(":", 2)[0]
                .strip();
        String arguments = LaunchParameter.SSH_ARGUMENTS.in(parameters);
        return (agent.equals("ssh") ? RemoteShell.Ssh.DEFAULT : agent) + (arguments == null ? "" : " " + arguments);
    }
}
