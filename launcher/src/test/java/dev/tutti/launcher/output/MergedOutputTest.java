package dev.tutti.launcher.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class MergedOutputTest {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    @Test
    void aLineWaitsForTheEndOfOneAlreadyShown() throws Exception {
        MergedOutput sink = new MergedOutput(out, Duration.ofMinutes(1), _ -> {});
        MergedOutput.Source first = source(sink, "a ");
        write(first, "working");
        FutureTask<Boolean> other = new FutureTask<>(() -> {
            write(source(sink, "b "), "news\n");
            return true;
        });
        Thread thread = Thread.ofPlatform().start(other);
        while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }
        write(first, " done\n");
        other.get();
        assertThat(out.toString(UTF_8)).isEqualTo("a working done\nb news\n");
    }

    @Test
    void aLineThatNeverEndsIsCutShortForFinishedLinesOnly() throws InterruptedException {
        MergedOutput sink = new MergedOutput(out, Duration.ofMillis(1), _ -> {});
        MergedOutput.Source first = source(sink, "a ");
        MergedOutput.Source second = source(sink, "b ");
        write(first, "working");
        assertThat(second.offer(new byte[] {'?'}, 1)).isFalse();
        write(second, "one\ntwo\n");
        write(first, "done\n");
        assertThat(out.toString(UTF_8)).isEqualTo("a working\nb one\nb two\na done\n");
    }

    private static MergedOutput.Source source(MergedOutput sink, String tag) {
        return sink.new Source(tag.getBytes(UTF_8));
    }

    private static void write(MergedOutput.Source source, String text) throws InterruptedException {
        source.write(text.getBytes(UTF_8), text.length());
    }
}
