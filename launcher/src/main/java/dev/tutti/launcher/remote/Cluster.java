package dev.tutti.launcher.remote;

import dev.tutti.launcher.job.AppContext;
import dev.tutti.launcher.job.CleanUpShell;
import dev.tutti.launcher.job.CpuBinding;
import dev.tutti.launcher.job.Hosts;
import dev.tutti.launcher.job.JobPlan;
import dev.tutti.launcher.job.LocalHost;
import dev.tutti.launcher.job.ProcessTree;
import dev.tutti.launcher.placement.Node;
import dev.tutti.launcher.rank.FailureReport;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.remote.Slots.Slot;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A job's hosts: the launcher starts the ranks of its own, and an {@link Agent} those of each remote one. */
public final class Cluster implements Hosts {
    /** The launcher's own host, which is known without a DNS look-up. */
    public static final String THIS_HOST = "localhost";

    /** How long newcomers wait for the slot of a rank that has died. An agent may take a second to report the exit. */
    private static final long DEAD_RANK_MILLIS = 1_500;

    /**
     * Where a rank runs, and how it is started.
     *
     * @param sharers among how many ranks its host is divided
     * @param description for the agent of another host; null on this one
     */
    private record Assignment(
            Slot slot,
            int sharers,
            AppContext application,
            @Nullable List<AgentMessage> description) {}

    private final JobFolder folder;
    private final RemoteShell shell;
    private final Slots slots;
    private final LocalHost here;
    private final Map<Integer, FailureReport> remoteFailures = new ConcurrentHashMap<>();
    private final Map<Integer, String> losses = new ConcurrentHashMap<>();
    private final Map<String, RemoteHost> agents = new ConcurrentHashMap<>();

    /** Of the ranks that have not been released. */
    private final Map<Integer, Assignment> assignments = new ConcurrentHashMap<>();

    /** Of all ranks that there have been. */
    private final Map<Integer, String> hostNames = new ConcurrentHashMap<>();

    /** The other hosts of the first ranks. */
    private final Set<String> firstRemoteHosts = new LinkedHashSet<>();

    /** By slot, so that a rank which replaces another gets its binding. */
    private final Map<Slot, String> processors = new HashMap<>();

    private final int firstRanksHere;

    /** The slots of all hosts, which the ranks are told; 0 if the job is simply for this one. */
    private long slotCount;

    /** Whether each host that has had a rank is this one. Guarded by this. */
    private final Map<String, Boolean> isHere = new HashMap<>(Map.of(THIS_HOST, true));

    /**
     * @param placement the host of each of the first ranks
     * @param bindings the processors of the first ranks, for {@link CpuBinding#addTo}; none if no rank is bound
     * @param nodes where later ranks may run; none for this host alone
     */
    public Cluster(
            JobPlan plan,
            JobFolder folder,
            List<String> placement,
            List<String> bindings,
            List<Node> nodes,
            RemoteShell shell)
            throws IOException {
        this.folder = folder;
        this.shell = shell;
        slots = new Slots(nodes, placement);
        for (Node node : nodes) {
            slotCount += node.slots();
        }
        lookUp(placement);
        List<Slot> first = new ArrayList<>();
        List<AppContext> applications = new ArrayList<>();
        int ranksHere = 0;
        for (int rank = 0; rank < placement.size(); rank++) {
            first.add(slots.of(rank));
            applications.add(plan.applicationOf(rank));
            if (isHere(placement.get(rank))) {
                ranksHere++;
            } else {
                firstRemoteHosts.add(placement.get(rank));
            }
        }
        for (int rank = 0; rank < bindings.size(); rank++) {
            processors.put(first.get(rank), bindings.get(rank));
        }
        firstRanksHere = ranksHere;
        here = new LocalHost(Math.max(1, ranksHere), folder);
        assign(0, first, applications);
        if (ranksHere == 0) {
            // Were the launcher killed, no rank would be here to remove it.
            CleanUpShell.start(folder);
        }
    }

    @Override
    public boolean areLocal() {
        return firstRemoteHosts.isEmpty();
    }

    @Override
    public boolean stayLocal() {
        return areLocal() && !slots.hasSpareHosts();
    }

    @Override
    public synchronized void place(int first, List<AppContext> applications, IntPredicate hasDied) throws IOException {
        try {
            slots.awaitDead(hasDied, DEAD_RANK_MILLIS);
        } catch (InterruptedException _) {
            throw new InterruptedIOException("the launcher was interrupted.");
        }
        List<Slot> found = slots.place(first, applications.size(), this::isLost);
        lookUp(found.stream().map(Slot::host).toList());
        assign(first, found, applications);
    }

    @Override
    public Process start(int rank, Map<String, String> rendezvous) throws IOException {
        // It waits for none of them, so all hosts log in at once, and while this one starts its own ranks.
        if (agents.isEmpty()) {
            for (String host : firstRemoteHosts) {
                var _ = agent(host);
            }
        }
        Assignment its = assignments.get(rank);
        if (its == null) {
            throw new IOException("one of the ranks has failed already.");
        }
        Map<String, String> variables = CpuBinding.addTo(rendezvous, processors.getOrDefault(its.slot(), ""));
        if (slotCount > 0) {
            variables = new HashMap<>(variables);
            variables.put("TUTTI_SLOTS", Long.toString(slotCount));
        }
        List<AgentMessage> description = its.description();
        if (description != null) {
            return agent(its.slot().host()).start(rank, its.sharers(), description, variables);
        }
        here.divideAmong(its.sharers());
        return here.start(rank, its.application(), variables, Redirect.INHERIT);
    }

    @Override
    public Optional<AppContext> applicationOf(int rank) {
        return Optional.ofNullable(assignments.get(rank)).map(Assignment::application);
    }

    @Override
    public void kill(int rank, Process process) {
        RemoteHost agent = agents.get(hostNames.get(rank));
        if (agent == null) {
            ProcessTree.killWithDescendants(process);
        } else {
            agent.kill(rank);
        }
    }

    @Override
    public void distrust(int rank) {
        slots.distrust(rank);
    }

    @Override
    public void release(int rank) {
        assignments.remove(rank);
        slots.release(rank);
    }

    @Override
    public Optional<FailureReport> failure(int rank) {
        FailureReport remote = remoteFailures.remove(rank);
        return remote == null ? folder.failure(rank) : Optional.of(remote);
    }

    @Override
    public Optional<String> loss(int rank) {
        return Optional.ofNullable(losses.remove(rank));
    }

    @Override
    public String describeHost(int rank) {
        return agents.isEmpty() ? "" : "tutti: the host of rank " + rank + " was " + hostNames.get(rank) + "\n";
    }

    @Override
    public void signal(String name) {
        agents.values().forEach(agent -> agent.signal(name));
        here.signal(name);
    }

    @Override
    public void stopRanks() throws InterruptedException {
        for (RemoteHost agent : agents.values()) {
            agent.stopRanks();
        }
        long asked = System.nanoTime();
        for (RemoteHost agent : agents.values()) {
            agent.awaitEnd(asked);
        }
    }

    /** Finds out which of these hosts are this one. */
    private void lookUp(Collection<String> hosts) {
        Set<String> unknown = new HashSet<>(hosts);
        unknown.removeAll(isHere.keySet());
        if (!unknown.isEmpty()) {
            Set<String> own = shell.here(unknown);
            for (String host : unknown) {
                isHere.put(host, own.contains(host));
            }
        }
    }

    private boolean isHere(String host) {
        return isHere.getOrDefault(host, false);
    }

    private boolean isLost(String host) {
        RemoteHost agent = agents.get(host);
        return agent != null && agent.isLost();
    }

    /** Checks, as far as this host can, that ranks with consecutive numbers can run in their slots. */
    private void assign(int first, List<Slot> found, List<AppContext> applications) throws IOException {
        Map<AppContext, List<AgentMessage>> descriptions = new HashMap<>();
        for (int i = 0; i < found.size(); i++) {
            Slot slot = found.get(i);
            AppContext application = applications.get(i);
            int sharers = slots.sharers(slot.host());
            List<AgentMessage> description = null;
            if (isHere(slot.host())) {
                // This host may have several names.
                sharers = Math.max(sharers, firstRanksHere);
                here.prepare(application);
            } else {
                if (!descriptions.containsKey(application)) {
                    descriptions.put(application, PlanTransfer.describe(application, folder));
                }
                description = descriptions.get(application);
            }
            assignments.put(first + i, new Assignment(slot, sharers, application, description));
            hostNames.put(first + i, slot.host());
        }
    }

    private RemoteHost agent(String host) throws IOException {
        RemoteHost agent = agents.get(host);
        if (agent == null) {
            agent = new RemoteHost(host, shell, remoteFailures::put, losses::put);
            agents.put(host, agent);
        }
        return agent;
    }
}
