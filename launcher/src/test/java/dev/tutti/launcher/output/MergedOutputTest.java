package dev.tutti.launcher.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** One thread writes for all sources, so a write that waited for another source would hang these tests. */
class MergedOutputTest {
    private static final int PROMPT_TICKS = 5;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final MergedOutput merged = new MergedOutput(out::write, _ -> {});
    private final MergedOutput.Source first = source("a ");
    private final MergedOutput.Source second = source("b ");

    @Test
    void linesAreSetAsideUntilTheEndOfOneAlreadyShown() throws InterruptedException {
        write(first, "working");
        assertThat(after(PROMPT_TICKS - 1)).isEmpty();
        assertThat(after(1)).isEqualTo("a working");
        write(second, "news\n");
        assertThat(after(MergedOutput.LINE_END_TICKS - 1)).isEqualTo("a working");
        write(first, " done\n");
        assertThat(after(0)).isEqualTo("a working done\nb news\n");
        assertThat(merged.tick()).isFalse();
    }

    @Test
    void aLineThatNeverEndsIsCutShortForFinishedLinesOnly() throws InterruptedException {
        write(first, "working");
        write(second, "one");
        assertThat(after(2 * MergedOutput.LINE_END_TICKS)).isEqualTo("a working");
        write(second, "\ntwo\n");
        after(MergedOutput.LINE_END_TICKS);
        write(first, "done\n");
        assertThat(after(0)).isEqualTo("a working\nb one\nb two\na done\n");
    }

    @Test
    void aProgressBarIsShownHoweverFastItIsAndGivesWayAtOnce() throws InterruptedException {
        String bar = "\rstep".repeat(2000);
        write(first, bar);
        after(PROMPT_TICKS);
        write(first, "\rnext");
        write(second, "news\n");
        assertThat(after(0)).isEqualTo("a " + bar + "\rnext\nb news\n");
    }

    @Test
    void aFullBufferThatEndsWithinALineIsNoPrompt() throws InterruptedException {
        String line = "x".repeat(8000) + "\r\n";
        write(first, line + "half\r");
        assertThat(after(MergedOutput.LINE_END_TICKS)).isEqualTo("a " + line);
    }

    @Test
    void whatIsSetAsideIsBounded() throws InterruptedException {
        MergedOutput.Source untagged = source("");
        write(first, "Name? ");
        after(PROMPT_TICKS);
        String line = "x".repeat(MergedOutput.LONGEST_LINE / 2) + "\n";
        write(untagged, line);
        write(untagged, line);
        assertThat(out.size()).isEqualTo("a Name? \n".length() + 2 * line.length());
    }

    @Test
    void linesTooLongToHoldFollowEachOtherWhole() throws Exception {
        MergedOutput.Source one = source("");
        write(one, "1".repeat(MergedOutput.LONGEST_LINE));
        FutureTask<Boolean> other = new FutureTask<>(() -> {
            write(source(""), "2".repeat(MergedOutput.LONGEST_LINE));
            return true;
        });
        Thread thread = Thread.ofPlatform().start(other);
        while (thread.isAlive() && thread.getState() != Thread.State.WAITING) {
            Thread.sleep(1);
        }
        write(one, "1\n");
        other.get();
        assertThat(after(0).indexOf('\n')).isEqualTo(MergedOutput.LONGEST_LINE + 1);
    }

    @Test
    void everyByteArrivesInOrderAndOnALineOfItsOwnSource() throws InterruptedException {
        Random random = new Random(1);
        List<MergedOutput.Source> sources = List.of(source("0"), source("1"), source("2"));
        List<StringBuilder> written = List.of(new StringBuilder(), new StringBuilder(), new StringBuilder());
        for (int step = 0; step < 3000; step++) {
            int from = random.nextInt(3);
            String text = (char) ('a' + random.nextInt(26))
                    + List.of("", "", "\n", "\r", "\nz").get(random.nextInt(5));
            write(sources.get(from), text);
            written.get(from).append(text.replace("\n", ""));
            for (int tick = random.nextInt(40) == 0 ? 150 : random.nextInt(4); tick > 0; tick--) {
                var _ = merged.tick();
            }
        }
        for (MergedOutput.Source source : sources) {
            source.end();
        }
        List<String> arrived = new ArrayList<>(List.of("", "", ""));
        for (String line : after(0).split("\n", -1)) {
            if (!line.isEmpty()) {
                arrived.set(line.charAt(0) - '0', arrived.get(line.charAt(0) - '0') + line.substring(1));
            }
        }
        assertThat(arrived).isEqualTo(written.stream().map(String::valueOf).toList());
    }

    private MergedOutput.Source source(String tag) {
        return merged.new Source(tag.getBytes(UTF_8), PROMPT_TICKS * MergedOutput.TICK_MILLIS);
    }

    /** Returns all the output after so many more ticks. */
    private String after(int ticks) {
        for (int tick = 0; tick < ticks; tick++) {
            var _ = merged.tick();
        }
        return out.toString(UTF_8);
    }

    private static void write(MergedOutput.Source source, String text) throws InterruptedException {
        source.write(text.getBytes(UTF_8), 0, text.length());
    }
}
