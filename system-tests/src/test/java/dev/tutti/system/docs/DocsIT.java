package dev.tutti.system.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tutti.system.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs every command and snippet of every Markdown page, and checks its links. {@code -Dpage=tuning.md} picks one,
 * or several with commas between.
 *
 * <ul>
 *   <li>A page's {@code sh} blocks run in order in one bash, in a scratch copy of the built checkout, with {@code tutti}
 *       and the JDK on the PATH.
 *   <li>A {@code java} block is a complete program or JUnit class, which is run, or an excerpt of a file in the repository.
 *   <li>A {@code text} block is checked only if it is marked. Any other block is an excerpt, or is saved as a file.
 * </ul>
 *
 * <p>Marks are HTML comments on the lines above a block:
 *
 * <pre>{@code
 * <!-- file: rules.json -->    saves the block in the shell's current folder, for later commands
 * <!-- ranks: 4 -->            runs the program with tutti run
 * <!-- status: 2 -->           expects the block to fail with this status
 * <!-- background -->          runs the block as in another terminal, and ends it after the next block that is run
 * <!-- until: ready -->        repeats the block until it succeeds and prints this text, in which " ... " is any text
 * <!-- port: 7000 -->          replaces this number in the block with a port that no other test uses
 * <!-- output -->              compares the block with all that the last command block or program printed;
 *                              "..." stands for any text, or alone for any lines
 * <!-- output: any order -->   the same, for lines from several ranks
 * <!-- run by: SlurmIT -->     leaves a block that needs a cluster, a virtual machine, minutes or the build itself to
 *                              this test class, Class.method, .ci/run or script that .ci/run names, which must exist
 * }</pre>
 */
@Tag("slow")
class DocsIT {
    private static final ExecutorService READERS = Executors.newFixedThreadPool(2);

    private static Repository repository;

    @BeforeAll
    static void listFiles() throws IOException {
        repository = new Repository();
    }

    @AfterAll
    static void stopReaders() {
        READERS.shutdownNow();
    }

    @TestFactory
    List<DynamicTest> everyBlockIsTrue(@TempDir Path scratch) {
        return pages().map(file -> {
                    Future<?> reading = READERS.submit(() -> {
                        PageRunner.run(page(file), repository, Files.createTempDirectory(scratch, "page"));
                        return null;
                    });
                    return dynamicTest(file.toString(), reading::get);
                })
                .toList();
    }

    @TestFactory
    Stream<DynamicTest> everyLinkLeadsSomewhere() {
        return pages().map(file -> dynamicTest(file.toString(), () -> checkLinks(page(file))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            ```sh|true|```|```sh|false && true|```        # wrong.md:4 failed
            <!-- status: 2 -->|```sh|true|```             # its status was 0
            ```sh|echo 1|```|<!-- output -->|```text|2|``` # printed
            ```java|int nowhere = 6 * 7;|```              # no excerpt
            ```java|import org.junit.jupiter.api.*;|class T { @Test void t() { Assertions.fail("no" + "pe"); } }|``` # nope
            <!-- background -->|```sh|false|```|<!-- until: 1 -->|```sh|echo 2|``` # has ended
            <!-- run by: NoSuchIT -->|```sh|true|```      # CI does not run
            <!-- ouptut -->|```text|```                   # the mark at wrong.md:1
            [gone](docs/gone.md)                          # docs/gone.md
            """)
    void aWrongPageFails(String lines, String complaint, @TempDir Path scratch) {
        assertThatThrownBy(() -> {
                    Page page = Page.parse(Path.of("wrong.md"), lines.replace('|', '\n'));
                    checkLinks(page);
                    PageRunner.run(page, repository, scratch);
                })
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining(complaint);
    }

    private static Stream<Path> pages() {
        List<String> picked = List.of(System.getProperty("page", "").split(","));
        List<Path> pages = repository.pages().stream()
                .filter(file -> picked.stream().anyMatch(file.toString()::endsWith))
                .toList();
        assertThat(pages).as("pages").isNotEmpty();
        return pages.stream();
    }

    private static Page page(Path file) {
        return Page.parse(file, Repository.read(file));
    }

    private static void checkLinks(Page page) {
        for (String link : page.links()) {
            if (link.matches("[a-z]+:.*")) {
                continue;
            }
            String[] parts = link.split("#", 2);
            Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
            assertThat(Checkout.ROOT.resolve(target))
                    .as("the link %s in %s", link, page.file())
                    .exists();
            if (parts.length == 2 && target.toString().endsWith(".md")) {
                assertThat(page(target).anchors())
                        .as("the link %s in %s", link, page.file())
                        .contains(parts[1]);
            }
        }
    }
}
