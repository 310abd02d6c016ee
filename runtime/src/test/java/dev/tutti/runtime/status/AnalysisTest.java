package dev.tutti.runtime.status;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective;
import dev.tutti.JobStatus;
import dev.tutti.JobStatus.State;
import dev.tutti.coll.Form;
import dev.tutti.runtime.Mutations;
import dev.tutti.runtime.progress.WaitDependency;
import dev.tutti.runtime.status.StatusMessage.Answer;
import dev.tutti.runtime.status.StatusMessage.Disagreement;
import dev.tutti.runtime.status.StatusMessage.Report;
import java.net.ProtocolException;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AnalysisTest {
    private static final long BARRIER = (long) Collective.Kind.BARRIER.ordinal() << 47;
    private static final long SCAN = (long) Collective.Kind.SCAN.ordinal() << 47;
    private static final WaitDependency COLLECTIVE =
            new WaitDependency(WaitDependency.Kind.COLLECTIVE, 0, 0, List.of());

    @Test
    void aRankThatLagsBehindDoesNotDisagree() {
        List<Snapshot> ranks = List.of(inCollective(BARRIER, SCAN), inCollective(BARRIER));
        assertThat(Disagreements.find(ranks, List.of())).isEmpty();
    }

    @Test
    void theEarliestDifferenceIsNamedToAllThatWait() {
        List<Snapshot> ranks = List.of(inCollective(BARRIER, SCAN, SCAN), inCollective(BARRIER, BARRIER));
        assertThat(Disagreements.find(ranks, List.of()))
                .hasSize(2)
                .allSatisfy(verdict -> assertThat(((Disagreement) verdict.message()).text())
                        .startsWith("Rank 0 called scan where rank 1 called barrier"));
    }

    @Test
    void closingIsAMistakeOnlyBeforeACallThatAnotherRankMakes() {
        Snapshot closer = waiting(WaitDependency.other(), 0, 0, log(CallLog.State.CLOSED, BARRIER));
        assertThat(Disagreements.find(List.of(inCollective(BARRIER), closer), List.of()))
                .isEmpty();
        assertThat(Disagreements.find(List.of(inCollective(BARRIER, SCAN), closer), List.of()))
                .extracting(Disagreements.Verdict::rank)
                .containsExactly(0);
    }

    @Test
    void theLogsOfAFailedCommunicatorAreNotCompared() {
        Snapshot failed = waiting(WaitDependency.other(), 0, 0, log(CallLog.State.FAILED, SCAN));
        assertThat(Disagreements.find(List.of(inCollective(BARRIER), failed), List.of()))
                .isEmpty();
    }

    @Test
    void aFrameOnItsWayOrAnUnknownWaitIsNoDeadlock() {
        assertThat(Quiescence.needsAnotherCall(List.of(receiving(1, 3, 2), receiving(0, 2, 3))))
                .isTrue();
        assertThat(Quiescence.needsAnotherCall(List.of(receiving(1, 4, 2), receiving(0, 2, 3))))
                .isFalse();
        assertThat(Quiescence.needsAnotherCall(List.of(receiving(1, 0, 0), waiting(WaitDependency.other(), 0, 0))))
                .isFalse();
    }

    @Test
    void aDepartureThatARankHasNotHeardOfIsNoDeadlock() {
        assertThat(Quiescence.needsAnotherCall(List.of(receiving(1, 0, 0), Snapshot.of(State.LEFT, ""))))
                .isFalse();
    }

    @Test
    void aCollectiveThatAllHaveStartedIsNoDeadlock() {
        Snapshot absent = waiting(receive(0), 0, 0, log(CallLog.State.OPEN));
        assertThat(Quiescence.needsAnotherCall(List.of(inCollective(BARRIER), absent)))
                .isTrue();
        assertThat(Quiescence.needsAnotherCall(List.of(inCollective(BARRIER), inCollective(BARRIER))))
                .isFalse();
    }

    @Test
    void aJobInWhichFramesMoveDoesNotStandStill() {
        List<Snapshot> before = List.of(receiving(1, 1, 1), receiving(0, 1, 1));
        assertThat(Quiescence.between(before, before)).isTrue();
        assertThat(Quiescence.between(before, List.of(receiving(1, 2, 1), receiving(0, 1, 2))))
                .isFalse();
    }

    @Test
    void theCycleLeavesOutRanksThatOnlyWaitForIt() {
        assertThat(ReportBuilder.of(List.of(receiving(1, 0, 0), receiving(2, 0, 0), receiving(1, 0, 0)))
                        .cycle())
                .containsExactly(1, 2);
        assertThat(ReportBuilder.of(List.of(receiving(1, 0, 0), receiving(2, 0, 0), Snapshot.of(State.COMPUTING, "")))
                        .cycle())
                .isEmpty();
    }

    @Test
    void theTextOfALargeJobIsBounded() {
        int size = 4096;
        JobStatus status = ReportBuilder.of(IntStream.range(0, size)
                .mapToObj(rank -> receiving((rank + 1) % size, 0, 0))
                .toList());
        assertThat(status.cycle()).hasSize(size);
        assertThat(status.toString()).hasSizeLessThan(10_000).contains("and 4064 more ranks");
    }

    @Test
    void termsCancelOnlyIfAllMembersHaveTheSameLog() {
        long others = FinalLogs.term(7, 3, 99, 3, true) + FinalLogs.term(7, 3, 99, 3, false);
        assertThat(others + FinalLogs.term(7, 3, 99, 3, false)).isZero();
        assertThat(others + FinalLogs.term(7, 3, 98, 3, false)).isNotZero();
        assertThat(others + FinalLogs.term(7, 2, 99, 3, false)).isNotZero();
    }

    @Test
    void spoiltMessagesAreRefusedOrCanBeAnalysed() throws ProtocolException {
        Snapshot snapshot = inCollective(BARRIER, SCAN);
        Report report = new Report(1, ReportBuilder.of(List.of(snapshot, receiving(0, 0, 0))));
        assertThat(StatusCodec.decode(StatusCodec.encode(report), 2)).isEqualTo(report);
        Answer answer = new Answer(1, snapshot, OtherCallers.Found.NONE);
        byte[] bytes = StatusCodec.encode(answer);
        assertThat(StatusCodec.decode(bytes, 2)).isEqualTo(answer);

        Random random = new Random(3);
        int refused = 0;
        for (int trial = 0; trial < 5_000; trial++) {
            try {
                if (StatusCodec.decode(Mutations.of(bytes, random), 2) instanceof Answer spoilt) {
                    assertThat(ReportBuilder.of(List.of(snapshot, spoilt.snapshot()))
                                    .ranks())
                            .hasSize(2);
                }
            } catch (ProtocolException _) {
                refused++;
            }
        }
        assertThat(refused).isBetween(100, 4_900);
    }

    private static WaitDependency receive(int source) {
        return new WaitDependency(WaitDependency.Kind.RECEIVE, 0, 0, List.of(source));
    }

    private static Snapshot receiving(int source, long sent, long received) {
        return waiting(receive(source), sent, received);
    }

    /** A rank that waits in the last of these calls. */
    private static Snapshot inCollective(Long... calls) {
        return waiting(COLLECTIVE, 0, 0, log(CallLog.State.OPEN, calls));
    }

    private static CallLog log(CallLog.State state, Long... calls) {
        List<CallLog.Pending> pending = state == CallLog.State.OPEN && calls.length > 0
                ? List.of(new CallLog.Pending(calls.length - 1, Form.BLOCKING))
                : List.of();
        List<Long> last = List.of(calls);
        return new CallLog(
                0, "the world", state, BitSet.valueOf(new long[] {3}), calls.length, last.hashCode(), last, pending);
    }

    private static Snapshot waiting(WaitDependency need, long sent, long received, CallLog... logs) {
        return new Snapshot(
                State.WAITING,
                "",
                new Snapshot.Counters(1, 0, sent, received, 0, true, false),
                List.of(new Snapshot.Call(need.toString(), List.of(need), true, 1, "main", "", 2_000)),
                List.of(),
                List.of(logs),
                List.of());
    }
}
