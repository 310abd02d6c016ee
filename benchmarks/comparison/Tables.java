import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Each section's figures, in Markdown. */
final class Tables {
    private static final String TUTTI = Variant.HEAP.label;

    private Tables() {}

    static String of(Results results) {
        return results.setting() + "\n\n"
                + switch (results.section()) {
                    case PROGRAMS, PROGRAMS_TCP, PROGRAMS_CROWDED -> programs(results);
                    case WARMUP -> race(results, Warmup.EARLY);
                    case SHM, FORMS, TCP, CROWDED, MPJ -> race(results, TUTTI);
                    case OVERLAP -> overlap(results);
                    case CALLS -> calls(results);
                    case STARTUP -> startup(results);
                    case RESOURCES -> resources(results);
                };
    }

    static String row(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }

    /** Three significant digits. */
    static String figure(double value) {
        return Double.isFinite(value)
                ? new BigDecimal(value).round(new MathContext(3)).toPlainString()
                : "";
    }

    static String ratio(double value) {
        return String.format(Locale.ROOT, value < 0.1 ? "%.3f" : "%.2f", value);
    }

    private static StringBuilder table(List<String> header) {
        return new StringBuilder(row(header)).append("|---|" + "--:|".repeat(header.size() - 1) + "\n");
    }

    private static String boldIfLoss(double ratio) {
        return ratio > 1 ? "**" + ratio(ratio) + "**" : ratio(ratio);
    }

    private static String programs(Results results) {
        List<String> peers = results.peers();
        List<String> header = new ArrayList<>(List.of("seconds", TUTTI));
        header.addAll(peers);
        header.add("ratio");
        StringBuilder table = table(header);
        for (ProgramRow program : ProgramRow.of(results)) {
            List<String> row = new ArrayList<>(List.of(program.name()));
            Stream.concat(Stream.of(program.way().label), peers.stream())
                    .forEach(library ->
                            row.add(figure(results.median(library, program.cell(), Sample.MICROSECONDS) / 1e6)));
            row.add(boldIfLoss(program.ratio()));
            table.append(row(row));
        }
        return table.toString();
    }

    private static String overlap(Results results) {
        StringBuilder table = table(List.of("µs", Trials.BLOCKING, Trials.STARTED, "ratio"));
        for (Cell cell : results.cells()) {
            table.append(row(List.of(
                    cell.equals(Trials.SLEEP) ? "in the library, with a core free" : "call and work, with no core free",
                    figure(results.median(Trials.BLOCKING, cell, Sample.MICROSECONDS)),
                    figure(results.median(Trials.STARTED, cell, Sample.MICROSECONDS)),
                    boldIfLoss(results.ratio(Trials.STARTED, Trials.BLOCKING, cell)))));
        }
        return table.toString();
    }

    private static String race(Results results, String ours) {
        List<String> libraries = results.libraries();
        List<String> header = new ArrayList<>(List.of("µs"));
        header.addAll(libraries);
        header.add("ratio");
        StringBuilder table = table(header);
        for (Cell cell : results.cells()) {
            List<String> row = new ArrayList<>(List.of(cell.toString()));
            libraries.forEach(library -> row.add(figure(results.median(library, cell, Sample.MICROSECONDS))));
            row.add(boldIfLoss(results.ratio(ours, cell)));
            table.append(row(row));
        }
        List<String> means = new ArrayList<>(List.of("geometric mean of ratios"));
        for (String library : libraries) {
            means.add(
                    Variant.isTutti(library)
                            ? ratio(Results.geometricMean(results.cells(), cell -> results.ratio(library, cell)))
                            : "");
        }
        means.add(means.get(1));
        return table.append(row(means)).toString();
    }

    private static String calls(Results results) {
        StringBuilder table = table(
                List.of("call", "mean, µs", "99th percentile, µs", "first 1,000 calls, ms", "allocated a call, B"));
        for (String form : results.libraries()) {
            for (Cell cell : results.cells()) {
                List<String> row = new ArrayList<>(List.of(form + " " + cell));
                Trials.CALL_UNITS.forEach(unit -> row.add(figure(results.median(form, cell, unit))));
                table.append(row(row));
            }
        }
        return table.toString();
    }

    private static String startup(Results results) {
        StringBuilder table = table(List.of("hello world", "ms"));
        for (String library : results.libraries()) {
            table.append(row(
                    List.of(library, figure(results.median(library, Trials.HELLO, Sample.MICROSECONDS) / 1000))));
        }
        return table.toString();
    }

    private static String resources(Results results) {
        StringBuilder table = table(List.of("held for one rank", "MiB"));
        for (Cell cell : Trials.BUFFERS) {
            table.append(row(List.of(cell.toString(), figure(results.median(TUTTI, cell, "MiB")))));
        }
        return table.toString();
    }
}
