package dev.tutti.system.failure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.cluster.Cluster;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import org.junit.jupiter.api.Test;

/** The limit on silence is out of reach here, so a death that is not noticed at once is never noticed. */
class DeathIT {
    private static Command silentWaiter(Object... ranks) {
        return Ranks.java(SilentWaiter.class, ranks).env("TUTTI_MCA_job_silence_limit", "1d");
    }

    @Test
    void ranksThatNeverTalkedHearOfEachDeathThoughEveryCoordinatorDies() {
        try (Ranks job = Ranks.local(6, _ -> silentWaiter(0, 4, 1, 2, 3))) {
            job.await("ready", 0, 1, 2, 3, 4, 5);
            job.signal("KILL", 4, 0);
            job.await("lost 4", 1, 2, 3, 5);
            // The next coordinator and a rank die before they can act, so only a probe finds the latter.
            job.signal("STOP", 2, 3);
            job.signal("KILL", 1, 2);
            job.await("lost 2", 5);
            job.signal("KILL", 3);
            assertThat(job.result(5).succeeded().lines())
                    .containsExactly("ready", "lost 0", "lost 4", "lost 1", "lost 2", "lost 3");
        }
    }

    @Test
    void aRankThatDiesWithTheCoordinatorIsFoundByAProbe() {
        try (Ranks job = Ranks.local(4, _ -> silentWaiter(3))) {
            job.await("ready", 0, 1, 2, 3);
            job.signal("STOP", 0);
            job.signal("KILL", 3, 0);
            assertThat(job.result(1).succeeded().lines()).containsExactly("ready", "lost 3");
            assertThat(job.result(2).succeeded().lines()).containsExactly("ready", "lost 3");
        }
    }

    @Test
    void rankZeroExitsWithoutWaitingForTheOthersWhichStillHearOfDeaths() {
        try (Ranks job = Ranks.local(3, rank -> rank == 0 ? silentWaiter() : silentWaiter(1))) {
            job.result(0).succeeded();
            job.await("ready", 1, 2);
            job.signal("KILL", 1);
            assertThat(job.result(2).succeeded().lines()).containsExactly("ready", "lost 1");
        }
    }

    /** Under srun and mpirun, rank 0 announces all of its host's addresses, and its neighbours take the first. */
    @Test
    @Needs(Tool.CLUSTER)
    void survivorsStayOneTeamThoughOneCameByAnAddressThatEveryHostHas() {
        try (Cluster cluster = Cluster.of("a", "b")) {
            cluster.hosts().forEach(host -> host.shell("ip address add 172.17.0.1/32 dev lo"));
            try (Ranks job = new Ranks(
                    3,
                    "172.17.0.1:7000,a:7000",
                    rank -> cluster.hosts().get(rank / 2).java(Survivor.class))) {
                job.await("team [0, 1, 2]", 0, 1, 2);
                cluster.host("a").shell("kill -9 $(ss -Hltnp sport 7000 | sed 's/.*pid=//; s/,.*//')");
                job.finish(1);
                job.finish(2);

                for (int rank = 1; rank < 3; rank++) {
                    assertThat(job.result(rank).succeeded().lines()).endsWith("lost 0", "team [1, 2]", "done");
                }
            }
        }
    }

    @Test
    void kMeansGivesScikitLearnsFiguresAfterReplacingRanks() {
        Result result = kMeans("examples/data/digits.csv", "0@5", "4@9").succeeded();
        assertThat(result.lines())
                .containsExactly(
                        "pass 5: going on with ranks [1, 2, 3, 4]",
                        "pass 9: going on with ranks [1, 2, 3, 5]",
                        "passes 14",
                        "inertia 1167859.384",
                        "sizes 179 120 89 178 163 370 181 199 164 154");
        assertThat(result.err().lines())
                .containsExactlyInAnyOrder(
                        "tutti: rank 0 was killed by signal 9 (SIGKILL, status 137)",
                        "tutti: rank 4 was killed by signal 9 (SIGKILL, status 137)");
    }

    @Test
    void keepingGoingFailsIfNoRankSurvivesOrASurvivorFails() {
        kMeans("examples/data/digits.csv", "0@1", "1@1", "2@1", "3@1").exitedWith(137);
        assertThat(kMeans("no-such.csv").exitedWith(2).err()).containsOnlyOnce("no-such.csv");
    }

    private static Result kMeans(String... arguments) {
        return Command.shell("tutti run -n 4 --keep-going examples/ResilientKMeans.java " + String.join(" ", arguments))
                .cached()
                .run();
    }
}
