package dev.tutti.launcher.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

class LaunchLineTest {
    private static final CommandSpec RUN = new CommandLine(new RunCommand()).getCommandSpec();

    private static LaunchLine read(String line) {
        return new LaunchLine(RUN, List.of(line.split(" +", -1)));
    }

    /** Returns the parts, with a slash between them. */
    private static String parts(String line) {
        return read(line).parts().stream().map(part -> String.join(" ", part)).collect(Collectors.joining(" / "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -n 1 A x : -n 2 -J-Da=b B -n                | --np 1 A x / --np 2 -J-Da=b B -n
            -N 1 A.java : B.java : java C               | --map-by ppr:1:node A.java / B.java / java C
            -n 1 A : -tag-output --mca a b -wd d -c 2 B | --np 1 --tag-output --mca a b A / --wdir d --np 2 B
            --mca a b -n 1 A : -gmca a b -n 1 B         | --mca a b --np 1 A / --np 1 B
            -env A $2 X : -genv B=2 -env C=3 Y          | --program-env A=$2 --job-env B=2 X / --program-env C=3 Y
            --npersocket=2 -use-hwthread-cpus A -N 1    | --map-by ppr:2:socket --map-by :HWTCPUS A -N 1
            -hosts a,b -ppn 2 A                         | --host a,b --map-by :WRAP --map-by ppr:2:node:WRAP A
            --with-ft ulfm --enable-recovery A          | --keep-going A
            -x : A                                      | -x : A
            Cut : 3 -d : -f 2 x : --verbose :           | Cut : 3 -d : -f 2 x : --verbose :
            -- Cut : -n 3                               | -- Cut : -n 3
            --as-mpirun -- A : B                        | --as-mpirun -- A / B
            """)
    void aLineIsRewrittenInTheWordsOfRun(String line, String expected) {
        assertThat(parts(line)).isEqualTo(expected);
    }

    @Test
    void optionsWithoutEffectAreLeftOutAndListed() {
        LaunchLine line = read("--allow-run-as-root --prefix /opt/mpi -v A -v");
        assertThat(line.parts()).containsExactly(List.of("A", "-v"));
        assertThat(line.ignored()).containsExactly("--prefix /opt/mpi", "-v");
    }

    @Test
    void anAppfileHasAProgramOnEachLine(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("apps"), "# two\n-np 1 A x\n\n-np 2\tB # last\n");
        assertThat(parts("--app " + file + " -q")).isEqualTo("--quiet --np 1 A x / --np 2 B");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --rankfile f A                      | nothing like --rankfile
            --stdin 1 A                         | Only rank 0
            -npernode                           | -npernode lacks a value
            --pernode=2 A                       | takes no value
            -n 1 A : -n 2                       | a program is missing
            -n 1 : -n 2 B                       | a program is missing
            --mca a 1 -n 1 A : --mca a 2 -n 1 B | given as both 1 and 2
            --app absent                        | no readable text file
            """)
    void aLineThatCannotBeFollowedIsRefused(String line, String message) {
        assertThatThrownBy(() -> read(line))
                .isInstanceOf(ParameterException.class)
                .hasMessageContaining(message);
    }
}
