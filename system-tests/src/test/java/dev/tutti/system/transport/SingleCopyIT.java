package dev.tutti.system.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Command;
import dev.tutti.system.Result;
import org.junit.jupiter.api.Test;

class SingleCopyIT {
    @Test
    void longNativeMessagesAreReadStraightFromTheSender() {
        Result result = send("allowed", 1);

        assertThat(result.lines()).containsExactly("100 right");
        assertThat(result.err()).matches(".*Rank 1, shm: read \\d+ bytes by single copy\n");
        // The runtime also reads a few bytes of its own with each message.
        long bytes = Long.parseLong(result.err().replaceAll("(?s).* read (\\d+) .*", "$1"));
        assertThat(bytes >> 20).isEqualTo(400);
    }

    @Test
    void whereTheKernelForbidsThatTheyArriveThroughTheRingsWithOneVerboseLine() {
        Result result = send("forbidden", 1);

        assertThat(result.lines()).containsExactly("100 right");
        assertThat(result.err().lines()).singleElement().asString().contains("single copy is refused", "errno 1)");
    }

    @Test
    void theRefusalIsSilentByDefault() {
        Result result = send("forbidden", 0);

        assertThat(result.lines()).containsExactly("100 right");
        assertThat(result.err()).isEmpty();
    }

    private static Result send(String read, int verbose) {
        String program = LongNativeMessages.class.getName();
        String classes = "system-tests/target/test-classes";
        return Command.tutti("run", "-n", 2, "--mca", "transport_shm_verbose", verbose, "-cp", classes, program, read)
                .run()
                .succeeded();
    }
}
