package dev.tutti.coll.trace;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClockSyncTest {
    @ParameterizedTest
    @ValueSource(longs = {-7_000_000_000_000L, -50_000, 50_000, 3_000_000_000L})
    void theOffsetIsRightToHalfTheShortestRoundTripHoweverLongOthersTook(long ahead) {
        ClockSync clocks = new ClockSync();
        clocks.observe(0, 90_000_000 + ahead, 90_001_000);
        clocks.observe(100_000_000, 100_000_700 + ahead, 100_002_000);
        clocks.observe(200_000_000, 200_000_900 + ahead, 250_000_000);
        assertThat(clocks.offset()).isBetween(ahead - 1_000, ahead + 1_000);
    }

    @Test
    void oneClockHasNoOffsetEvenIfTheWaysAreUnequal() {
        ClockSync clocks = new ClockSync();
        clocks.observe(0, 900, 1_000);
        assertThat(clocks.offset()).isZero();
    }
}
