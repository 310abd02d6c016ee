package dev.tutti.system.failure;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ranks are processes, since the threads of a test's JVM could end any wait. They mostly wait, so side by side. */
@Execution(ExecutionMode.CONCURRENT)
class DeadlockIT {
    private static final String STANDSTILL = "All ranks wait, and nothing moves";

    @Test
    void aCycleThrowsBesideADaemonThatCannotCall() {
        try (Ranks job = Ranks.local(2, _ -> Ranks.java(Waits.class, "cycle").env("TUTTI_MCA_transport", "tcp"))) {
            assertThat(job.result(0).succeeded().out()
                            + job.result(1).succeeded().out())
                    .contains("Deadlock", "0 -> 1 -> 0", "Waits.receiveInACycle(Waits.java:");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"after-virtual", "fence", "agree"})
    void soDoesOneAfterVirtualThreadsHaveEndedOrThroughAWindowOrAnAgreement(String kind) {
        try (Ranks job = Ranks.local(2, _ -> Ranks.java(Waits.class, kind))) {
            assertThat(job.result(0).succeeded().out()
                            + job.result(1).succeeded().out())
                    .contains("Deadlock", "0 -> 1 -> 0");
        }
    }

    @Test
    void aReceiveFromAnyRankThrowsOnceTheOthersWaitOrHaveLeftOrDied() {
        try (Ranks job = Ranks.local(4, _ -> Ranks.java(Waits.class, "any"))) {
            assertThat(job.result(0).succeeded().out()
                            + job.result(2).succeeded().out())
                    .contains("Deadlock", "from any rank", "rank 1: has left the job", "no luck");
        }
    }

    @Test
    void ranksThatSendFirstPastTheBacklogLimitAreToldOfIt() {
        try (Ranks job =
                Ranks.local(2, _ -> Ranks.java(Waits.class, "backlog").env("TUTTI_MCA_job_backlog_limit", "1MiB"))) {
            assertThat(job.result(0).out() + job.result(1).out())
                    .contains(
                            "Deadlock",
                            "can hold no more messages from rank",
                            "job_backlog_limit allows it 1024 KiB",
                            "-Xmx");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"threads", "grown-threads"})
    void threadRanksThrowWhereTheJvmHasNoOtherThread(String kind) {
        assertThat(Ranks.java(Waits.class, kind).run().succeeded().out()).contains("Deadlock", "0 -> 1 -> 0");
    }

    @ParameterizedTest
    @CsvSource({"daemon, shm", "virtual, shm", "pool, tcp"})
    void aWaitThatAnotherThreadEndsIsLoggedOnceAndNeverFailed(String thread, String transport) {
        try (Ranks job = Ranks.local(2, _ -> Ranks.java(Waits.class, thread).env("TUTTI_MCA_transport", transport))) {
            job.awaitLogged(STANDSTILL, 0);
            job.finish(0);
            assertThat(job.result(1).succeeded().lines()).containsExactly("ok");
            assertThat(job.result(0).succeeded().err()).containsOnlyOnce(STANDSTILL);
        }
    }
}
