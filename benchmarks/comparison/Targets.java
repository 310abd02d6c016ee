import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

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

    /** Returns a row for each main section of warm calls: the mean of its ratios, and the worst. */
    static String summary(List<Results> sections) {
        StringBuilder table = new StringBuilder("| ratio | geometric mean | worst cell |\n|---|--:|---|\n");
        for (Results results : sections) {
            String what = switch (results.section()) {
                case SHM -> "shared memory";
                case TCP -> "TCP on loopback";
                case CROWDED -> "more ranks than cores, beside Open MPI";
                case MPJ -> "beside MPJ Express";
                default -> "";
            };
            if (!what.isEmpty()) {
                ToDoubleFunction<Cell> ratio = cell -> results.ratio(TUTTI, cell);
                Cell worst = Collections.max(results.cells(), Comparator.comparingDouble(ratio));
                table.append(Tables.row(List.of(
                        what,
                        Tables.ratio(Results.geometricMean(results.cells(), ratio)),
                        Tables.ratio(ratio.applyAsDouble(worst)) + " (" + worst + ")")));
            }
        }
        return table.toString();
    }

    private void collect() {
        List<Cell> cells = results.cells();
        ToDoubleFunction<Cell> ratio = cell -> results.ratio(TUTTI, cell);
        switch (results.section()) {
            case PROGRAMS -> {
                programs(Way.RUN);
                programs(Way.MPI);
                eachProgram("", Way.JAVA, cells, 2);
            }
            case PROGRAMS_TCP -> eachProgram(", over TCP", Way.RUN, cells, 1.5);
            case PROGRAMS_CROWDED -> eachProgram(", with more ranks than cores", Way.RUN, cells, 2);
            case STARTUP ->
                targets.add(new Target("Hello world, launch to exit", ratio.applyAsDouble(Trials.HELLO), "", 1.5));
            case WARMUP ->
                worst("After 1 s over fully warm, worst cell", cells, cell -> results.ratio(Warmup.EARLY, cell), 1.2);
            case FORMS -> {
                mean("Other forms and collectives", only(cell -> !cell.subject().equals("dup")), ratio, 1.0);
                only(cell -> cell.subject().equals("dup"))
                        .forEach(cell -> targets.add(new Target("`dup`", ratio.applyAsDouble(cell), "", 2)));
            }
            case OVERLAP -> {
                targets.add(new Target(
                        "Part of an allreduce that is not hidden, with a core free",
                        results.ratio(Trials.STARTED, Trials.BLOCKING, Trials.SLEEP),
                        "",
                        0.1));
                targets.add(new Target(
                        "Non-blocking over blocking, with no core free",
                        results.ratio(Trials.STARTED, Trials.BLOCKING, Trials.COMPUTE),
                        "",
                        1));
            }
            case SHM -> {
                mean("Shared memory", cells, ratio, 0.85);
                mean("Shared memory, allreduce", only(cell -> cell.subject().equals("allreduce")), ratio, 0.8);
                worst("Shared memory, worst cell", cells, ratio, 1.3);
                ToDoubleFunction<Cell> slowdown = cell -> results.ratio(Variant.MIXED.label, TUTTI, cell);
                mean("After every kind of buffer, over before", cells, slowdown, 1.2);
                worst("After every kind of buffer, worst cell", cells, slowdown, 1.2);
            }
            case TCP -> {
                mean("TCP", cells, ratio, 1.0);
                worst("TCP, worst cell", cells, ratio, 1.5);
            }
            case CROWDED -> mean("More ranks than cores", cells, ratio, 1.0);
            case MPJ -> {
                mean("Over MPJ Express", cells, ratio, 0.2);
                worst("Over MPJ Express, worst cell", cells, ratio, 0.2);
            }
            case CALLS -> {
                String unit = Trials.CALL_UNITS.getLast();
                worst("Bytes allocated by a blocking call", cells, cell -> results.median("blocking", cell, unit), 100);
                // The smallest object has 16 bytes, so less than one byte a call is the measurement's own.
                worst(
                        "Bytes allocated by a persistent call",
                        cells,
                        cell -> Math.floor(results.median("persistent", cell, unit)),
                        0);
            }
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

    /** Each group of programs has a mean of its own, so that neither makes up for the other. */
    private void programs(Way way) {
        ToDoubleFunction<Cell> ratio = cell -> results.ratio(way.label, cell);
        List<Cell> run = only(cell -> !Double.isNaN(ratio.applyAsDouble(cell)));
        List<List<Program>> groups = List.of(
                List.of(Program.SOLVER, Program.BUCKETS, Program.TRAINING), List.of(Program.HITS, Program.HEAT));
        for (List<Program> group : groups) {
            List<Cell> cells = run.stream()
                    .filter(cell -> group.stream().anyMatch(program -> program.isIn(cell)))
                    .toList();
            String names = cells.stream().map(Cell::subject).collect(Collectors.joining(", "));
            targets.add(new Target(
                    "Cold " + names + way.suffix + ", geometric mean", Results.geometricMean(cells, ratio), "", 1.25));
        }
        List<Cell> computing =
                run.stream().filter(cell -> !Program.CALLS.isIn(cell)).toList();
        worst("Cold, the worst of those" + way.suffix, computing, ratio, 1.5);
        eachProgram("", way, only(Program.CALLS::isIn), 3);
    }

    private void eachProgram(String where, Way way, List<Cell> cells, double limit) {
        for (Cell cell : cells) {
            targets.add(new Target("Cold " + cell + way.suffix + where, results.ratio(way.label, cell), "", limit));
        }
    }

    private List<Cell> only(Predicate<Cell> test) {
        return results.cells().stream().filter(test).toList();
    }

    private void mean(String what, List<Cell> cells, ToDoubleFunction<Cell> ratio, double limit) {
        long losses =
                cells.stream().mapToDouble(ratio).filter(value -> value > 1).count();
        String note = " (" + losses + " of " + cells.size() + " cells above 1)";
        targets.add(new Target(what + ", geometric mean", Results.geometricMean(cells, ratio), note, limit));
    }

    private void worst(String what, List<Cell> cells, ToDoubleFunction<Cell> figure, double limit) {
        cells.stream()
                .max(Comparator.comparingDouble(figure))
                .ifPresent(cell -> targets.add(new Target(what, figure.applyAsDouble(cell), " (" + cell + ")", limit)));
    }
}
