package dev.tutti.launcher.remote;

import dev.tutti.launcher.job.Hosts;
import dev.tutti.launcher.job.JobPlan;
import dev.tutti.launcher.job.LocalHost;
import dev.tutti.launcher.rank.FailureReport;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.remote.AgentMessage.MessageType;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A job's hosts: the launcher starts the ranks of its own, and an {@link Agent} those of each remote one. */
public final class Cluster implements Hosts {
    /** The launcher's own host, which is known without a DNS look-up. */
    public static final String THIS_HOST = "localhost";

    private static final Duration CLEAN_UP_LIMIT = Duration.ofSeconds(3);

    private final JobPlan plan;
    private final JobFolder folder;
    private final Map<Integer, FailureReport> remoteFailures = new ConcurrentHashMap<>();
    private final Map<Integer, String> losses = new ConcurrentHashMap<>();
    private final List<String> placement;
    private final RemoteShell shell;
    private final Set<String> remoteHosts = new HashSet<>();
    private final Map<String, RemoteHost> agents = new HashMap<>();
    private final List<AgentMessage> planMessages;
    private final @Nullable LocalHost here;

    /**
     * @param placement each rank's host
     * @param directory where ranks work, if the user has said
     */
    public Cluster(JobPlan plan, JobFolder folder, List<String> placement, RemoteShell shell, @Nullable Path directory)
            throws IOException {
        this.plan = plan;
        this.folder = folder;
        this.placement = placement;
        this.shell = shell;
        int ranksHere = 0;
        for (String host : new HashSet<>(placement)) {
            if (host.equals(THIS_HOST) || shell.isHere(host)) {
                ranksHere += Collections.frequency(placement, host);
            } else {
                remoteHosts.add(host);
            }
        }
        here = ranksHere == 0 ? null : new LocalHost(plan, ranksHere, folder, directory);
        planMessages = remoteHosts.isEmpty() ? List.of() : PlanTransfer.describe(plan, folder, directory);
        if (here == null) {
            // Were the launcher killed, no rank would be here to remove it.
            folder.delete();
        }
    }

    @Override
    public boolean areLocal() {
        return remoteHosts.isEmpty();
    }

    @Override
    public Process start(int rank, Map<String, String> rendezvous) throws IOException {
        String host = placement.get(rank);
        if (!remoteHosts.contains(host)) {
            return Objects.requireNonNull(here).start(rank, rendezvous, Redirect.INHERIT);
        }
        RemoteHost agent = agents.get(host);
        if (agent == null) {
            agent = new RemoteHost(host, shell, remoteFailures::put, losses::put);
            agents.put(host, agent);
            planMessages.forEach(agent::send);
            agent.send(AgentMessage.of(
                    MessageType.PROGRAM,
                    Collections.frequency(placement, host),
                    List.of(plan.program().mainClass())));
        }
        return agent.start(rank, rendezvous);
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
    public void stopRanks() throws InterruptedException {
        for (RemoteHost agent : agents.values()) {
            agent.stopRanks();
        }
        long deadline = System.nanoTime() + CLEAN_UP_LIMIT.toNanos();
        for (RemoteHost agent : agents.values()) {
            agent.awaitEnd(deadline);
        }
    }
}
