package dev.tutti.launcher.remote;

import dev.tutti.launcher.job.AppContext;
import dev.tutti.launcher.job.Hosts;
import dev.tutti.launcher.job.JobPlan;
import dev.tutti.launcher.job.LocalHost;
import dev.tutti.launcher.rank.FailureReport;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.remote.AgentMessage.MessageType;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A job's hosts: the launcher starts the ranks of its own, and an {@link Agent} those of each remote one. */
public final class Cluster implements Hosts {
    /** The launcher's own host, which is known without a DNS look-up. */
    public static final String THIS_HOST = "localhost";

    private final JobPlan plan;
    private final JobFolder folder;
    private final Map<Integer, FailureReport> remoteFailures = new ConcurrentHashMap<>();
    private final Map<Integer, String> losses = new ConcurrentHashMap<>();
    private final List<String> placement;
    private final RemoteShell shell;

    /** The number of ranks on each other host. */
    private final Map<String, Integer> remoteRanks = new LinkedHashMap<>();

    private final Map<String, RemoteHost> agents = new ConcurrentHashMap<>();
    private final Map<AppContext, List<AgentMessage>> descriptions = new HashMap<>();
    private final @Nullable LocalHost here;

    /** @param placement each rank's host */
    public Cluster(JobPlan plan, JobFolder folder, List<String> placement, RemoteShell shell) throws IOException {
        this.plan = plan;
        this.folder = folder;
        this.placement = placement;
        this.shell = shell;
        for (String host : placement) {
            if (!host.equals(THIS_HOST)) {
                remoteRanks.merge(host, 1, Integer::sum);
            }
        }
        if (!remoteRanks.isEmpty()) {
            remoteRanks.keySet().removeAll(shell.here(remoteRanks.keySet()));
        }
        int ranksHere = placement.size();
        for (int ranks : remoteRanks.values()) {
            ranksHere -= ranks;
        }
        here = ranksHere == 0 ? null : new LocalHost(ranksHere, folder);
        for (int rank = 0; rank < placement.size(); rank++) {
            AppContext application = plan.applicationOf(rank);
            if (!remoteRanks.containsKey(placement.get(rank))) {
                Objects.requireNonNull(here).prepare(application);
            } else if (!descriptions.containsKey(application)) {
                descriptions.put(application, PlanTransfer.describe(application, folder));
            }
        }
        if (here == null) {
            // Were the launcher killed, no rank would be here to remove it.
            folder.delete();
        }
    }

    @Override
    public boolean areLocal() {
        return remoteRanks.isEmpty();
    }

    @Override
    public Process start(int rank, Map<String, String> rendezvous) throws IOException {
        if (agents.isEmpty()) {
            startAgents();
        }
        RemoteHost agent = agents.get(placement.get(rank));
        AppContext application = plan.applicationOf(rank);
        return agent == null
                ? Objects.requireNonNull(here).start(rank, application, rendezvous, Redirect.INHERIT)
                : agent.start(rank, Objects.requireNonNull(descriptions.get(application)), rendezvous);
    }

    /** Waits for none of them, so all hosts log in at once, and while this one starts its own ranks. */
    private void startAgents() throws IOException {
        for (Map.Entry<String, Integer> host : remoteRanks.entrySet()) {
            RemoteHost agent = new RemoteHost(host.getKey(), shell, remoteFailures::put, losses::put);
            agents.put(host.getKey(), agent);
            agent.send(AgentMessage.of(MessageType.RANKS, host.getValue(), List.of()));
        }
    }

    @Override
    public Optional<FailureReport> failure(int rank) {
        return Optional.ofNullable(remoteFailures.get(rank)).or(() -> folder.failure(rank));
    }

    @Override
    public Optional<String> loss(int rank) {
        return Optional.ofNullable(losses.get(rank));
    }

    @Override
    public String describeHost(int rank) {
        return areLocal() ? "" : "tutti: the host of rank " + rank + " was " + placement.get(rank) + "\n";
    }

    @Override
    public void signal(String name) {
        agents.values().forEach(agent -> agent.signal(name));
        if (here != null) {
            here.signal(name);
        }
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
}
