package dev.tutti.system.launcher;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Command;
import dev.tutti.system.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuneIT {
    @Test
    void itWritesAFileThatAJobLoads(@TempDir Path folder) {
        Result tuned = Command.shell("tutti tune -n 3 --out rules.json --sizes 1KiB,8 --time 0ms alltoall barrier")
                .cached()
                .in(folder)
                .run()
                .succeeded();
        assertThat(tuned.out())
                .containsPattern("alltoall +8 .*\nalltoall +1024 .*\nbarrier +0 ")
                .doesNotContain("two_proc");
        assertThat(tuned.err()).contains("] 0/3").endsWith("#] 3/3\n");
        assertThat(Command.shell("tutti tune -n 3 --check rules.json --time 0ms barrier")
                        .cached()
                        .in(folder)
                        .run()
                        .succeeded()
                        .out())
                .contains("times the best forced algorithm: barrier");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --out no/such/folder.json | cannot write a file there
            --out r.json pingpong | no such collective
            --out r.json --mca coll_tuned_bcast_algorithm chain | coll_tuned_bcast_algorithm is set
            --out r.json --mca coll ^tuned | leaves out tuned
            """)
    void whatCouldNotGiveRightRulesIsRefusedBeforeMeasuring(String options, String cause, @TempDir Path folder) {
        assertThat(Command.shell("tutti tune -n 2 " + options)
                        .cached()
                        .in(folder)
                        .run()
                        .exitedWith(2)
                        .err())
                .contains(cause);
        assertThat(folder).isEmptyDirectory();
    }
}
