package dev.tutti.system.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import dev.tutti.system.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each example, run as processes, gives the result of a sequential program. */
class ExamplesIT {
    private static final Path DIGITS = Checkout.ROOT.resolve("examples/data/digits.csv");

    @TempDir
    Path folder;

    @Test
    void kMeansGivesScikitLearnsFigures() {
        assertThat(run(4, "KMeans", DIGITS).succeeded().lines())
                .containsExactly("passes 14", "inertia 1167859.384", "sizes 179 120 89 178 163 370 181 199 164 154");
    }

    @Test
    void kMeansTakesAnUntidyFileWithFewerRowsThanRanks() throws IOException {
        Path file = Files.writeString(folder.resolve("two.csv"), "\uFEFF# x, y\r\n0, 0\r\n\r\n\"3\",4e0\r\n,\r\n");
        assertThat(run(3, "KMeans", file, 1).succeeded().lines())
                .containsExactly("passes 2", "inertia 12.500", "sizes 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    1,2/#REF! | 1    | line 2: '#REF!' is not a number
                    1,2/3,4   | 3    | k is 3, but must be from 1 to the 2 rows
                    """)
    void kMeansNamesWhatIsWrongWithItsInputOnce(String rows, String k, String message) throws IOException {
        Path file = Files.writeString(folder.resolve("rows.csv"), rows.replace('/', '\n'));
        assertThat(run(2, "KMeans", file, k).exitedWith(2).err())
                .containsOnlyOnce(message)
                .doesNotContain("Exception");
    }

    @Test
    void heatFlowsAsInOnePlate() {
        double[] expected = Sequential.heat(96, 500);
        List<String> lines = run(5, "Heat").succeeded().lines();
        assertThat(figure(lines.get(0), "mean temperature ")).isCloseTo(expected[0], within(1e-6));
        assertThat(figure(lines.get(1), "last change ")).isCloseTo(expected[1], within(1e-6));
    }

    @Test
    void sampleSortGivesTheOrderOfOneSort() {
        assertThat(run(3, "SampleSort").succeeded().lines())
                .startsWith("keys 1000000", "checksum " + Sequential.sortChecksum(1_000_000));
    }

    @Test
    void trainingReachesTheSameWeightsOnAnyRanksAndAcrossACheckpoint() {
        Path saved = folder.resolve("weights");
        List<String> alone = train(1, "--exact", "--epochs", 4);
        train(3, "--exact", "--epochs", 2, "--checkpoint", saved);
        List<String> resumed = train(4, "--exact", "--epochs", 4, "--checkpoint", saved);
        assertThat(resumed.getFirst()).isEqualTo("going on after epoch 2");
        assertThat(resumed.subList(1, resumed.size())).isEqualTo(alone);
        // Guessing gets 36 of the 359 right.
        assertThat(figure(alone.getFirst().replace(" of 359 held-out images", ""), "right "))
                .isGreaterThan(280);
    }

    @Test
    @Tag("slow")
    void trainingWithFloatsLearnsWhatExactSumsLearn() {
        assertThat(figure(train(3, "--epochs", 4).get(1), "loss "))
                .isCloseTo(figure(train(2, "--epochs", 4, "--exact").get(1), "loss "), within(0.01));
    }

    private static List<String> train(int ranks, Object... options) {
        Stream<Object> files = Stream.of(DIGITS, DIGITS.resolveSibling("digit-labels.csv"));
        return run(
                        ranks,
                        "TrainDigits",
                        Stream.concat(files, Stream.of(options)).toArray())
                .succeeded()
                .lines();
    }

    @Test
    void wordCountAddsUpTheRanksCounts() throws IOException {
        Path file = Files.writeString(folder.resolve("text"), "To be, or not\nto be:\n\nthat is TO\nbe or\nto do\n");
        assertThat(run(3, "WordCount", file).succeeded().lines())
                .containsExactly("4 to", "3 be", "2 or", "1 do", "1 is", "1 not", "1 that");
    }

    private static Result run(int ranks, String example, Object... arguments) {
        Stream<Object> command = Stream.of("run", "-n", ranks, Checkout.ROOT.resolve("examples/" + example + ".java"));
        return Command.tutti(Stream.concat(command, Stream.of(arguments)).toArray())
                .run();
    }

    private static double figure(String line, String label) {
        assertThat(line).startsWith(label);
        return Double.parseDouble(line.substring(label.length()));
    }
}
