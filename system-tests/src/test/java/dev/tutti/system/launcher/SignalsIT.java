package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import dev.tutti.system.Running;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class SignalsIT {
    /** Rank 1 runs under an agent, as on another host. */
    private static final String WITH_AGENT = "--host localhost,me@localhost --ssh 'sh -c \"eval \\\"\\$2\\\"\" ssh'";

    @TempDir
    Path folder;

    @Test
    void signalsToTheWholeProcessGroupSpareTheConnectionsAndLetTheHooksSave() {
        try (Running job = start("--grace 80 --output-dir logs " + WITH_AGENT, "")) {
            long group = -job.handle().pid();
            signal("USR1", group);
            job.awaitOutput(out -> out.contains("SIGUSR1"));
            signal("USR2", group);
            job.awaitOutput(out -> out.contains("SIGUSR2"));
            signal("TERM", group);
            Result result = job.await().exitedWith(143);
            assertThat(result.lines())
                    .containsExactlyInAnyOrder("ready", "ready", "SIGUSR1", "SIGUSR2", "saved 0", "saved 1");
            assertThat(result.err()).contains("thrown in the grace").endsWith("the job was stopped\n");
        }
        assertThat(folder.resolve("checkpoint")).hasContent("part0part1");
        assertThat(folder.resolve("logs/rank-0.log")).hasContent("ready\nsaved 0\n");
        assertThat(folder.resolve("logs/rank-1.log")).content().contains("thrown in the grace", "saved 1");
    }

    @Test
    void aRankWithoutAHandlerOutlivesSigusr2AndASecondSignalEndsTheGrace() {
        try (Running job = start("--grace 1000", "forever")) {
            signal("USR2", job.handle().pid());
            job.awaitOutput(out -> out.contains("SIGUSR2"));
            signal("INT", job.handle().pid());
            job.awaitError("shutdown hooks");
            job.awaitOutput(out -> out.contains("saved 0"));
            signal("INT", job.handle().pid());
            assertThat(job.await().exitedWith(130).out()).doesNotContain("saved 1");
        }
    }

    private Running start(String options, String argument) {
        // Tests that run in the background inherit an ignored SIGINT.
        Running job = Command.shell("exec setsid env --default-signal=INT tutti run -n 2 " + options
                        + " -cp \"$CLASSES\" " + Checkpointing.class.getName() + " " + argument)
                .env("CLASSES", Checkout.ROOT.resolve("system-tests/target/test-classes"))
                .in(folder)
                .cached()
                .start();
        job.awaitOutput(out -> out.lines().count() == 2);
        return job;
    }

    private static void signal(String name, long target) {
        Command.shell("kill -" + name + " -- " + target).run().succeeded();
    }
}
