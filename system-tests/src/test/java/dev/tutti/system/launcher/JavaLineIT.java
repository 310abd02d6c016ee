package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A line that starts with {@code java} means under the launcher what it means without. */
@Tag("slow")
class JavaLineIT {
    /** A word for bash, so that the name does not depend on the tests' own locale. */
    private static final String ODD_NAME = "$'a b:c,d=e%20%p#\"f\\'*$g \\xc3\\xa9'";

    @TempDir
    Path folder;

    @Test
    void aJarInAnyFolderRunsAsUnderPlainJava() throws IOException {
        write("src/Library.java", "class Library { static String name() { return \"library\"; } }");
        write("src/App.java", """
                public class App {
                    static String bottom() {
                        StackTraceElement[] stack = new Throwable().getStackTrace();
                        return stack[stack.length - 1].toString();
                    }

                    public static void agentmain(String options, java.lang.instrument.Instrumentation tool) {
                        System.setProperty("agent", "retransforms " + tool.isRetransformClassesSupported());
                    }

                    public static void main(String[] words) throws Exception {
                        IO.println(bottom() + " in " + Thread.currentThread().getName());
                        IO.println(System.getProperty("agent"));
                        Module base = Object.class.getModule();
                        Module own = App.class.getModule();
                        IO.println(base.isOpen("java.lang", own) + " " + base.isOpen("java.util", own) + " "
                                + base.isExported("sun.nio.ch", own) + " " + base.isOpen("sun.nio.ch", own) + " "
                                + own.isNativeAccessEnabled());
                        IO.println(Library.name() + " " + new String(App.class.getResourceAsStream("/age").readAllBytes()));
                        IO.println(new java.io.File("app.jar").exists() + " " + System.getenv("PWD"));
                        IO.println(java.util.List.of(words));
                    }
                }
                """);
        write("app/age", "old");
        write("app/META-INF/versions/21/age", "new");
        write("manifest", """
                Main-Class: App
                Launcher-Agent-Class: App
                Can-Retransform-Classes: true
                Class-Path: lib/
                Add-Opens: java.base/java.lang no.such/module java.base/no.such
                Add-Exports: java.base/sun.nio.ch
                Enable-Native-Access: ALL-UNNAMED
                Multi-Release: true
                """);
        write("work/line", """
                # Quotes, escapes and comments
                -jar "app.jar" 'a "b' c"d #e"f "" g\\h "i\\tj\\\\" "k\\
                    l" m#n
                "open
                """);
        tool(
                "javac",
                "-d",
                folder.resolve("work/lib"),
                folder.resolve("src/App.java"),
                folder.resolve("src/Library.java"));
        Files.move(folder.resolve("work/lib/App.class"), folder.resolve("app/App.class"));
        tool(
                "jar",
                "cfm",
                folder.resolve("work/app.jar"),
                folder.resolve("manifest"),
                "-C",
                folder.resolve("app"),
                ".");

        Result result = shell("""
                mv work "$odd" && mkdir "tmp $odd"
                trap 'rm -r "$odd" && rmdir "tmp $odd"' EXIT
                (cd "$odd" && LC_ALL=C.UTF-8 "$JAVA_HOME/bin/java" @line @last) >expected
                TMPDIR="$PWD/tmp $odd" tutti run -n 1 --wdir "$odd" java @line @last
                """).succeeded();
        assertThat(result.out())
                .isEqualTo(Files.readString(folder.resolve("expected")))
                .contains("retransforms true", "true false true false true", "library new", "kl, open, @last]");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void aModuleMayRequireTutti() throws IOException {
        write("src/module-info.java", "module app { requires dev.tutti; }");
        write("src/app/Main.java", """
                package app;
                class Main {
                    void main() {
                        try (dev.tutti.Job job = dev.tutti.Tutti.join()) {
                            IO.println(job.world().allreduce(1, dev.tutti.Op.SUM) + " "
                                    + java.util.List.of(new Throwable().getStackTrace()));
                        }
                    }
                }
                """);
        tool(
                "javac",
                "-p",
                Checkout.distribution().resolve("lib"),
                "-d",
                folder.resolve("mods/app"),
                folder.resolve("src/module-info.java"),
                folder.resolve("src/app/Main.java"));
        Result result = shell("tutti run -n 2 java -p mods -m app/app.Main").succeeded();
        assertThat(result.lines())
                .containsExactly("2 [app/app.Main.main(Main.java:5)]", "2 [app/app.Main.main(Main.java:5)]");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void aScriptRunsFromAnInstallationInAnyFolderAndItsInitialiserIsTheBottomFrame() throws IOException {
        write("script", """
                #!/usr/bin/env -S java --source 25
                class Script {
                    static {
                        dev.tutti.Tutti.join().close();
                        Thread.ofPlatform().start(new java.util.concurrent.Semaphore(0)::acquireUninterruptibly);
                        Thread.currentThread().setUncaughtExceptionHandler(new Handler());
                        if (true) throw new IllegalStateException(java.util.List.of(new Throwable().getStackTrace()).toString());
                    }
                    void main() {}
                }
                class Handler implements Thread.UncaughtExceptionHandler {
                    public void uncaughtException(Thread thread, Throwable thrown) { IO.println("handled"); }
                }
                """);
        Result result = shell("""
                cp -a "$(dirname "$(command -v tutti)")/.." "$odd" && mv script "$odd"
                trap 'rm -r "$odd"' EXIT
                (cd "$odd" && TMPDIR=$PWD bin/tutti run -n 1 java --source 25 script)
                """).exitedWith(1);
        assertThat(result.lines()).containsExactly("handled");
        assertThat(result.err())
                .endsWith("tutti: rank 0 failed: java.lang.IllegalStateException: [Script.<clinit>(script:7)]\n");
    }

    private Result shell(String script) {
        return Command.shell("odd=" + ODD_NAME + "\n" + script)
                .cached()
                .env("LC_ALL", "C")
                .in(folder)
                .run();
    }

    private static void tool(String name, Object... arguments) {
        String[] words = Stream.of(arguments).map(String::valueOf).toArray(String[]::new);
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, words))
                .isZero();
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text);
    }
}
