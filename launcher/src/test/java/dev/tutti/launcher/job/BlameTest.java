package dev.tutti.launcher.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.launcher.rank.Failure;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlameTest {
    @Test
    void aChainOfEchoesLeadsToItsStart() {
        Blame blame = Blame.of(List.of(threw(0, 1), threw(1, 2), new Ending(2, 137, null)), List.of(0, 1, 2));
        assertThat(blame.certain()).isTrue();
        assertThat(blame.report()).isEqualTo("tutti: rank 2 was killed by signal 9 (SIGKILL, status 137)\n");
    }

    @Test
    void aRankThatLeftEarlierIsAwaitedEvenIfTheEchoWasCaught() {
        Ending caught = new Ending(0, 3, null);
        assertThat(Blame.of(List.of(caught), List.of(2, 0)).certain()).isFalse();
        assertThat(Blame.of(List.of(caught, threw(2, Failure.NO_PEER)), List.of(2, 0))
                        .cause()
                        .rank())
                .isEqualTo(2);
    }

    @Test
    void aPeerThatStillRunsIsAwaited() {
        assertThat(Blame.of(List.of(threw(0, 1)), List.of(0)).certain()).isFalse();
    }

    @Test
    void ranksThatBlameEachOtherEndWithTheFirstToLeave() {
        assertThat(Blame.of(List.of(threw(0, 1), threw(1, 0)), List.of(1, 0))
                        .cause()
                        .rank())
                .isEqualTo(1);
    }

    @Test
    void anIndependentFailureIsMentionedWithoutItsTrace() {
        List<Ending> endings = List.of(threw(0, Failure.NO_PEER), threw(1, Failure.NO_PEER));
        assertThat(Blame.of(endings, List.of(1, 0)).report())
                .isEqualTo("trace 1\ntutti: rank 1 failed: error 1\ntutti: later, rank 0 failed: error 0\n");
    }

    private static Ending threw(int rank, int peer) {
        return new Ending(rank, 1, new Failure(peer, "error " + rank, "trace " + rank + "\n"));
    }
}
