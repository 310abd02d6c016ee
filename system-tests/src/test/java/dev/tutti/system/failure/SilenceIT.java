package dev.tutti.system.failure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.runtime.config.JobParameters;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import dev.tutti.system.cluster.Cluster;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import dev.tutti.transport.tcp.TcpComponent;
import java.time.Duration;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One case of each kind of silence with real processes and sockets. Those that depend on timing, such as a pause just
 * short of the limit, are in the runtime's simulation.
 *
 * <p>These mostly wait, so they run side by side. Jobs start one at a time, or the load would be a silence of its own.
 */
@Execution(ExecutionMode.CONCURRENT)
class SilenceIT {
    private static final String LIMIT = "TUTTI_MCA_job_silence_limit";
    private static final String SHORT = "10s";

    @Test
    void byDefaultARankThatClosesOutwaitsAnyPauseThatIsNoFailure() {
        assertThat(new TcpComponent().parameters())
                .filteredOn(parameter -> parameter.name().equals("linger"))
                .singleElement()
                .satisfies(linger -> assertThat((Duration) linger.defaultValue())
                        .isGreaterThanOrEqualTo(JobParameters.SILENCE_LIMIT.defaultValue()));
    }

    @Test
    void aJobThatIsStoppedAsAWholeMayStayStoppedBeyondTheLimit() {
        try (Ranks job = local(_ -> Ranks.java(Survivor.class).env(LIMIT, SHORT).env("TUTTI_MCA_transport", "tcp"))) {
            job.pause(11, 0, 1, 2);
            assertNoLoss(job);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aRankThatComesBackAfterItWasGivenUpDoesNotGoOn(int sleeper) {
        int other = 1 - sleeper;
        try (Ranks job = local(_ -> Ranks.java(Survivor.class).env(LIMIT, SHORT))) {
            job.signal("STOP", sleeper);
            job.await("team [" + other + ", 2]", other, 2);
            job.signal("CONT", sleeper);
            assertThat(job.result(sleeper).exitedWith(Survivor.OUT).out())
                    .contains("job_silence_limit is 10 s")
                    .containsOnlyOnce("team");
            job.finish(other);
            assertThat(job.result(2).succeeded().lines())
                    .endsWith("lost " + sleeper, "team [" + other + ", 2]", "done");
        }
    }

    @Test
    void theLauncherEndsAStoppedRankOnceTheSurvivorsAreDone() {
        Command command = Command.tutti(
                "run", "-n", 3, "--keep-going", "-cp", "system-tests/target/test-classes", Survivor.class.getName());
        try (Running job = launched(command.env(LIMIT, "8s"))) {
            String out = job.awaitOutput(SilenceIT::hasBegun);
            long pid = Pattern.compile("rank 1 is process (\\d+)")
                    .matcher(out)
                    .results()
                    .mapToLong(found -> Long.parseLong(found.group(1)))
                    .sum();
            ProcessHandle stopped = job.handle()
                    .descendants()
                    .filter(process -> process.pid() == pid)
                    .findAny()
                    .orElseThrow();
            Ranks.signalProcess("STOP", stopped);
            job.awaitOutput(text -> text.contains("team [0, 2]"));
            job.type("");
            assertThat(job.await().succeeded().err())
                    .endsWith("tutti: rank 1 was silent for too long (job_silence_limit is 8 s)\n");
            stopped.onExit().join();
        }
    }

    @Test
    @Needs(Tool.CLUSTER)
    void ofASplitNetworkOnlyTheLargerSideGoesOn() {
        try (Cluster cluster = Cluster.of("a", "b", "c");
                Ranks job = spread(cluster)) {
            cluster.cut(cluster.hosts().get(0));
            job.await("team [1, 2]", 1, 2);
            assertThat(job.result(0).exitedWith(Survivor.OUT).out())
                    .contains("too few ranks")
                    .containsOnlyOnce("team");
            job.finish(1);
            assertThat(job.result(2).succeeded().lines()).endsWith("lost 0", "team [1, 2]", "done");
        }
    }

    @Test
    @Needs(Tool.CLUSTER)
    void ofTwoRanksThatReachTheCoordinatorButNotEachOtherTheHigherIsPutOut() {
        try (Cluster cluster = Cluster.of("a", "b", "c");
                Ranks job = spread(cluster)) {
            String address = cluster.host("c").address();
            cluster.host("b")
                    .shell("ip neighbour replace " + address + " lladdr 02:00:00:00:00:99 dev eth0 nud permanent");
            job.await("team [0, 1]", 0, 1);
            assertThat(job.result(2).exitedWith(Survivor.OUT).out()).contains("out for rank 2", "could not reach rank");
            job.finish(0);
            assertThat(job.result(1).succeeded().lines()).endsWith("lost 2", "team [0, 1]", "done");
        }
    }

    private static synchronized Running launched(Command command) {
        Running job = command.start();
        try {
            job.awaitOutput(SilenceIT::hasBegun);
            return job;
        } catch (AssertionError e) {
            job.close();
            throw e;
        }
    }

    private static boolean hasBegun(String out) {
        return out.split("team ", -1).length > 3;
    }

    private static Ranks local(IntFunction<Command> commands) {
        return begun(() -> Ranks.local(3, commands));
    }

    /** A rank whose close waited for one beyond the cut would never end. */
    private static Ranks spread(Cluster cluster) {
        return begun(() -> new Ranks(
                3,
                "a:7000",
                rank -> cluster.hosts()
                        .get(rank)
                        .java(Survivor.class)
                        .env(LIMIT, SHORT)
                        .env("TUTTI_MCA_transport_tcp_linger", "1d")));
    }

    private static synchronized Ranks begun(Supplier<Ranks> start) {
        Ranks job = start.get();
        try {
            job.await("team [0, 1, 2]", 0, 1, 2);
            return job;
        } catch (AssertionError e) {
            job.close();
            throw e;
        }
    }

    private static void assertNoLoss(Ranks job) {
        job.finish(0);
        for (int rank = 0; rank < 3; rank++) {
            Result result = job.result(rank).succeeded();
            assertThat(result.lines())
                    .as(result.err())
                    .endsWith("team [0, 1, 2]", "done")
                    .hasSize(3);
        }
    }
}
