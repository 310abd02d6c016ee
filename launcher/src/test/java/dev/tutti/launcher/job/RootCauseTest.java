package dev.tutti.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.launcher.rank.FailureReport;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class RootCauseTest {
    @Test
    void aChainOfFailuresLeadsToItsStart() {
        RootCause rootCause =
                RootCause.of(List.of(threw(0, 1), threw(1, 2), new RankExit(2, 137, null)), List.of(0, 1, 2));
        assertThat(rootCause.certain(running(3))).isTrue();
        assertThat(rootCause.report()).isEqualTo("tutti: rank 2 was killed by signal 9 (SIGKILL, status 137)\n");
    }

    @Test
    void aRankThatLeftEarlierIsAwaitedEvenIfItsPeerCaughtTheException() {
        RankExit caught = new RankExit(0, 3, null);
        assertThat(RootCause.of(List.of(caught), List.of(2, 0)).suspects()).containsExactly(2);
        assertThat(RootCause.of(List.of(caught, threw(2, FailureReport.NO_PEER)), List.of(2, 0))
                        .cause()
                        .rank())
                .isEqualTo(2);
    }

    @Test
    void aPeerThatStillRunsIsAwaited() {
        assertThat(RootCause.of(List.of(threw(0, 1)), List.of(0)).suspects()).containsExactly(1);
    }

    @Test
    void ranksThatBlameEachOtherEndWithTheFirstToLeave() {
        assertThat(RootCause.of(List.of(threw(0, 1), threw(1, 0)), List.of(1, 0))
                        .cause()
                        .rank())
                .isEqualTo(1);
    }

    @Test
    void anIndependentFailureIsMentionedWithoutItsTrace() {
        List<RankExit> exits = List.of(threw(0, FailureReport.NO_PEER), threw(1, FailureReport.NO_PEER));
        assertThat(RootCause.of(exits, List.of(1, 0)).report())
                .isEqualTo("trace 1\ntutti: rank 1 failed: error 1\ntutti: later, rank 0 failed: error 0\n");
    }

    @Test
    void aDeadlockGivesWayToTheExceptionOfARankThatWaitedOnItsWayOut() {
        RankExit deadlocked = threw(0, FailureReport.ANY_PEER);
        assertThat(RootCause.of(List.of(deadlocked), List.of(0)).certain(running(1)))
                .isFalse();
        RootCause both = RootCause.of(List.of(deadlocked, threw(1, FailureReport.BEFORE_PEERS)), List.of(0, 1));
        assertThat(both.certain(running(2))).isTrue();
        assertThat(both.report()).startsWith("trace 1\ntutti: rank 1 failed: error 1\n");
        assertThat(RootCause.of(List.of(deadlocked, threw(1, FailureReport.NO_PEER)), List.of(0, 1))
                        .cause())
                .isEqualTo(deadlocked);
    }

    @Test
    void aNewcomerThatNeverCameIntoTheJobIsNotAwaited() {
        assertThat(RootCause.of(List.of(threw(0, 2)), List.of(2, 0)).certain(running(1)))
                .isTrue();
        assertThat(RootCause.of(List.of(threw(0, 2)), List.of(2, 0)).certain(running(2)))
                .isFalse();
    }

    private static BitSet running(int rank) {
        return BitSet.valueOf(new long[] {1L << rank});
    }

    private static RankExit threw(int rank, int peer) {
        return new RankExit(rank, 1, new FailureReport(peer, "error " + rank, "trace " + rank + "\n"));
    }
}
