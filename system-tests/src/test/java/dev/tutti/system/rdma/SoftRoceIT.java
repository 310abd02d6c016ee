package dev.tutti.system.rdma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs the classes named {@code *OnDevice} on Soft-RoCE, in one boot and one JVM. */
class SoftRoceIT {
    private static final Path SCRIPT = Checkout.ROOT.resolve("transport-verbs/with-soft-roce");

    @Test
    @Timeout(value = 16, unit = TimeUnit.MINUTES)
    void everyTestThatNeedsADevicePassesOnSoftRoce() {
        Result check = Command.of(SCRIPT, "--check").run();
        if (check.status() != 0 && !Boolean.getBoolean("requireVerbs")) {
            System.err.print("The RDMA tests are skipped. " + check.err());
            abort(check.err());
        }
        Result guest = Command.of(
                        SCRIPT,
                        Path.of(System.getProperty("java.home"), "bin/java"),
                        "@" + Verbs.JVM_OPTIONS,
                        "-cp",
                        System.getProperty("java.class.path"),
                        DeviceTests.class.getName())
                .in(Path.of("").toAbsolutePath())
                .timeout(Duration.ofSeconds(930))
                .run()
                .succeeded();

        System.out.print(guest.out());
        assertThat(guest.lines()).anyMatch(line -> line.startsWith(DeviceTests.PASSED));
    }
}
