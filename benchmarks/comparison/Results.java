import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One section's raw figures, kept in {@code SECTION.csv}, and where they were measured, in {@code SECTION.txt}. */
record Results(Section section, String setting, List<Sample> samples) {
    static List<Results> readAll(Path folder) throws IOException {
        List<Results> all = new ArrayList<>();
        for (Section section : Section.values()) {
            Path file = folder.resolve(section + ".csv");
            if (Files.exists(file)) {
                all.add(new Results(
                        section,
                        Files.readString(folder.resolve(section + ".txt")).strip(),
                        read(file)));
            }
        }
        return all;
    }

    private static List<Sample> read(Path file) throws IOException {
        List<String> rows = Files.readAllLines(file);
        List<Sample> samples = new ArrayList<>();
        for (int i = 1; i < rows.size(); i++) {
            try {
                if (!rows.get(i).isBlank()) {
                    samples.add(Sample.parse(rows.get(i)));
                }
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException(file + ", line " + (i + 1) + ": " + e.getMessage(), e);
            }
        }
        return samples;
    }

    void write(Path folder) throws IOException {
        Files.write(
                folder.resolve(section + ".csv"),
                Stream.concat(Stream.of(Sample.HEADER), samples.stream().map(Sample::row))
                        .toList());
        Files.writeString(folder.resolve(section + ".txt"), setting + "\n");
    }

    List<Cell> cells() {
        return samples.stream().map(Sample::cell).distinct().toList();
    }

    List<String> libraries() {
        return samples.stream().map(Sample::library).distinct().toList();
    }

    List<String> peers() {
        return libraries().stream().filter(library -> !Variant.isTutti(library)).toList();
    }

    /** Returns the figures in the order of their rounds. */
    double[] values(String library, Cell cell, String unit) {
        return samples.stream()
                .filter(sample -> sample.library().equals(library)
                        && sample.cell().equals(cell)
                        && sample.unit().equals(unit))
                .sorted(Comparator.comparingInt(Sample::round))
                .mapToDouble(Sample::value)
                .toArray();
    }

    double median(String library, Cell cell, String unit) {
        return median(values(library, cell, unit));
    }

    /** Pairs the turns of each round, so that a change in the machine's speed between rounds cancels out. */
    double ratio(String library, String other, Cell cell) {
        double[] ours = values(library, cell, Sample.MICROSECONDS);
        double[] theirs = values(other, cell, Sample.MICROSECONDS);
        return median(IntStream.range(0, Math.min(ours.length, theirs.length))
                .mapToDouble(round -> ours[round] / theirs[round])
                .toArray());
    }

    /** Returns a library's time over that of the peer against which it does worst. */
    double ratio(String library, Cell cell) {
        return peers().stream()
                .mapToDouble(peer -> ratio(library, peer, cell))
                .max()
                .orElse(Double.NaN);
    }

    static double geometricMean(List<Cell> cells, ToDoubleFunction<Cell> ratio) {
        return Math.exp(
                cells.stream().mapToDouble(ratio).map(Math::log).average().orElse(Double.NaN));
    }

    private static double median(double[] values) {
        double[] sorted = Arrays.stream(values).sorted().toArray();
        return sorted.length == 0 ? Double.NaN : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
