package dev.tutti.launcher.remote;

import dev.tutti.launcher.job.Hosts;
import dev.tutti.launcher.job.JobPlan;
import dev.tutti.launcher.job.LocalHost;
import dev.tutti.launcher.rank.FailureReport;
import dev.tutti.launcher.rank.JobFolder;
import dev.tutti.launcher.remote.AgentMessage.Topic;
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

/** A job's hosts: the launcher starts the ranks of its own, and an {@link Agent} those of each other. */
public final class Cluster implements Hosts {
    /** The name that needs no look-up. */
    public static final String THIS_HOST = "localhost";

    private static final Duration TIME_TO_CLEAN_UP = Duration.ofSeconds(3);

    private final JobPlan plan;
    private final JobFolder folder;
    private final Map<Integer, FailureReport> remoteFailures = new ConcurrentHashMap<>();
    private final Map<Integer, String> losses = new ConcurrentHashMap<>();
    private final List<String> placement;
    private final RemoteShell shell;
    private final Set<String> elsewhere = new HashSet<>();
    private final Map<String, RemoteHost> agents = new HashMap<>();
    private final List<AgentMessage> orders;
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
                elsewhere.add(host);
            }
        }
        here = ranksHere == 0 ? null : new LocalHost(plan, ranksHere, folder, directory);
        orders = elsewhere.isEmpty() ? List.of() : PlanTransfer.describe(plan, folder, directory);
        if (here == null) {
            // Were the launcher killed, no rank would be here to remove it.
            folder.delete();
        }
    }

    @Override
    public boolean areLocal() {
        return elsewhere.isEmpty();
    }

    @Override
    public Process start(int rank, Map<String, String> rendezvous) throws IOException {
        String host = placement.get(rank);
        if (!elsewhere.contains(host)) {
            return Objects.requireNonNull(here).start(rank, rendezvous, Redirect.INHERIT);
        }
        RemoteHost agent = agents.get(host);
        if (agent == null) {
            agent = new RemoteHost(host, shell, remoteFailures::put, losses::put);
            agents.put(host, agent);
            orders.forEach(agent::send);
            agent.send(AgentMessage.of(
                    Topic.PROGRAM,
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
    public String whereabouts(int rank) {
        return areLocal() ? "" : "tutti: the host of rank " + rank + " was " + placement.get(rank) + "\n";
    }

    @Override
    public void dismiss() throws InterruptedException {
        for (RemoteHost agent : agents.values()) {
            agent.dismiss();
        }
        long deadline = System.nanoTime() + TIME_TO_CLEAN_UP.toNanos();
        for (RemoteHost agent : agents.values()) {
            agent.awaitEnd(deadline);
        }
    }
}
