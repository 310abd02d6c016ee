package dev.tutti.system.failure;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Makes a few kills, or as many as {@code system-tests/chaos} asks for. Only that also holds them to the clock. */
class ChaosIT {
    private static final Integer KILLS = Integer.getInteger("chaos.kills");
    private static final int KILLS_IN_A_JOB = 8;
    private static final long PROMISED_MILLIS = 2_000;

    static Stream<Arguments> jobs() {
        if (KILLS == null) {
            return Stream.of(Arguments.of(0L, 4), Arguments.of(1L, 4));
        }
        long first = Long.getLong("chaos.seed", 0);
        return IntStream.range(0, Math.ceilDiv(KILLS, KILLS_IN_A_JOB))
                .mapToObj(job -> Arguments.of(first + job, Math.min(KILLS_IN_A_JOB, KILLS - job * KILLS_IN_A_JOB)));
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void killsAtRandomMomentsLeaveNoHangNoWrongResultAndNothingBehind(long seed, int kills) throws IOException {
        int size = kills + ChaosRank.SURVIVORS;
        List<Long> millis = Chaos.run(seed, size).stream().sorted().toList();
        assertThat(millis).isNotEmpty();
        if (KILLS != null) {
            IO.println("seed %d: killed %s; calls threw after %d ms (median) and %d ms (most)"
                    .formatted(seed, ChaosRank.victims(seed, size), millis.get(millis.size() / 2), millis.getLast()));
            assertThat(millis.getLast()).isLessThan(PROMISED_MILLIS);
        }
    }

    static Stream<Arguments> growingJobs() {
        return KILLS == null ? Stream.of(Arguments.of(1L, 2), Arguments.of(2L, 2)) : jobs();
    }

    @Tag("slow")
    @ParameterizedTest
    @MethodSource("growingJobs")
    void soDoKillsAmongAsManyJoins(long seed, int kills) throws IOException, InterruptedException {
        String summary = JoinChaos.run(seed, kills);
        if (KILLS != null) {
            IO.println("seed " + seed + ": " + summary);
        }
    }
}
