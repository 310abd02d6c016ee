package dev.tutti.system.failure;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FullHeapIT {
    /** Rank 0 also runs the coordinator. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aFullHeapThatTheProgramSurvivesKillsNoThreadAndBlamesNoPeer(int hoarder) {
        try (Ranks job =
                Ranks.local(2, _ -> Ranks.java(Waits.class, "heap", hoarder).env("JAVA_TOOL_OPTIONS", "-Xmx32m"))) {
            for (int rank = 0; rank < 2; rank++) {
                assertThat(job.result(rank).succeeded().lines()).containsExactly("threads lost: 0");
            }
        }
    }
}
