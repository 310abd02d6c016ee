package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.OperatingSystemMXBean;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramIT {
    @TempDir
    Path folder;

    @Test
    void everythingAfterTheProgramIsItsOwn() throws IOException {
        write("file", "expanded");
        write(
                "Echo.java",
                "\uFEFFvoid main(String[] words) {\r\n for (String word : words) IO.println(word);\r\n}\r\n");
        Result result = tutti("run", "-n", 1, "Echo.java", "-n", "@file", "--", "", "--help", "a \"b\" ${c}", "*");
        assertThat(result.lines()).containsExactly("-n", "@file", "--", "", "--help", "a \"b\" ${c}", "*");
    }

    @Test
    void aSourceInAPackageFindsItsSiblings() throws IOException {
        write("src/a/b/App.java", """
                package a.b;
                class Helper {}
                public class App extends a.Base { String name() { return "app"; } }
                """);
        write("src/a/Base.java", """
                package a;
                public class Base { protected void main() { IO.println(getClass().getName()); } }
                """);
        assertThat(tutti("run", "-n", 2, "src/a/b/App.java").succeeded().lines())
                .containsExactly("a.b.App", "a.b.App");
    }

    @Test
    void aCompileErrorIsShownOnce() throws IOException {
        write("Bad.java", "void main() { int x = \"text\"; }");
        assertThat(tutti("run", "-n", 3, "Bad.java").exitedWith(2).err())
                .containsOnlyOnce("Bad.java:1: error: incompatible types");
    }

    @Test
    void aMissingMainMethodIsToldOnce() throws IOException {
        write("Idle.java", "class Idle { private void main() {} }");
        assertThat(tutti("run", "-n", 2, "Idle.java").exitedWith(2).err()).containsOnlyOnce("has no main method");
    }

    @Test
    void aJarBringsItsOwnLibrariesAndLoggingBinding() throws IOException {
        write("CommandLine.java", "package picocli; public class CommandLine { public static String who = \"mine\"; }");
        write("Quiet.java", "public class Quiet extends org.slf4j.helpers.NOP_FallbackServiceProvider {}");
        write("library/META-INF/services/org.slf4j.spi.SLF4JServiceProvider", "Quiet");
        write("App.java", """
                public class App {
                    public static void main(String... arguments) {
                        org.slf4j.LoggerFactory.getLogger("app").info("unheard");
                        System.out.println(picocli.CommandLine.who);
                    }
                }
                """);
        write("manifest", "Main-Class: App\nClass-Path: library.jar\n");
        Command.shell("""
                        PATH=$JAVA_HOME/bin:$PATH
                        javac -cp "$(tutti classpath)" -d library *.java
                        mv library/App.class .
                        jar cf library.jar -C library .
                        jar cfm app.jar manifest App.class
                        rm App.class
                        """).in(folder).run().succeeded();

        for (Result result : List.of(tutti("run", "-n", 1, "app.jar"), tutti("run", "-n", 1, "-cp", "*", "App"))) {
            assertThat(result.succeeded().lines()).containsExactly("mine");
            assertThat(result.err()).isEmpty();
        }
        assertThat(tutti("run", "library.jar").exitedWith(2).err()).contains("no Main-Class");
    }

    @Test
    void ranksShareTheMemoryAndCores() {
        int cores = Runtime.getRuntime().availableProcessors();
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        List<String> lines = Scenarios.run(2, "jvm", "--tag-output").run().succeeded().lines().stream()
                .filter(line -> line.startsWith("[1] "))
                .map(line -> line.substring(4))
                .toList();
        assertThat(Long.parseLong(lines.getFirst())).isBetween(memory / 3, memory / 2);
        assertThat(lines.subList(1, 4)).containsExactly("" + Math.max(1, cores / 2), "" + cores, "true");
    }

    @Test
    void jvmOptionsWinWithoutConflict() {
        Result result = Scenarios.run(1, "jvm", "-J-Xmx64m", "-J", "-XX:+UseParallelGC", "-J-XX:ActiveProcessorCount=5")
                .run()
                .succeeded();
        assertThat(Long.parseLong(result.lines().getFirst())).isLessThanOrEqualTo(64 << 20);
        assertThat(result.lines()).contains("5", "[PS MarkSweep, PS Scavenge]");
        assertThat(result.err()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run Absent.java          | no readable file
            run Absent               | no class Absent
            run --wdir gone java App | gone for --wdir
            run broken.jar           | not a valid jar
            run -n 0 Absent.java     | from 1 to 1024 ranks
            run -n 99999 Absent.java | from 1 to 1024 ranks
            run -J Xmx1g Absent.java | not a JVM option
            run --tag Absent.java    | --tag-output
            run                      | PROGRAM
            rnu                      | Commands:
            """)
    void aBadCommandLineIsRefused(String line, String message) throws IOException {
        write("broken.jar", "text");
        assertThat(tutti((Object[]) line.split(" ")).exitedWith(2).err()).contains(message);
    }

    @Test
    void aJobRunsWithoutTheFolderThatTmpdirNames() {
        Scenarios.run(1, "unfinished")
                .env("TMPDIR", folder.resolve("gone"))
                .run()
                .succeeded();
        assertThat(folder.resolve("gone")).doesNotExist();
    }

    private Result tutti(Object... arguments) {
        return Command.tutti(arguments).in(folder).run();
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }
}
