package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Command;
import dev.tutti.system.Result;

class VirtualThreadsIT {
    @BothTransports
    void virtualThreadsThatPollOrOwnTheirMemoryLetEachOtherRun(String transport) {
        Result result = Command.tutti(
                        "run",
                        "-n",
                        2,
                        "--mca",
                        "transport",
                        transport,
                        "-J-Djdk.virtualThreadScheduler.parallelism=1",
                        "-cp",
                        "system-tests/target/test-classes",
                        OneCarrier.class.getName())
                .run()
                .succeeded();

        assertThat(result.lines()).containsExactlyInAnyOrder("rank 0 has 180", "rank 1 has 360");
    }
}
