package dev.tutti.coll.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceFileTest {
    private static final int PAGE = 4096;

    /** Writes page by page, as the kernel does, and keeps what a kill after each would leave. */
    private static final class Disk extends RandomAccessFile {
        final List<String> states = new ArrayList<>();
        final Path path;
        long room = Long.MAX_VALUE;

        Disk(Path path) throws IOException {
            super(path.toFile(), "rw");
            this.path = path;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int done = 0, part; done < length; done += part) {
                part = (int) Math.min(length - done, PAGE - getFilePointer() % PAGE);
                if (getFilePointer() + part > room) {
                    throw new IOException("No space left on device");
                }
                super.write(bytes, offset + done, part);
                states.add(Files.readString(path));
            }
        }
    }

    @TempDir
    Path folder;

    @Test
    void aKillAfterAnyPageLeavesAnArrayWithItsBracket() throws IOException {
        Disk disk = new Disk(folder.resolve("run.json"));
        try (TraceFile file = new TraceFile(disk, "{}")) {
            for (int i = 0; i < 500; i++) {
                add(file, i);
                if (i % 50 == 49) {
                    file.flush();
                    assertThat(elements(Files.readString(disk.path))).isEqualTo(i + 2);
                }
            }
        }
        assertThat(Files.readString(disk.path)).endsWith("\"}\n]\n");
        assertThat(disk.states.stream()
                        .map(text -> elements(text.substring(0, text.indexOf(']') + 1)))
                        .toList())
                .isSorted()
                .endsWith(501);
        assertThat(disk.states)
                .allMatch(text ->
                        text.substring(text.indexOf(']')).replace(']', ' ').isBlank());
    }

    @Test
    void aFullDiskLeavesTheFileAsItWas() throws IOException {
        Disk disk = new Disk(folder.resolve("run.json"));
        try (TraceFile file = new TraceFile(disk, "{}")) {
            disk.room = 2 * PAGE;
            for (int i = 0; i < 200; i++) {
                add(file, i);
            }
            assertThatIOException().isThrownBy(file::flush);
            assertThat(elements(Files.readString(disk.path))).isOne();
            disk.room = Long.MAX_VALUE;
            add(file, 0);
            file.flush();
        }
        assertThat(elements(Files.readString(disk.path))).isEqualTo(2);
    }

    private static void add(TraceFile file, int length) {
        byte[] element = (",\n{\"a\":\"" + "x".repeat(length) + "\"}").getBytes(UTF_8);
        file.add(element, element.length);
    }

    private static int elements(String array) {
        return ConfigFactory.parseString(
                        "{\"all\":" + array + "}", ConfigParseOptions.defaults().setSyntax(ConfigSyntax.JSON))
                .getList("all")
                .size();
    }
}
