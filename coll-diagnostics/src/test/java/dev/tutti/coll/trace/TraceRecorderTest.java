package dev.tutti.coll.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TraceRecorderTest {
    @Test
    void withoutCreditCallsAreCountedRatherThanKept() {
        List<byte[]> sent = new ArrayList<>();
        TraceRecorder recorder = new TraceRecorder(1, 1_000, "", 0, (_, message) -> sent.add(message));
        Span span = new Span(new Site(Kind.BCAST.ordinal(), "world", 1_000, "tuned", "binomial"), 1, 8);
        for (int call = 0; call < 100_000; call++) {
            recorder.begin(span);
            recorder.end(span, false);
        }
        assertThat(sent).hasSize(2);
        recorder.received(0, new byte[0]);
        recorder.tick();

        assertThat(sent).hasSize(3).allMatch(batch -> batch.length < 50_000);
        Summary summary = new Summary(2);
        sent.forEach(batch -> Batch.read(batch, entry -> summary.add(1, entry)));
        assertThat(summary.toString()).containsPattern("bcast +100000 +800000 ");
    }

    @Test
    void anExitReportsTheCallsThatEndedAndTheOneUnderWayAndDoesNotEndTheTrace() {
        List<byte[]> sent = new ArrayList<>();
        TraceRecorder recorder = new TraceRecorder(1, 2, "", 0, (_, message) -> sent.add(message));
        Span span = new Span(new Site(Kind.BCAST.ordinal(), "world", 2, "tuned", "binomial"), 1, 8);
        recorder.begin(span);
        recorder.end(span, false);
        recorder.begin(span);
        recorder.received(1, new byte[0]);
        assertThat(sent).hasSize(2);
        assertThat(types(sent.getFirst())).containsExactly(Batch.Type.WHOLE, Batch.Type.BEGIN);
        assertThat(Batch.isLast(sent.getFirst())).isFalse();
        assertThat(sent.getLast()).isEmpty();

        recorder.end(span, false);
        recorder.leaving();
        assertThat(types(sent.getLast())).containsExactly(Batch.Type.END);
    }

    @Test
    void aRankThatComesAfterTheOtherIsDoneWasNotWaitedFor() {
        Site site = new Site(Kind.BCAST.ordinal(), "world", 2, "tuned", "binomial");
        Summary summary = new Summary(2);
        summary.add(0, new Batch.Entry(Batch.Type.WHOLE, site, 0, 1, 1, 8, 0, 2_000));
        summary.add(1, new Batch.Entry(Batch.Type.WHOLE, site, 0, 1, 1, 8, 900_000, 901_000));
        summary.add(1, new Batch.Entry(Batch.Type.WHOLE, site, 0, 2, 1, 8, 1_000_000, 1_006_000));
        summary.add(0, new Batch.Entry(Batch.Type.WHOLE, site, 0, 2, 1, 8, 1_005_000, 1_005_500));
        assertThat(summary.toString()).endsWith("The others waited most for rank 0: 0.000005 s in 1 call.");
    }

    @Test
    void theAllowanceCoversABurstAndThenOnlyTheRateButEveryLongCall() {
        RateLimiter rateLimiter = new RateLimiter(100);
        assertThat(IntStream.range(0, 9_000).filter(_ -> rateLimiter.take(0))).hasSize(5_000);
        assertThat(IntStream.rangeClosed(1, 1_000).filter(millis -> rateLimiter.take(millis * 1_000_000L)))
                .hasSize(100);
        assertThat(rateLimiter.take(1_010_000_000)).isTrue();
    }

    private static List<Batch.Type> types(byte[] batch) {
        List<Batch.Type> types = new ArrayList<>();
        Batch.read(batch, entry -> types.add(entry.type()));
        return types;
    }
}
