package dev.tutti.system.architecture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A test that uses an optional tool without saying so would pass in CI, and fail on a fresh machine. */
class OptionalToolsTest {
    /** A string that starts with a tool's name, or a call of a fixture that runs tools. */
    private static final Pattern USE = Pattern.compile(Stream.of(Tool.values())
                    .flatMap(tool -> tool.files().stream())
                    .map(Pattern::quote)
                    .collect(Collectors.joining("|", "(?:of|shell|command|ProcessBuilder)\\(\\s*\"(?:", ")[\" ]"))
            + "|\\bCluster\\.of\\(|\\bnew SimGrid\\(");

    @Test
    void everyTestClassThatRunsAnOptionalToolSaysThatItNeedsOne() throws IOException {
        List<Path> users;
        try (Stream<Path> files = Files.walk(Checkout.ROOT)) {
            users = files.filter(file -> file.toString().matches(".*/src/test/java/.*(Test|IT)\\.java"))
                    .filter(file -> USE.matcher(read(file)).find())
                    .toList();
        }

        assertThat(users).anyMatch(file -> file.endsWith("HeaderTest.java"));
        assertThat(users).filteredOn(file -> !read(file).contains("@Needs(")).isEmpty();
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
