package dev.tutti.tools.picture;

import dev.tutti.tools.picture.Chart.Point;
import dev.tutti.tools.picture.Chart.Series;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Writes charts and their tables as one HTML page, which has no script and loads nothing. */
public final class ChartPage {
    private static final String HEAD = """
            <!DOCTYPE html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
            <title>{}</title>
            <style>
            :root { color-scheme: light dark; --paper: light-dark(#fff, #0d1117); --ink: light-dark(#1f2328, #e6edf3);
              --faint: light-dark(#59636e, #a3adb8); --rule: light-dark(#dde2e7, #30363d) }
            body { font: 15px/1.45 system-ui, sans-serif; background: var(--paper); color: var(--ink);
              max-width: 56rem; margin: 0 auto; padding: 1rem 1rem 3rem }
            h1 { font-size: 1.5rem; margin: .5rem 0 } h2 { font-size: 1.2rem; margin: 2.2rem 0 .4rem }
            h1, h2, p { overflow-wrap: anywhere } p { margin: .15rem 0; color: var(--faint) }
            .axis, .note, .legend, table { font-size: 13px } .sizes { text-align: center; margin-left: 52px }
            .plot { padding: 12px 14px 24px 52px }
            .plot svg { display: block; width: 100%; height: clamp(260px, 45vw, 380px); overflow: visible }
            text { font-size: 12px; fill: var(--faint) }
            line { stroke: currentColor; stroke-width: 2 } line.grid { stroke: var(--rule); stroke-width: 1 }
            circle { fill: currentColor } circle.chosen { fill: none; stroke: var(--ink); stroke-width: 1.5 }
            .d1 line { stroke-dasharray: 7 4 } .d2 line { stroke-dasharray: 2 3 }
            .c0 { color: light-dark(#0b62c4, #62adff) } .c1 { color: light-dark(#d9600b, #ffa34d) }
            .c2 { color: light-dark(#12853f, #4fd07d) } .c3 { color: light-dark(#c4183c, #ff6b81) }
            .c4 { color: light-dark(#7d45d6, #bd9bff) } .c5 { color: light-dark(#0a9bab, #52e0e8) }
            .c6 { color: light-dark(#9a8200, #e6d74c) } .c7 { color: light-dark(#57606a, #b6bec7) }
            .legend { display: flex; flex-wrap: wrap; gap: .2rem 1.1rem; list-style: none; padding: 0 }
            .legend svg { width: 28px; height: 14px; margin-right: 6px; vertical-align: -2px }
            .table { overflow-x: auto; margin: .8rem 0 .5rem } .narrow { max-width: 34rem }
            table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; white-space: nowrap }
            th, td { padding: .25rem .5rem; text-align: right; border-bottom: 1px solid var(--rule) }
            th:first-child { text-align: left; padding-left: 0; position: sticky; left: 0; background: var(--paper) }
            tbody th { font-weight: 400 } .best { font-weight: 700 } td.chosen::before { content: "\\25CB\\A0" }
            .bar { width: 55%; min-width: 4rem } .bar div { height: .8rem; min-width: 2px; background: currentColor }
            </style>
            <h1>{}</h1>\
            """;

    private final Markup html = new Markup();

    private ChartPage() {}

    /**
     * Returns the page.
     *
     * @param method sentences that say how the times came about
     */
    public static String of(String title, List<String> method, List<Chart> charts) {
        ChartPage page = new ChartPage();
        page.html.add(HEAD, title, title);
        method.forEach(sentence -> page.html.add("<p>{}</p>", sentence));
        charts.forEach(page::add);
        return page.html.add("</html>").toString();
    }

    private void add(Chart chart) {
        html.add("<h2>{}</h2>", chart.title());
        if (chart.sizes().size() > 1) {
            new Plot(html, chart).draw();
        }
        if (!chart.series().isEmpty()) {
            addTable(chart);
        }
        chart.notes().forEach(note -> html.add("<p class=\"note\">{}</p>", note));
    }

    /** A single size makes no curve, so there the table has bars. */
    private void addTable(Chart chart) {
        boolean bars = chart.sizes().size() == 1 && chart.series().size() > 1;
        html.add("<div class=\"table{}\" tabindex=\"0\">", chart.sizes().size() == 1 ? " narrow" : "");
        html.add("<table><thead><tr><th>microseconds</th>");
        chart.sizes().forEach(size -> html.add("<th>{}</th>", Figures.bytes(size)));
        html.add(bars ? "<td></td></tr></thead><tbody>" : "</tr></thead><tbody>");
        double slowest = chart.points().stream().mapToDouble(Point::nanos).reduce(Double.MIN_VALUE, Math::max);
        for (Series series : chart.series()) {
            html.add("<tr><th>{}</th>", series.name());
            chart.sizes().forEach(size -> addCell(chart, series, size));
            if (bars) {
                double share = 100 * series.points().firstEntry().getValue().nanos() / slowest;
                html.add("<td class=\"bar c0\"><div style=\"width: {}%\"></div></td>", share);
            }
            html.add("</tr>");
        }
        html.add("</tbody></table></div>");
    }

    private void addCell(Chart chart, Series series, long size) {
        Point point = series.points().get(size);
        if (point == null) {
            html.add("<td>&ndash;</td>");
            return;
        }
        Point fastest = chart.series().stream()
                .map(other -> other.points().get(size))
                .filter(Objects::nonNull)
                .min(Comparator.comparingDouble(Point::nanos))
                .orElseThrow();
        boolean best = chart.series().size() > 1 && (float) point.nanos() == (float) fastest.nanos();
        html.add(
                "<td class=\"{}\">{}</td>",
                ((best ? "best" : "") + (point.chosen() ? " chosen" : "")).strip(),
                String.format(Locale.ROOT, "%,.2f", point.nanos() / 1000));
    }
}
