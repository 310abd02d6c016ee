package dev.tutti.tools.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.launcher.command.TuttiCommand;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.stream.Stream;

/** What a command that starts no ranks leaves, when it runs in this JVM. */
record Outcome(int status, String out, String err) {
    /** Runs the words of a line, and then some that may hold spaces. */
    static Outcome of(String line, Object... more) {
        PrintStream realOut = System.out;
        PrintStream realErr = System.err;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        System.setOut(new PrintStream(out, true, UTF_8));
        System.setErr(new PrintStream(err, true, UTF_8));
        try {
            int status = TuttiCommand.execute(
                    Stream.concat(Stream.of(line.split(" +")), Stream.of(more).map(String::valueOf))
                            .toArray(String[]::new));
            return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
        } finally {
            System.setOut(realOut);
            System.setErr(realErr);
        }
    }

    /** Returns the output of a command that must succeed. */
    String output() {
        assertThat(status).as(err).isZero();
        return out;
    }

    /** Returns the message of a command that must be refused. */
    String refusal() {
        assertThat(status).as(out + err).isEqualTo(2);
        assertThat(out).isEmpty();
        return err;
    }
}
