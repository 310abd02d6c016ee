package org.example.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Command;
import dev.tutti.system.Running;
import dev.tutti.testing.Ports;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TraceIT {
    private static final String HANGS = """
            import dev.tutti.*;

            void main() throws Exception {
                Communicator world = Tutti.join().world();
                IO.println(world.rank() + "=" + ProcessHandle.current().pid() + ";");
                for (int call = 0; call < 50; call++) {
                    world.allreduce(Data.of(new double[8]), Op.SUM);
                }
                if (world.rank() == 1) {
                    world.barrier();
                }
                Thread.sleep(100_000);
            }
            """;

    @TempDir
    Path folder;

    @Test
    void afterTheWriterIsKilledTheFileHoldsTheCallsAndTheOneThatHung() throws Exception {
        Files.writeString(folder.resolve("Hangs.java"), HANGS);
        Path file = folder.resolve("run.json");
        try (Running job = Command.tutti("run", "-n", 2, "--mca", "coll_trace_file", "run.json", "Hangs.java")
                .in(folder)
                .start()) {
            String pid = "(?s).*\\b0=(\\d+);.*";
            String out = job.awaitOutput(text -> text.contains("0=") && text.contains("1=") && text.matches(pid));
            while (!hasHung(Trace.readSoFar(file))) {
                Thread.sleep(20);
            }
            ProcessHandle.of(Long.parseLong(out.replaceAll(pid, "$1")))
                    .orElseThrow()
                    .destroyForcibly();
            assertThat(job.await().status()).isNotZero();
        }
        assertThat(hasHung(Trace.readSoFar(file))).isTrue();
    }

    @Test
    void theTableSaysThatARankWhichDiedMayHaveMadeMoreCalls() throws IOException {
        Files.writeString(folder.resolve("Exits.java"), """
                void main() {
                    try (var job = dev.tutti.Tutti.builder().set("coll_trace_linger", "1min").join()) {
                        if (job.world().rank() == 1) {
                            job.world().recvInts(0, 0);
                            Runtime.getRuntime().halt(0);
                        }
                        job.world().send(new int[1], 1, 0);
                    }
                }
                """);
        assertThat(Command.tutti("run", "-n", 2, "--mca", "coll_trace_file", "run.json", "Exits.java")
                        .in(folder)
                        .run()
                        .succeeded()
                        .err())
                .contains("The trace may lack the last calls of rank 1, which");
    }

    @Test
    void aProgramThatNeverClosesItsJobStillGetsTheTable() throws IOException {
        Files.writeString(folder.resolve("Open.java"), "void main() { dev.tutti.Tutti.join().world().barrier(); }");
        assertThat(Command.tutti("run", "-n", 2, "--mca", "coll_trace_file", "run.json", "Open.java")
                        .in(folder)
                        .run()
                        .succeeded()
                        .err())
                .containsOnlyOnce("run.json, summed over 2 ranks:");
    }

    @Test
    @Needs(Tool.TIME_NAMESPACES)
    void aRankWhoseClockIsADayAheadIsAligned() throws IOException {
        Files.writeString(folder.resolve("Apart.java"), """
                void main() {
                    try (var job = dev.tutti.Tutti.join()) {
                        long[] clocks = job.world().allgather(System.nanoTime());
                        IO.println(Math.round((clocks[1] - clocks[0]) / 3600e9) + " hours");
                    }
                }
                """);
        int port = Ports.freePort();
        assertThat(Command.shell("""
                                classpath=.:$(tutti classpath)
                                "$JAVA_HOME/bin/javac" -cp "$classpath" Apart.java
                                TUTTI_RANK=1 unshare --time --monotonic 86400 "$JAVA_HOME/bin/java" -cp "$classpath" Apart &
                                TUTTI_RANK=0 "$JAVA_HOME/bin/java" -cp "$classpath" Apart
                                wait $!
                                """)
                        .env("TUTTI_SIZE", 2)
                        .env("TUTTI_RENDEZVOUS", "127.0.0.1:" + port)
                        .env("TUTTI_SECRET", "secret")
                        .env("TUTTI_MCA_coll_trace_file", "run.json")
                        .env("TUTTI_MCA_coll_trace_linger", "1min")
                        .in(folder)
                        .run()
                        .succeeded()
                        .lines())
                .containsExactly("24 hours", "24 hours");
        Trace trace = Trace.read(folder.resolve("run.json"));
        // Neither leaves the allgather before the other has entered it; a second is far beyond the shortest round trip.
        for (int rank = 0; rank < 2; rank++) {
            assertThat(trace.of(rank, "XB").getFirst().getDouble("ts"))
                    .isLessThan(Trace.end(trace.calls(1 - rank).getFirst()) + 1e6);
        }
    }

    @Test
    void whileTheyAreOffNeitherTheirModulesNorTheFlightRecorderAreLoaded() throws IOException {
        Files.writeString(
                folder.resolve("One.java"),
                "void main() { try (var job = dev.tutti.Tutti.join()) { job.world().barrier(); } }");
        assertThat(Command.tutti("run", "-n", 1, "-J-verbose:class", "One.java")
                        .in(folder)
                        .run()
                        .succeeded()
                        .out())
                .contains("TraceComponent")
                .doesNotContain("jdk.jfr", "TraceModule", "CheckModule");
    }

    /** A viewer draws the call up to the last event, so there must be a later one. */
    private static boolean hasHung(Trace trace) {
        double end = trace.of(0, "i").stream()
                .mapToDouble(event -> event.getDouble("ts"))
                .max()
                .orElse(0);
        return trace.calls(0).size() == 50
                && trace.calls(1).size() == 50
                && trace.of(1, "B").stream()
                        .anyMatch(event -> event.getString("name").equals("barrier") && event.getDouble("ts") < end);
    }
}
