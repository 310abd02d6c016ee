package dev.tutti.mca;

import static dev.tutti.mca.Fixtures.resolve;
import static dev.tutti.mca.Fixtures.standard;
import static dev.tutti.mca.Fixtures.valuesSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.mca.config.Configuration;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The files in {@code stored/} stand for those that users have: they must keep their meaning, so never edit one. */
class StoredFilesTest {
    private static final Path SAMPLES = Path.of("src/test/resources/stored");

    @Test
    void aHoconFileKeepsItsMeaningAndItsDoubtfulLinesAreNamed() {
        Configuration configuration = resolve(standard().configFile(SAMPLES.resolve("job.conf")));
        assertThat(valuesSet(configuration))
                .containsExactly(
                        "coll=tuned,basic",
                        "job_timeout=5000s",
                        "coll_tuned_priority=40",
                        "coll_tuned_allreduce_algorithm=ring",
                        "coll_tuned_allreduce_algorithm_segmentsize=8KiB");
        assertThat(configuration.warnings())
                .satisfiesExactly(
                        include -> assertThat(include).contains("include \"local.conf\"", "job.conf", "missing"),
                        unit -> assertThat(unit).contains("site.conf:1", "reads 5000 s", "HOCON 5s", "5000ms"));
    }

    @Test
    void aParameterFileKeepsItsMeaning() {
        assertThat(valuesSet(resolve(standard().mcaFile(SAMPLES.resolve("mca-params.conf")))))
                .containsExactly(
                        "coll=^shm", "job_timeout=2min", "coll_tuned_priority=40", "coll_tuned_rules=/site/*/rules */");
    }
}
