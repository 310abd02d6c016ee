package dev.tutti.launcher.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.launcher.command.JavaCommandLine.Form;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JavaCommandLineTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            App.java -cp                               | SOURCE | App.java |
            java -cp a=b Main -cp                      | CLASS  | Main     | a=b
            java -Djava.class.path=lib Main -cp        | CLASS  | Main     | lib
            /usr/bin/java --class-path=lib Main -cp    | CLASS  | Main     | lib
            java -cp lib -jar -ea app.war -cp          | JAR    | app.war  |
            java -p mods -m app/a.Main -cp             | MODULE | app/a.Main |
            java --module-path=mods --module=app -cp   | MODULE | app      |
            java --source 25 script -cp                | SOURCE | script   |
            """)
    void theOptionsEndAtTheProgram(String line, Form form, String program, String classPath) {
        JavaCommandLine parsed = parse(line);
        assertThat(parsed.form()).isEqualTo(form);
        assertThat(parsed.program()).isEqualTo(program);
        assertThat(parsed.classPath()).isEqualTo(classPath);
        assertThat(parsed.arguments()).containsExactly("-cp");
    }

    @Test
    void argumentFilesAreReadUpToTheProgram() throws IOException {
        Files.writeString(folder.resolve("options"), "-ea --add-opens\n");
        Files.writeString(folder.resolve("main"), "-cp 'my classes' Main @first");
        JavaCommandLine parsed = parse("java @options java.base/java.io=ALL-UNNAMED @main @options");
        assertThat(parsed.jvmOptions()).containsExactly("-ea", "--add-opens=java.base/java.io=ALL-UNNAMED");
        assertThat(parsed.classPath()).isEqualTo("my classes");
        assertThat(parsed.arguments()).containsExactly("@first", "@options");

        assertThat(parse("java -cp @@lib Main").classPath()).isEqualTo("@lib");
        assertThat(parse("java --disable-@files -cp @lib Main").classPath()).isEqualTo("@lib");
        assertThatThrownBy(() -> parse("java @absent Main")).hasMessageContaining("no readable file");
    }

    private JavaCommandLine parse(String line) {
        return JavaCommandLine.of(List.of(line.split(" ", -1)), folder);
    }
}
