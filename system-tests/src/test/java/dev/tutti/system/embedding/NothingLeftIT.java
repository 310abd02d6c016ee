package dev.tutti.system.embedding;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The limits on objects lie below one for each round, and leave room for what the JVM itself adds as it warms up. */
@Timeout(value = 6, unit = MINUTES)
@Tag("slow")
class NothingLeftIT {
    private static Path plugin;

    @BeforeAll
    static void buildPlugin(@TempDir Path scratch) throws IOException {
        plugin = PluginJar.example(scratch, "StarBcast");
    }

    @Test
    void aThousandJobsInARowLeaveNothingAndPrintNothing() {
        Map<String, Long> growth = growth(Churn.class, "jobs", 1_000);

        assertThat(growth)
                .containsAllEntriesOf(Map.of("threads", 0L, "descriptors", 0L, "mappings", 0L, "loaders", 0L));
        assertThat(growth.get("nativeKib")).as("%s", growth).isLessThan(512);
        // A stretch is 200 jobs.
        assertThat(growth.get("objectsInMedianStretch")).as("%s", growth).isLessThan(160);
        assertThat(growth.get("objects")).as("%s", growth).isLessThan(800);
        assertThat(growth.get("heapBytes")).as("%s", growth).isLessThan(100_000);
    }

    @Test
    void aHundredThousandRoundsOfDupAndCloseStayFlat() {
        Map<String, Long> growth = growth(Churn.class, "dups", 100_000);

        // The job is open during both counts, so a thread of its status report may be loading a class just then.
        // A leak would show in each of the 2,000 rounds that map memory.
        assertThat(growth.get("threads")).as("%s", growth).isLessThan(10);
        assertThat(growth.get("descriptors")).as("%s", growth).isLessThan(10);
        assertThat(growth).containsEntry("mappings", 0L);
        assertThat(growth.get("nativeKib")).as("%s", growth).isLessThan(512);
        assertThat(growth.get("objects")).as("%s", growth).isLessThan(5_000);
        assertThat(growth.get("heapBytes")).as("%s", growth).isLessThan(200_000);
    }

    @Test
    void lostAndReplacedRanksLeaveNothing() {
        Map<String, Long> growth = growth(Replacements.class, "threads", 300);

        // The job is open during both counts.
        assertThat(growth.get("threads")).as("%s", growth).isLessThan(10);
        assertThat(growth.get("descriptors")).as("%s", growth).isLessThan(10);
        assertThat(growth.get("mappings")).as("%s", growth).isLessThan(10);
        assertThat(growth.get("nativeKib")).as("%s", growth).isLessThan(512);
        // Two objects remain for each rank that has gone, to keep the order of departures.
        assertThat(growth.get("objects")).as("%s", growth).isLessThan(1_800);
        assertThat(growth.get("heapBytes")).as("%s", growth).isLessThan(400_000);
    }

    @Test
    void theCensusSeesAJobThatIsOpen() {
        assertThat(growth(Churn.class, "open", 1))
                .hasSize(7)
                .allSatisfy((what, growth) -> assertThat(growth).as(what).isPositive());
    }

    private static Map<String, Long> growth(Class<?> program, String what, int rounds) {
        Result result = Programs.java(
                        "-XX:+UseSerialGC",
                        "-XX:MarkSweepAlwaysCompactCount=1",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:NativeMemoryTracking=summary",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        Programs.classPath() + ":" + Checkout.distribution().resolve("lib/launcher/*"),
                        program.getName(),
                        what,
                        rounds,
                        plugin)
                .timeout(Duration.ofMinutes(5))
                .run()
                .succeeded();
        assertThat(result.err()).isEmpty();
        return result.lines().stream()
                .map(line -> line.split("="))
                .collect(toMap(pair -> pair[0], pair -> Long.parseLong(pair[1])));
    }
}
