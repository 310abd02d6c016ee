package dev.tutti.tools.bench;

import dev.tutti.Communicator;
import dev.tutti.tools.picture.Chart;
import dev.tutti.tools.picture.Chart.Point;
import dev.tutti.tools.picture.Chart.Series;
import dev.tutti.tools.picture.ChartPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Collects the times, for a page with a chart for each operation. */
final class BenchPage {
    private final Map<BenchOperation, Series> lines = new LinkedHashMap<>();

    void add(BenchOperation operation, long bytes, double microseconds) {
        lines.computeIfAbsent(operation, _ -> new Series(operation.toString(), new TreeMap<>()))
                .points()
                .put(bytes, new Point(microseconds * 1000, false));
    }

    void write(Communicator world, BenchPlan plan) throws IOException {
        List<String> hosts = IntStream.range(0, world.size())
                .mapToObj(world::host)
                .distinct()
                .toList();
        List<String> method = List.of(
                "Ranks: " + world.size() + ". Hosts: " + String.join(", ", hosts) + ". Java " + Runtime.version() + ".",
                "Mean times of " + (plan.persistent() ? "persistent " : "") + "calls on "
                        + plan.data().type() + "s in "
                        + (plan.data().memory() == BufferKind.HEAP ? "arrays." : "native memory."));
        List<Chart> charts = lines.values().stream()
                .map(line -> new Chart(line.name(), List.of(line), List.of()))
                .toList();
        Files.writeString(Path.of(plan.html()), ChartPage.of("tutti bench", method, charts));
    }
}
