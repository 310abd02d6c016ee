package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputIT {
    @Test
    void linesWrittenInPiecesArriveWholeTaggedAndOnTheirOwnStream() {
        Result result = Scenarios.run(3, "pieces", "--tag-output").run();
        assertThat(result.status()).isZero();
        List<String> lines = result.lines();
        assertThat(lines.size()).isEqualTo(600);
        for (String rank : List.of("0", "1", "2")) {
            String tag = "[" + rank + "] ";
            assertThat(Collections.frequency(lines, tag + rank.repeat(3000))).isEqualTo(199);
            assertThat(Collections.frequency(lines, tag + rank.repeat(3_000_000)))
                    .isEqualTo(1);
            assertThat(result.err().lines().filter((tag + "error " + rank)::equals))
                    .hasSize(200);
        }
    }

    @Test
    void bytesAreUntouched() {
        Result result = Command.shell(Scenarios.line(1, "bytes") + " | od -An -tx1")
                .cached()
                .run();
        assertThat(result.succeeded().out()).isEqualToNormalizingWhitespace("ff 00 0d 0a c3");
    }

    @Test
    void lastLinesWithoutAnEndStayApart() {
        assertThat(Scenarios.run(2, "unfinished").run().succeeded().lines())
                .containsExactlyInAnyOrder("last of 0", "last of 1");
    }

    @Test
    void aPromptShowsAndOnlyRankZeroGetsTheAnswer() {
        try (Running job = Scenarios.run(2, "prompt").start()) {
            job.awaitOutput("Name? "::equals);
            job.type("Ada\n");
            Result result = job.await().succeeded();
            assertThat(result.out()).isEqualTo("Name? rank 0 read Ada\n");
            assertThat(result.err()).isEqualTo("rank 1 read null\n");
        }
    }

    @Test
    void theJobEndsQuietlyWhenItsReaderDoes() {
        Result result = Command.shell(Scenarios.line(2, "endless") + " | head -n 2")
                .env("LANGUAGE", "de") // in which the C library, if it is translated, does not say "Broken pipe"
                .env("LC_ALL", "C.UTF-8")
                .cached()
                .run();
        assertThat(result.exitedWith(141).lines()).containsExactly("y", "y");
        assertThat(result.err()).isEmpty();
    }

    @Test
    @Tag("slow")
    void aNonBlockingPipeThatIsReadOnlyAfterTheFailureGetsEverything(@TempDir Path folder) {
        // dd leaves its flags on the pipe, which the launcher shares.
        Result result = Command.shell("{ dd oflag=nonblock status=none </dev/null; "
                        + Scenarios.line(2, "flood", "--output-dir", "logs")
                        + " 2>&1 <&-; } | { until grep -qs 'the flood' logs/rank-1.log; do sleep 0.1; done; cat; }")
                .in(folder)
                .cached()
                .run();
        List<String> expected = IntStream.range(0, 100_000)
                .mapToObj(line -> line / 1000 + "x".repeat(100))
                .toList();
        assertThat(result.status()).isOne();
        assertThat(result.lines().stream()
                        .filter(line -> line.endsWith("xx"))
                        .toList()
                        .equals(expected))
                .isTrue();
        assertThat(result.lines().getLast()).endsWith("IllegalStateException: after the flood");
    }

    @Test
    void aFullDiskIsAFailure() {
        Result result = Command.shell(Scenarios.line(1, "unfinished") + " >/dev/full")
                .cached()
                .run();
        assertThat(result.exitedWith(1).err()).contains("cannot write the job's output");
    }
}
