package dev.tutti.tools.simulate;

import dev.tutti.Collective.Kind;
import dev.tutti.tools.picture.Chart;
import dev.tutti.tools.picture.Chart.Point;
import dev.tutti.tools.picture.Chart.Series;
import dev.tutti.tools.picture.ChartPage;
import dev.tutti.tools.simulate.Ranking.Excluded;
import dev.tutti.tools.simulate.Ranking.Timed;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes rankings as a page, with a chart for each collective. */
public final class RankingPage {
    private RankingPage() {}

    public static String of(List<Ranking> rankings, List<String> model) {
        Map<Kind, List<Ranking>> byKind = rankings.stream()
                .collect(Collectors.groupingBy(
                        ranking -> ranking.call().kind(), LinkedHashMap::new, Collectors.toList()));
        List<String> method = new ArrayList<>(model);
        method.add(
                "Times are simulated, until the last rank is done. The fastest is bold, and a ring marks tuned's choice.");
        method.add("A size after a slash is that of a pipeline's segments, which only longer messages are cut into.");
        return ChartPage.of(
                "tutti simulate",
                method,
                byKind.values().stream().map(RankingPage::chart).toList());
    }

    private static Chart chart(List<Ranking> rankings) {
        Map<Variant, Series> lines = new LinkedHashMap<>();
        Map<Variant, String> notes = new LinkedHashMap<>();
        // The legend has the order of the longest messages, as do the lines at the right edge.
        for (Ranking ranking : rankings.reversed()) {
            for (Timed entry : ranking.timed()) {
                lines.computeIfAbsent(entry.variant(), variant -> new Series(variant.toString(), new TreeMap<>()))
                        .points()
                        .put(
                                ranking.call().bytes(),
                                new Point(entry.nanos(), entry.variant().equals(ranking.tuned())));
            }
            for (Excluded entry : ranking.excluded()) {
                notes.putIfAbsent(
                        entry.variant(), entry.variant() + " (" + ranking.call().title() + ") " + entry.reason() + ".");
            }
        }
        return new Chart(
                rankings.getFirst().call().kind().toString(), List.copyOf(lines.values()), List.copyOf(notes.values()));
    }
}
