package dev.tutti.coll.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceFileTest {
    @Test
    void aWriteThatEndsAtAnyPageLacksOnlyTheBracket(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("run.json");
        try (TraceFile file = new TraceFile(path.toString(), "{}")) {
            for (int i = 0; i < 300; i++) {
                byte[] element = (",\n{\"a\":\"" + "x".repeat(i) + "\"}").getBytes(UTF_8);
                file.add(element, element.length);
                if (i % 50 == 49) {
                    file.flush();
                    assertThat(elements(Files.readString(path))).isEqualTo(i + 2);
                }
            }
        }
        String text = Files.readString(path);
        for (int cut = 4096; cut < text.length(); cut += 4096) {
            assertThat(elements(text.substring(0, cut) + "]")).isPositive();
        }
    }

    private static int elements(String array) {
        return ConfigFactory.parseString(
                        "{\"all\":" + array + "}", ConfigParseOptions.defaults().setSyntax(ConfigSyntax.JSON))
                .getList("all")
                .size();
    }
}
