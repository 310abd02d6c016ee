package dev.tutti.system.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.testing.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the blocks of one page in order, in one shell, as its reader would. */
final class PageRunner {
    /** The shell ends a background block's process group, also when a later block fails. */
    private static final String PRELUDE = """
            PATH=$JAVA_HOME/bin:$PATH
            _background=
            _end_background() {
                [ -z "$_background" ] || { kill -- "-$_background" && wait "$_background"; } 2>/dev/null || true
                _background=
            }
            _require_background() {
                [ -z "$_background" ] || kill -0 "$_background" || { echo "(the background block has ended)"; exit 1; }
            }
            trap _end_background EXIT
            """;

    private static final String JAVA =
            "java --enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

    private final Repository repository;
    private final Path scratch;
    private final StringBuilder script = new StringBuilder();
    private final List<Block> commands = new ArrayList<>();
    private final Map<Block, Block> commandOfOutput = new LinkedHashMap<>();

    private PageRunner(Repository repository, Path scratch) {
        this.repository = repository;
        this.scratch = scratch;
    }

    /** Fails unless every block of the page is true. */
    static void run(Page page, Repository repository, Path scratch) throws IOException {
        PageRunner runner = new PageRunner(repository, scratch);
        for (Block block : page.blocks()) {
            runner.plan(block);
        }
        if (!runner.commands.isEmpty()) {
            runner.runScript();
        }
    }

    private void plan(Block block) throws IOException {
        if (block.has("run by")) {
            assertThat(repository.runsInCi(block.marks().get("run by")))
                    .withFailMessage(
                            "%s is run by %s, which CI does not run",
                            block, block.marks().get("run by"))
                    .isTrue();
        } else if (block.has("file")) {
            String name = block.marks().get("file");
            script.append("mkdir -p \"$(dirname '%s')\"; cp '%s' '%s'\n".formatted(name, save(block, "file"), name));
        } else if (block.has("output")) {
            assertThat(commands).as("commands before %s", block).isNotEmpty();
            assertThat(block.marks().get("output")).as("%s", block).isIn("", "any order");
            commandOfOutput.put(block, commands.getLast());
        } else if (block.language().equals("sh")) {
            add(block, textToRun(block));
        } else if (isJUnitClass(block)) {
            Path source = save(block, className(block) + ".java");
            add(
                    block,
                    "%s -cp \"$junit_jars:$tutti_jars\" %s '%s'\n"
                            .formatted(JAVA, JUnitRunner.class.getName(), source));
        } else if (isProgram(block)) {
            String start =
                    block.mark("ranks").map(ranks -> "./tutti run -n " + ranks).orElse(JAVA + " -cp \"$tutti_jars\"");
            add(block, "%s '%s'\n".formatted(start, save(block, className(block) + ".java")));
        } else if (!block.language().equals("text") && !repository.hasExcerpt(block.text())) {
            fail("%s is no excerpt of a file in the repository, no program, and not saved as a file", block);
        }
    }

    private static boolean isJUnitClass(Block block) {
        return block.language().equals("java") && block.text().contains("import org.junit.jupiter.");
    }

    /** An excerpt may show a main method without the imports that it needs. */
    private boolean isProgram(Block block) {
        return block.language().equals("java")
                && block.text().contains("void main(")
                && (block.has("ranks") || block.text().startsWith("import ") || !repository.hasExcerpt(block.text()));
    }

    private static String className(Block block) {
        return block.text()
                .lines()
                .filter(line -> line.matches("(public )?(final )?class .*"))
                .map(line -> line.replaceAll(".*?class (\\w+).*", "$1"))
                .findFirst()
                .orElse("Snippet");
    }

    private static String textToRun(Block block) {
        return block.mark("port")
                .map(port -> block.text().replace(port, Integer.toString(Ports.freePort())))
                .orElse(block.text());
    }

    private void add(Block block, String command) {
        commands.add(block);
        script.append("exec >'%s' 2>&1\n".formatted(log(block)));
        if (block.has("background")) {
            // Job control gives the block a process group of its own. With a trap, its shell outlives its commands.
            script.append("set -m; (trap exit TERM\n%s) </dev/null & _background=$!; set +m\n".formatted(command));
            return;
        }
        if (block.has("until")) {
            String pattern = "*'" + block.marks().get("until").replace(" ... ", "'*'") + "'*";
            script.append("""
                    until _printed=$(exec 2>&1
                    %s) && [[ $_printed == %s ]]; do _require_background; sleep 1; done
                    echo "$_printed"
                    """.formatted(command, pattern));
        } else if (block.has("status")) {
            script.append("""
                    set +e; (set -e
                    %s); status=$?; set -e
                    [ $status = %s ] || { echo "(its status was $status)"; exit 1; }
                    """.formatted(command, block.marks().get("status")));
        } else {
            // Bash goes on after a failure on the left of &&.
            script.append(command).append("(exit $?)\n");
        }
        script.append("_end_background\n");
    }

    private void runScript() throws IOException {
        Path root = Files.createDirectory(scratch.resolve("checkout"));
        repository.copyTo(root);
        Path lib = Checkout.distribution().resolve("lib");
        Result result = Command.shell(PRELUDE + script)
                .env("tutti_jars", lib.resolve("*") + ":" + lib.resolve("launcher/*"))
                .env("junit_jars", JUnitRunner.classPath())
                .env("TMPDIR", Files.createDirectory(scratch.resolve("tmp")))
                .timeout(Duration.ofMinutes(5))
                .in(root)
                .run();
        List<Block> started =
                commands.stream().filter(block -> Files.exists(log(block))).toList();
        if (result.status() != 0 || started.size() < commands.size()) {
            Block last = started.isEmpty() ? commands.getFirst() : started.getLast();
            fail("%s failed:%n%s%n%s%s", last, last.text(), result.err(), started.isEmpty() ? "" : printed(last));
        }
        commandOfOutput.forEach((shown, command) -> {
            boolean same = shown.marks().get("output").isEmpty()
                    ? Output.matches(shown.text(), printed(command))
                    : Output.matchesInAnyOrder(shown.text(), printed(command));
            if (!same) {
                fail("%s shows%n%s%nbut %s printed%n%s", shown, shown.text(), command, printed(command));
            }
        });
    }

    private Path save(Block block, String name) throws IOException {
        Path folder = Files.createDirectory(scratch.resolve("line" + block.line()));
        return Files.writeString(folder.resolve(name), textToRun(block));
    }

    private Path log(Block block) {
        return scratch.resolve("line" + block.line() + ".log");
    }

    private String printed(Block block) {
        return Repository.read(log(block));
    }
}
