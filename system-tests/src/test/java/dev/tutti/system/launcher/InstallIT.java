package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InstallIT {
    @TempDir
    Path folder;

    @Test
    void theArchiveRunsKMeansElsewhereWithoutAWarning() {
        Result result = Command.shell("""
                        mkdir "my tools" && tar -xzf "$ARCHIVE" -C "my tools"
                        test "$(ls "my tools" | wc -l)" = 1 && test -s "my tools"/*/LICENSE
                        ln -s "my tools"/*/bin/tutti link
                        ./link run -n 4 "$ROOT/examples/KMeans.java" "$ROOT/examples/data/digits.csv"
                        """)
                .env("ARCHIVE", Checkout.ARCHIVE)
                .env("ROOT", Checkout.ROOT)
                .in(folder)
                .run();
        assertThat(result.succeeded().lines())
                .containsExactly("passes 14", "inertia 1167859.384", "sizes 179 120 89 178 163 370 181 199 164 154");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void completionKnowsTheParameters() {
        Result result = Command.shell("""
                        source completion/tutti.bash
                        COMP_WORDS=(tutti run --mca coll_demo_v) COMP_CWORD=3
                        _tutti tutti
                        echo "${COMPREPLY[@]}"
                        """).in(Checkout.distribution()).run();
        assertThat(result.succeeded().lines()).containsExactly("coll_demo_verbose");
    }

    @Test
    void aJdk25IsFoundBesideAnOlderDefault() throws IOException {
        Command command = withOnlyJava17(Command.tutti("--version")).env("TUTTI_CACHE", "off");
        Files.createSymbolicLink(folder.resolve("jvm/zulu"), Path.of(System.getProperty("java.home")));
        assertThat(command.run().succeeded().out()).startsWith("tutti ");
    }

    @Test
    void explainAcceptsACollectorFromTheEnvironment() {
        Command command = Command.tutti("explain", "-n", 2, "barrier").env("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC");
        assertThat(command.run().succeeded().out()).contains("Stack");
    }

    @Test
    void withoutAJdk25EachScriptSaysWhatToInstall() {
        for (Command command : List.of(Command.tutti("info"), Command.of("./tutti", "info"), Command.of("./build"))) {
            assertThat(withOnlyJava17(command).run().exitedWith(2).err()).contains("no JDK 25", "apt install");
        }
    }

    /** Maven is replaced by a script that copies the real archive, so that this costs no build. */
    @Test
    void aCheckoutBuildsOnceForTwoCallersAndAgainAfterAChange() throws IOException {
        Command.shell("""
                        mkdir -p checkout/launcher/src/main
                        cp "$ROOT"/{tutti,build,pom.xml} checkout
                        cp -r "$ROOT/launcher/src/main/distribution" checkout/launcher/src/main
                        ln -s checkout/tutti link
                        cat >checkout/mvnw <<END
                        #!/bin/sh
                        echo noise; echo built >>"$PWD/builds"; sleep 0.5
                        mkdir -p launcher/target && cp "$ARCHIVE" launcher/target
                        END
                        chmod +x checkout/mvnw
                        """)
                .env("ARCHIVE", Checkout.ARCHIVE)
                .env("ROOT", Checkout.ROOT)
                .in(folder)
                .run()
                .succeeded();
        Command version = Command.of(folder.resolve("link"), "--version").in(folder);
        try (Running first = version.start();
                Running second = version.start()) {
            assertThat(first.await().succeeded().out()).matches("tutti \\S+\n");
            assertThat(second.await().succeeded().out()).matches("tutti \\S+\n");
        }
        assertThat(version.run().succeeded().err()).isEmpty();
        assertThat(folder.resolve("builds")).hasContent("built");

        Files.writeString(folder.resolve("checkout/launcher/src/main/New.java"), "");
        assertThat(version.run().succeeded().err()).contains("building");
        assertThat(folder.resolve("builds")).hasContent("built\nbuilt");
    }

    @Test
    void everyLibraryIsInTheBomAndHasSourcesAndJavadoc() throws IOException {
        String bom = Files.readString(Checkout.ROOT.resolve("bom/pom.xml"));
        List<String> modules = Pattern.compile("<module>(.*)</module>")
                .matcher(Files.readString(Checkout.ROOT.resolve("pom.xml")))
                .results()
                .map(match -> match.group(1))
                .filter(module ->
                        !List.of("bom", "launcher", "tools", "system-tests").contains(module))
                .toList();
        assertThat(modules).contains("coll-api");
        for (String module : modules) {
            String artifact = module.equals("bundle") ? "tutti" : "tutti-" + module.replace("integrations/", "");
            assertThat(bom).contains("<artifactId>" + artifact + "</artifactId>");
            if (Files.exists(Checkout.ROOT.resolve(module + "/src/main/java/dev"))) {
                try (Stream<Path> files = Files.list(Checkout.ROOT.resolve(module + "/target"))) {
                    assertThat(files.map(Path::toString))
                            .anyMatch(name -> name.endsWith("-sources.jar"))
                            .anyMatch(name -> name.endsWith("-javadoc.jar"));
                }
            }
        }
    }

    /** The only java is a stand-in for 17, and the PATH holds nothing else but what the JDK search needs. */
    private Command withOnlyJava17(Command command) {
        Command.shell("""
                        mkdir -p path jvm/old/bin
                        echo 'JAVA_VERSION="17.0.15"' >jvm/old/release
                        printf '#!/bin/sh\\nexit 17\\n' | tee jvm/old/bin/java >jvm/old/bin/javac
                        chmod +x jvm/old/bin/*
                        ln -sf "$PWD/jvm/old/bin/java" $(command -v readlink cat) path
                        """).in(folder).run().succeeded();
        return command.env("PATH", folder.resolve("path"))
                .env("JAVA_HOME", folder.resolve("jvm/old"))
                .env("TUTTI_JDK_FOLDERS", folder.resolve("jvm"));
    }
}
