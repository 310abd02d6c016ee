package dev.tutti.system;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** What a command left: its exit status, standard output and standard error. */
public record Result(String command, int status, String out, String err) {
    /** Asserts that the status is 0. */
    public Result succeeded() {
        return exitedWith(0);
    }

    /** Asserts the status, and shows the output if it is another. */
    public Result exitedWith(int expected) {
        assertThat(status)
                .as("status of %s%nstdout:%n%s%nstderr:%n%s", command, out, err)
                .isEqualTo(expected);
        return this;
    }

    /** Returns the lines of standard output. */
    public List<String> lines() {
        return out.lines().toList();
    }
}
