package dev.tutti.system.file;

import static dev.tutti.system.file.FileJobs.fails;
import static dev.tutti.system.file.FileJobs.job;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Codec;
import dev.tutti.Communicator;
import dev.tutti.FileFailedException.Reason;
import dev.tutti.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinesTest {
    @TempDir
    Path folder;

    @Test
    void theSharesTogetherAreTheLinesOfTheText() {
        List<String> texts = new ArrayList<>(List.of("", "\n", "a", "\r\n", "a\r\nb", "\n\n\n", "\uFFFD\r\r\n"));
        texts.add("x".repeat(300_000) + "\r\nshort\n" + "é".repeat(100_000));
        // Its CRLF is cut by the end of the first buffer.
        texts.add("x".repeat(65_535) + "\r\n" + "y\n".repeat(200_000));
        Random random = new Random(19);
        String[] pieces = {"\n", "\r\n", "\r", "a", "bc", "ü", "€", "😀"};
        for (int i = 0; i < 60; i++) {
            texts.add(String.join(
                    "",
                    random.ints(i, 0, pieces.length).mapToObj(k -> pieces[k]).toList()));
        }
        job().execute(5, world -> {
            try (Communicator part = world.split(world.rank() < 2 ? 0 : 1, 0)) {
                for (int i = 0; i < texts.size(); i++) {
                    checkShares(world, texts.get(i), i % 2 == 0);
                    checkShares(part, texts.get(i), i % 2 == 1);
                }
            }
        });
    }

    private void checkShares(Communicator ranks, String text, boolean marked) throws IOException {
        Path file = folder.resolve("text" + ranks.size());
        if (ranks.rank() == 0) {
            Files.writeString(file, marked ? "\uFEFF" + text : text);
        }
        List<String> mine = ranks.lines(file).toList();
        List<String> all = ranks.allgather(Codec.list(Codec.STRING), mine).stream()
                .flatMap(List::stream)
                .toList();
        assertThat(all).isEqualTo(text.lines().toList());
        assertThat(ranks.rank() > 0 || text.isEmpty() || !mine.isEmpty())
                .as("the first line is rank 0's")
                .isTrue();
    }

    @Test
    void equalLinesAreDealtEvenlyAndAnInterruptDoesNotEndTheReading() throws IOException {
        Path file = Files.writeString(folder.resolve("text"), "123\n".repeat(300));
        job().execute(3, world -> {
            var lines = world.lines(file);
            Thread.currentThread().interrupt();
            assertThat(lines.count()).isEqualTo(100);
            assertThat(Thread.interrupted()).isTrue();
        });
    }

    @Test
    void aFileThatCannotBeReadIsAnErrorOnEveryRank() throws IOException {
        Path wide = Files.writeString(folder.resolve("wide"), "a\nb\n", UTF_16);
        Path latin = Files.writeString(folder.resolve("latin"), "ab\ncd\nné\n", ISO_8859_1);
        job().execute(3, world -> {
            fails(Reason.NO_SUCH_FILE, folder + "/none: no such file", () -> world.lines(folder.resolve("none")));
            fails(Reason.NOT_A_FILE, "not a regular file", () -> world.lines(folder));
            fails(Reason.OTHER, "UTF-16", () -> world.lines(wide));
            var lines = world.lines(latin);
            if (world.rank() == 2) {
                fails(Reason.OTHER, "byte 7 is not UTF-8", lines::toList);
            } else {
                assertThat(lines).hasSize(1);
            }
        });
    }

    @Test
    void ranksMayReadCopiesButNotFilesThatDiffer() throws IOException {
        String text = "line\n".repeat(200_000);
        Path original = Files.writeString(folder.resolve("original"), text);
        Path copy = Files.writeString(folder.resolve("copy"), text);
        Path edited =
                Files.writeString(folder.resolve("edited"), new StringBuilder(text).replace(300_000, 300_001, "L"));
        Path shorter = Files.writeString(folder.resolve("shorter"), "line\n");
        job().execute(3, world -> {
            boolean odd = world.rank() == 1;
            long count = world.lines(odd ? copy : original).count();
            assertThat(world.allreduce(count, Op.SUM)).isEqualTo(200_000);
            fails(Reason.NOT_SAME, "differ in their contents", () -> world.lines(odd ? edited : original));
            fails(Reason.NOT_SAME, "have 1000000 and 5 bytes", () -> world.lines(odd ? shorter : original));
            fails(Reason.NOT_SAME, "none of rank 1", () -> world.lines(odd ? folder.resolve("none") : original));
        });
    }
}
