package dev.tutti.system.embedding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Job;
import dev.tutti.Tutti;
import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordingStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What only a new JVM shows of ids, counters and recordings. */
@Execution(ExecutionMode.CONCURRENT)
class MetricsIT {
    @TempDir
    Path folder;

    /** Makes calls until a recording that began after the job has seen one. */
    static final class LateRecording {
        private LateRecording() {}

        public static void main(String[] args) throws InterruptedException {
            CountDownLatch seen = new CountDownLatch(1);
            try (Job job = Tutti.join();
                    RecordingStream events = new RecordingStream()) {
                job.world().barrier();
                events.onEvent("dev.tutti.Collective", event -> {
                    System.out.println(event.getString("operation") + " by " + event.getString("component"));
                    seen.countDown();
                });
                events.startAsync();
                while (!seen.await(20, TimeUnit.MILLISECONDS)) {
                    job.world().barrier();
                }
            }
        }
    }

    /** Prints its id, and then its count of barriers after so many milliseconds. */
    static final class Sleeper {
        private Sleeper() {}

        public static void main(String[] args) throws InterruptedException {
            try (Job job = Tutti.join()) {
                System.out.println("id=" + job.id() + ";");
                job.world().barrier();
                Thread.sleep(Long.parseLong(args[0]));
                System.out.println(
                        "calls=" + job.metrics().operations().get("barrier").calls());
            }
        }
    }

    @Test
    void aRecordingThatStartsLaterIsNoticed() {
        assertThat(java("-cp", Programs.classPath(), LateRecording.class.getName()))
                .startsWith("barrier by self");
    }

    @Test
    void joiningAndCallsLoadNeitherJmxNorFlightRecorder() {
        // The job's background thread would load a few after about a second.
        String out = java("-verbose:class", "-cp", Programs.classPath(), Sleeper.class.getName(), 0);
        assertThat(out.split("StallWatch", 2)[0])
                .contains("CallCounters")
                .doesNotContain("jdk.jfr", "javax.management");
    }

    @Test
    void aJobOutlastsItsFirstSecondWithOnlyTheBaseModule() {
        assertThat(java("--limit-modules", "java.base", "-cp", Programs.classPath(), Sleeper.class.getName(), 1_500))
                .contains("calls=1");
    }

    @Test
    void statusTakesTheJobsId() {
        try (Running job = Command.tutti("run", "-n", 1, Sleeper.class.getName(), 100_000)
                .env("CLASSPATH", Programs.CLASSES)
                .start()) {
            String id = job.awaitOutput(text -> text.contains(";")).replaceAll("(?s).*id=(\\w+);.*", "$1");
            assertThat(Command.tutti("status", id).run().succeeded().out()).contains("rank 0");
        }
    }

    @Test
    void theManualsMicrometerProgramPrintsWhatTheManualShows() throws IOException {
        String page = Files.readString(Checkout.ROOT.resolve("docs/embedding.md"));
        String[] blocks =
                page.substring(page.indexOf("<!-- run by: MetricsIT -->")).split("```\\w*\n", -1);
        Path program = Files.writeString(folder.resolve("Meters.java"), blocks[1]);
        assertThat(java("-cp", System.getProperty("java.class.path"), program)).isEqualTo(blocks[3]);
    }

    private static String java(Object... arguments) {
        var result = Programs.java(Stream.concat(Stream.of("-XX:TieredStopAtLevel=1"), Stream.of(arguments))
                        .toArray())
                .run()
                .succeeded();
        assertThat(result.err()).isEmpty();
        return result.out();
    }
}
