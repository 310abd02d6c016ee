package dev.tutti.runtime.membership;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.runtime.membership.SimulatedJob.Rank;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the simulated job to what the manual promises of single faults: who goes on, and how soon they know. */
@Timeout(300)
class FailureScenariosTest {
    private static final long LIMIT = 30_000;
    private static final long DEATH_MILLIS = 2_000;
    private static final int SEEDS = 20;

    @ParameterizedTest
    @CsvSource({"0, 1 2 3 4", "3, 0 1 2 4", "0 1 2 4, 3", "0 3, 1 2 4"})
    void anyNumberOfDeathsIsKnownWithinTwoSeconds(String victims, String survivors) {
        forEachSeed(5, job -> {
            ranks(job, victims).forEach(rank -> rank.node.kill());
            job.clock.run(DEATH_MILLIS);
            assertGoOn(job, survivors);
        });
    }

    @ParameterizedTest
    @CsvSource({
        "5, 0, 1 2 3 4",
        "5, 0 1, 2 3 4",
        "5, 3 4, 0 1 2",
        "5, 1 3, 0 2 4",
        "4, 0 3, 0 3",
        "4, 0 1, 0 1",
        "2, 1, 0"
    })
    void ofAPartitionTheLargerPartOrTheHalfWithTheLowestRankGoesOn(int size, String side, String survivors) {
        forEachSeed(size, job -> {
            job.partition(ranks(job, side));
            job.clock.run(LIMIT);
            assertGoOn(job, survivors);
            assertThat(job.ranks)
                    .filteredOn(rank -> !rank.isInJob())
                    .allSatisfy(rank -> assertThat(rank.abort).hasMessageContaining("too few ranks"));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "1", "0 1", "1 2"})
    void aPauseOfHalfTheLimitIsNoFailure(String paused) {
        forEachSeed(3, job -> {
            pause(job, paused, LIMIT / 2);
            assertGoOn(job, "0 1 2");
        });
    }

    @Test
    void aJobThatIsPausedAsAWholeMayStayPausedBeyondTheLimit() {
        forEachSeed(3, job -> {
            pause(job, "0 1 2", 10 * LIMIT);
            assertGoOn(job, "0 1 2");
        });
    }

    @ParameterizedTest
    @CsvSource({"0, 1 2 3 4", "3, 0 1 2 4", "0 1, 2 3 4"})
    void ranksThatComeBackAfterTheLimitAreOut(String paused, String survivors) {
        forEachSeed(5, job -> {
            pause(job, paused, 2 * LIMIT);
            assertGoOn(job, survivors);
        });
    }

    /** The others' connections are reset when the host is back, so their FAILING_OVER may be lost. */
    @Test
    void aCoordinatorWhoseHostWasSuspendedDoesNotTakeTheFinishedMajorityForDead() {
        forEachSeed(3, job -> {
            Rank first = job.ranks.getFirst();
            first.node.pause();
            job.partition(List.of(first));
            job.clock.run(2 * LIMIT);
            ranks(job, "1 2").forEach(rank -> rank.node.kill());
            job.healAll();
            first.node.resume();
            job.clock.run(LIMIT);
            assertThat(job.survivors()).isEmpty();
        });
    }

    @ParameterizedTest
    @CsvSource({"1 2, '', 0 1 3", "1 2, 1, 0 2 3", "0 2, '', 0 1 3"})
    void ofABrokenLinkTheHigherEndGoesUnlessTheOtherHangs(String link, String hung, String survivors) {
        forEachSeed(4, job -> {
            List<Rank> ends = ranks(job, link);
            if (hung.isEmpty()) {
                job.cut(ends.getFirst(), ends.getLast());
            } else {
                ranks(job, hung).getFirst().hung = true;
                ends.getLast().member.reportUnreachable(ends.getFirst().number, "it is silent");
            }
            job.clock.run(LIMIT);
            assertGoOn(job, survivors);
        });
    }

    /** Rank 4 waits at rank 1's standby, and would be let in again if the others did not pass the verdict on. */
    @Test
    void aVerdictThatTheNextCoordinatorMissedStillHolds() {
        forEachSeed(5, job -> {
            job.network.cut(job.coordinatorNode, job.ranks.get(4).node);
            job.clock.run(LIMIT * 6 / 10);
            job.network.cut(job.coordinatorNode, job.ranks.get(1).node);
            job.clock.run(LIMIT / 5);
            job.coordinatorNode.kill();
            job.healAll();
            job.clock.run(LIMIT);
            assertGoOn(job, "1 2 3");
        });
    }

    @Test
    void eachRankHearsHowManyFramesALeavingRankSentIt() {
        forEachSeed(4, job -> {
            job.ranks.get(2).leave();
            job.clock.run(DEATH_MILLIS);
            assertGoOn(job, "0 1 3");
            job.survivors().forEach(rank -> assertThat(rank.framesFrom).containsEntry(2, 200L + rank.number));
        });
    }

    @Test
    void aThousandRanksSurviveTheirCoordinatorAndAPartition() {
        SimulatedJob job = new SimulatedJob(1_000, false, LIMIT, 5, new Random(1));
        job.ranks.getFirst().node.kill();
        job.clock.run(DEATH_MILLIS);
        job.partition(job.ranks.subList(1, 11));
        job.clock.run(LIMIT);

        assertThat(job.survivors()).isEqualTo(job.ranks.subList(11, 1_000));
        assertThat(job.survivors()).allMatch(rank -> rank.verdicts.size() == 11);
    }

    private static void forEachSeed(int size, Consumer<SimulatedJob> scenario) {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            SimulatedJob job = new SimulatedJob(size, false, LIMIT, 20, random);
            job.clock.run(random.nextLong(LIMIT / 5));
            scenario.accept(job);
        }
    }

    private static void pause(SimulatedJob job, String paused, long millis) {
        ranks(job, paused).forEach(rank -> rank.node.pause());
        job.clock.run(millis);
        ranks(job, paused).forEach(rank -> rank.node.resume());
        job.clock.run(LIMIT);
    }

    private static void assertGoOn(SimulatedJob job, String numbers) {
        List<Rank> expected = ranks(job, numbers);
        assertThat(job.survivors()).isEqualTo(expected);
        for (Rank rank : expected) {
            assertThat(rank.verdicts).as("the verdicts of %s", rank).hasSize(job.ranks.size() - expected.size());
        }
    }

    private static List<Rank> ranks(SimulatedJob job, String numbers) {
        return Arrays.stream(numbers.split(" "))
                .map(number -> job.ranks.get(Integer.parseInt(number)))
                .toList();
    }
}
