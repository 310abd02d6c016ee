package dev.tutti.launcher.signals;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class StopSignalsTest {
    private long now;
    private int stops;
    private final StopSignals signals = new StopSignals(() -> stops++, () -> now);

    @Test
    void theFirstSignalGivesTheStatusAndOnlyALaterRequestIsARepeat() {
        assertThat(signals.statusOr(7)).isEqualTo(7);
        signals.onSignal("TERM");
        now += StopSignals.SAME_REQUEST_NANOS - 1;
        signals.onSignal("TERM");
        now += 1;
        signals.onSignal("HUP");
        assertThat(signals.repeated()).isFalse();
        signals.onSignal("INT");
        assertThat(signals.repeated()).isTrue();
        assertThat(signals.statusOr(7)).isEqualTo(143);
        assertThat(signals.wasCtrlC()).isFalse();
        assertThat(stops).isOne();
    }
}
