import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What Tutti aims for, and how each aim stands. */
final class Targets {
    private static final String TUTTI = Variant.HEAP.label;

    private record Target(String what, double measured, String note, double limit) {
        String row() {
            String verdict = measured <= limit ? "met" : "**missed**";
            String most = Double.toString(limit).replaceFirst("\\.0$", "");
            return Tables.row(List.of(what, Tables.ratio(measured) + note, most, verdict));
        }
    }

    private final Results results;
    private final List<Target> targets = new ArrayList<>();

    private Targets(Results results) {
        this.results = results;
    }

    static String table(List<Results> sections) {
        StringBuilder table = new StringBuilder("| figure | measured | target: at most | |\n|---|---|--:|---|\n");
        for (Results results : sections) {
            Targets targets = new Targets(results);
            targets.collect();
            targets.targets.stream()
                    .filter(target -> !Double.isNaN(target.measured))
                    .forEach(target -> table.append(target.row()));
        }
        return table.toString();
    }

    private void collect() {
        List<Cell> cells = results.cells();
        ToDoubleFunction<Cell> ratio = cell -> results.ratio(TUTTI, cell);
        switch (results.section()) {
            case SHM -> {
                mean("Shared memory", cells, ratio, 0.9);
                mean(
                        "Shared memory, allreduce",
                        cells.stream()
                                .filter(cell -> cell.subject().equals("allreduce"))
                                .toList(),
                        ratio,
                        0.8);
                worst("Shared memory, worst cell", ratio, 1.3);
                ToDoubleFunction<Cell> slowdown = cell -> results.ratio(Variant.MIXED.label, TUTTI, cell);
                mean("After every kind of buffer, over before", cells, slowdown, 1.2);
                worst("After every kind of buffer, worst cell", slowdown, 1.2);
            }
            case TCP -> {
                mean("TCP", cells, ratio, 1.1);
                worst("TCP, worst cell", ratio, 1.5);
            }
            case CROWDED -> mean("More ranks than cores", cells, ratio, 1.0);
            case MPJ -> {
                mean("Over MPJ Express", cells, ratio, 0.2);
                worst("Over MPJ Express, worst cell", ratio, 0.2);
            }
            case CALLS -> {
                String unit = Trials.CALL_UNITS.getLast();
                worst("Bytes allocated by a blocking call", cell -> results.median("blocking", cell, unit), 100);
                // The smallest object has 16 bytes, so less than one byte a call is the measurement's own.
                worst(
                        "Bytes allocated by a persistent call",
                        cell -> Math.floor(results.median("persistent", cell, unit)),
                        0);
            }
            case STARTUP ->
                targets.add(new Target("Start-up, over `mpirun`'s", ratio.applyAsDouble(Trials.HELLO), "", 3));
            case RESOURCES -> {
                double held = Trials.BUFFERS.stream()
                        .mapToDouble(cell -> results.median(TUTTI, cell, "MiB"))
                        .sum();
                targets.add(new Target("MiB held for one rank of a large job", held, "", 16));
                targets.add(new Target(
                        "Percent of a core that a waiting rank uses",
                        results.median(TUTTI, Trials.WAITING, "%"),
                        "",
                        5));
            }
        }
    }

    private void mean(String what, List<Cell> cells, ToDoubleFunction<Cell> ratio, double limit) {
        long losses =
                cells.stream().mapToDouble(ratio).filter(value -> value > 1).count();
        String note = " (" + losses + " of " + cells.size() + " cells above 1)";
        targets.add(new Target(what + ", geometric mean", Results.geometricMean(cells, ratio), note, limit));
    }

    private void worst(String what, ToDoubleFunction<Cell> figure, double limit) {
        results.cells().stream()
                .max(Comparator.comparingDouble(figure))
                .ifPresent(cell -> targets.add(new Target(what, figure.applyAsDouble(cell), " (" + cell + ")", limit)));
    }
}
