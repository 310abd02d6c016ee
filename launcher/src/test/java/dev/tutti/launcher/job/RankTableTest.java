package dev.tutti.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RankTableTest {
    @Test
    void anExpulsionCountsOnlyForARankThatRuns() {
        RankTable table = new RankTable();
        table.add(0, 2);
        table.end(new RankExit(0, 0, null));
        table.end(RankExit.expelled(0, "was silent"));
        table.end(RankExit.expelled(2, "was silent"));
        assertThat(table.hasLastExitFailed()).isFalse();

        table.end(RankExit.expelled(1, "was silent"));
        assertThat(table.hasLastExitFailed()).isTrue();
        assertThat(table.running().isEmpty()).isTrue();
    }
}
