package dev.tutti.tools.picture;

import dev.tutti.tools.picture.Chart.Point;
import dev.tutti.tools.picture.Chart.Series;
import java.util.DoubleSummaryStatistics;
import java.util.Map;
import java.util.NavigableSet;

/** Draws a chart on two logarithmic axes. Places are percentages, so it fills any width and its text keeps its size. */
final class Plot {
    private static final int COLOURS = 8;
    private static final int MOST_TIME_TICKS = 8;
    /** The least room between two sizes' labels on a phone, as a percentage. */
    private static final double LABEL_ROOM = 17;

    private final Markup html;
    private final Chart chart;
    private final NavigableSet<Long> sizes;
    private final int lowestDecade;
    private final int highestDecade;

    Plot(Markup html, Chart chart) {
        this.html = html;
        this.chart = chart;
        sizes = chart.sizes();
        DoubleSummaryStatistics decades = chart.points().stream()
                .mapToDouble(point -> decade(point.nanos()))
                .summaryStatistics();
        lowestDecade = (int) Math.floor(decades.getMin());
        highestDecade = Math.max(lowestDecade + 1, (int) Math.ceil(decades.getMax()));
    }

    /** Returns the classes of a series: its colour, and dashes once the colours have run out. */
    static String style(int series) {
        return "c" + series % COLOURS + " d" + series / COLOURS % 3;
    }

    void draw() {
        html.add("<p class=\"axis\">time of one call (log scale)</p>");
        html.add("<div class=\"plot\"><svg role=\"img\" aria-label=\"{}: time against size\">", chart.title());
        drawTimeAxis();
        drawSizeAxis();
        for (int i = chart.series().size() - 1; i >= 0; i--) {
            draw(chart.series().get(i), style(i));
        }
        html.add("</svg></div><p class=\"axis sizes\">size of one rank's block (log scale)</p><ul class=\"legend\">");
        for (int i = 0; i < chart.series().size(); i++) {
            html.add(
                    "<li><svg class=\"{}\"><line x2=\"28\" y1=\"7\" y2=\"7\"/></svg>{}</li>",
                    style(i),
                    chart.series().get(i).name());
        }
        if (chart.points().stream().anyMatch(Point::chosen)) {
            html.add("<li><svg><circle class=\"chosen\" cx=\"14\" cy=\"7\" r=\"6\"/></svg>tuned's choice</li>");
        }
        html.add("</ul>");
    }

    private void drawTimeAxis() {
        int decades = highestDecade - lowestDecade;
        for (int decade = lowestDecade; decade <= highestDecade; decade += Math.ceilDiv(decades, MOST_TIME_TICKS)) {
            for (int factor : decades <= 2 && decade < highestDecade ? new int[] {1, 2, 5} : new int[] {1}) {
                double nanos = factor * Math.pow(10, decade);
                html.add("<line class=\"grid\" x2=\"100%\" y1=\"{}%\" y2=\"{}%\"/>", y(nanos), y(nanos));
                html.add(
                        "<text x=\"-8\" y=\"{}%\" dy=\"4\" text-anchor=\"end\">{}</text>",
                        y(nanos), Figures.time(nanos));
            }
        }
    }

    private void drawSizeAxis() {
        double free = 0;
        for (long size : sizes) {
            html.add("<line class=\"grid\" x1=\"{}%\" x2=\"{}%\" y2=\"100%\"/>", x(size), x(size));
            if (x(size) >= free) {
                html.add(
                        "<text x=\"{}%\" y=\"100%\" dy=\"18\" text-anchor=\"middle\">{}</text>",
                        x(size), Figures.bytes(size));
                free = x(size) + LABEL_ROOM;
            }
        }
    }

    private void draw(Series series, String style) {
        html.add("<g class=\"{}\">", style);
        series.points().forEach((size, point) -> {
            double x = x(size);
            double y = y(point.nanos());
            Map.Entry<Long, Point> next = series.points().higherEntry(size);
            if (next != null) {
                html.add(
                        "<line x1=\"{}%\" y1=\"{}%\" x2=\"{}%\" y2=\"{}%\"/>",
                        x, y, x(next.getKey()), y(next.getValue().nanos()));
            }
            if (point.chosen()) {
                html.add("<circle class=\"chosen\" cx=\"{}%\" cy=\"{}%\" r=\"7\"/>", x, y);
            }
            html.add(
                    "<circle cx=\"{}%\" cy=\"{}%\" r=\"3.5\"><title>{}, {}: {}</title></circle>",
                    x, y, series.name(), Figures.bytes(size), Figures.time(point.nanos()));
        });
        html.add("</g>");
    }

    private double x(long size) {
        double span = position(sizes.last()) - position(sizes.first());
        return span == 0 ? 50 : 3 + 94 * (position(size) - position(sizes.first())) / span;
    }

    private double y(double nanos) {
        return 100 * (highestDecade - decade(nanos)) / (highestDecade - lowestDecade);
    }

    /** Zero has no logarithm, so an empty message stands at a quarter of a byte. */
    private static double position(long size) {
        return Math.log(Math.max((double) size, 0.25));
    }

    private static double decade(double nanos) {
        return Math.log10(Math.max(nanos, 1));
    }
}
