package dev.tutti.coll.trace;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigList;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import dev.tutti.Collective.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sample stands for the traces that users' scripts read: never edit it. */
class TimelineTest {
    @Test
    void everyKindOfEventIsAsInAStoredTraceOfVersion1(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("run.json");
        Site site = new Site(Kind.BCAST.ordinal(), "a \"µ\" \\ name", 2, "tuned", "binomial");
        try (TraceFile file = new TraceFile(path.toString(), Timeline.head(2, "run.json"))) {
            Timeline timeline = new Timeline(file, List.of("node1", "node2"));
            timeline.add(0, new Batch.Entry(Batch.Type.WHOLE, site, 0, 1, 1, 8, -5, 1_002));
            timeline.add(0, new Batch.Entry(Batch.Type.FAILED, site, 0, 2, 1, 1L << 32, 2_000, 2_050));
            timeline.add(1, new Batch.Entry(Batch.Type.BEGIN, site, 1, 1, 1, 8, 3_000, 0));
            timeline.markWaiting(86_400_000_000_000L);
            timeline.add(1, new Batch.Entry(Batch.Type.END, site, 1, 1, 1, 8, 3_000, 86_400_000_000_001L));
            Site counted = new Site(Kind.BARRIER.ordinal(), "", 0, "", "");
            timeline.add(1, new Batch.Entry(Batch.Type.COUNTED, counted, 0, 500, 900, 0, 4_000, 5_000));
            file.flush();
        }

        assertThat(events(path)).isEqualTo(events(Path.of("src/test/resources/trace-version-1.json")));
    }

    private static ConfigList events(Path file) throws IOException {
        String array = Files.readString(file).replaceFirst("\"started\":\"[^\"]+\"", "\"started\":\"\"");
        return ConfigFactory.parseString(
                        "{\"all\":" + array + "}", ConfigParseOptions.defaults().setSyntax(ConfigSyntax.JSON))
                .getList("all");
    }
}
