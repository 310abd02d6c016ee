package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.tools.Needs;
import dev.tutti.tools.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ComparisonIT {
    private Path folder = Path.of("");

    @BeforeEach
    void copyThePagesWithoutTheirFigures(@TempDir Path temporary) throws IOException {
        folder = temporary;
        for (String name : List.of("performance.md", "measurements.md")) {
            String page = Files.readString(Checkout.ROOT.resolve("docs").resolve(name));
            Files.writeString(folder.resolve(name), page.replaceAll("(?s)(<!-- begin \\w+ -->).*?(<!-- end)", "$1$2"));
        }
    }

    @Test
    @Timeout(300)
    @Needs({Tool.GCC, Tool.OPEN_MPI, Tool.MPJ_EXPRESS})
    void everySectionRunsWithValidResultsAndFillsItsPartOfThePage() throws IOException {
        String page = compare("--save --peers system --variants heap --ranks 2 --rounds 1 --millis 1"
                + " --collectives alltoall --sizes 1KiB --runs 1 --steps 20");
        assertThat(page)
                .doesNotContain("--><!-- end", "NaN")
                .contains("| µs | Tutti | system Open MPI | ratio |", "| µs | Tutti | MPJ Express | ratio |")
                .contains("| heat 20 |", "| training 20, through package mpi |", "| solver 20, under plain java |")
                .contains("| µs | Tutti after 1 s | fully warm | ratio |", "| in the library, with a core free |")
                .containsPattern("\\| persistent alltoall 1 KiB( \\| [\\d.]+){4} \\|")
                .containsPattern("\\| shared memory \\| [\\d.]*[1-9]");
        assertThat(Files.readAllLines(folder.resolve("tcp.csv")))
                .map(row -> row.substring(0, row.lastIndexOf(',')))
                .containsExactly(
                        "library,subject,bytes,round,unit",
                        "Tutti,alltoall,1024,0,us",
                        "system Open MPI,alltoall,1024,0,us");
    }

    @Test
    void aRatioPairsTheTurnsOfTheFastestPeerAndALossIsShown() throws Exception {
        Files.writeString(folder.resolve("tcp.txt"), "A machine.\n");
        Files.writeString(folder.resolve("tcp.csv"), """
                library,subject,bytes,round,unit,value
                Tutti,bcast,8,0,us,2
                Tutti,bcast,8,1,us,20
                Tutti,bcast,8,2,us,18
                A,bcast,8,0,us,1
                A,bcast,8,1,us,10
                A,bcast,8,2,us,3
                B,bcast,8,0,us,40
                B,bcast,8,1,us,40
                B,bcast,8,2,us,40
                Tutti,bcast,1024,0,us,1
                A,bcast,1024,0,us,100
                B,bcast,1024,0,us,8
                """);
        assertThat(compare("--redraw"))
                .contains(
                        "| bcast 8 B | 18 | 3 | 40 | **2.00** |",
                        "| TCP on loopback | 0.50 | 2.00 (bcast 8 B) |",
                        "| TCP, geometric mean | 0.50 (1 of 2 cells above 1) | 1 | met |",
                        "| TCP, worst cell | 2.00 (bcast 8 B) | 1.5 | **missed** |");
        var chart = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(folder.resolve("performance.svg").toFile());
        assertThat(chart.getElementsByTagName("circle").getLength()).isEqualTo(2);
    }

    @Test
    @Timeout(300)
    @Needs({Tool.GCC, Tool.OPEN_MPI})
    void everyOtherFormPassesItsCheckInBothBenchmarks() throws IOException {
        assertThat(compare("forms --save --peers system --ranks 3 --rounds 1 --millis 1 --sizes 128"))
                .contains("| persistent_allreduce 128 B |", "| neighbor_alltoall 128 B |", "| dup |", "| `dup` |");
    }

    @Test
    void eachWayOfAWholeProgramIsHeldToItsOwnTargetsAndHasABar() throws IOException {
        Files.writeString(folder.resolve("programs.txt"), "A machine.\n");
        Files.writeString(folder.resolve("programs.csv"), """
                library,subject,bytes,round,unit,value
                Tutti,calls 9,0,0,us,2000000
                A,calls 9,0,0,us,1000000
                Tutti,solver 9,0,0,us,4000000
                Tutti under java,solver 9,0,0,us,5000000
                A,solver 9,0,0,us,4000000
                B,solver 9,0,0,us,2000000
                Tutti,buckets 9,0,0,us,1000000
                Tutti through mpi,buckets 9,0,0,us,3000000
                A,buckets 9,0,0,us,2000000
                B,buckets 9,0,0,us,8000000
                B,calls 9,0,0,us,1000000
                """);
        assertThat(compare("--redraw"))
                .contains(
                        "| solver 9, under plain java | 5 | 4 | 2 | **2.50** |",
                        "| Cold solver 9, buckets 9, geometric mean | 1.00 | 1.25 | met |",
                        "| Cold, the worst of those | 2.00 (solver 9) | 1.5 | **missed** |",
                        "| Cold calls 9 | 2.00 | 3 | met |",
                        "| Cold buckets 9, through package mpi, geometric mean | 1.50 | 1.25 | **missed** |",
                        "| Cold solver 9, under plain java | 2.50 | 2 | **missed** |");
        assertThat(folder.resolve("performance.svg")).content().contains(">solver 9, under plain java<", ">2.50<");
    }

    private String compare(String options) throws IOException {
        Command.shell("benchmarks/compare --results \"$OUT\" --page \"$OUT/performance.md\""
                        + " --page \"$OUT/measurements.md\" " + options)
                .env("OUT", folder)
                .timeout(Duration.ofSeconds(280))
                .run()
                .succeeded();
        return Files.readString(folder.resolve("performance.md")) + Files.readString(folder.resolve("measurements.md"));
    }
}
