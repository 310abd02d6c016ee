package dev.tutti.tools.picture;

import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Times against sizes.
 *
 * @param notes sentences for under its table
 */
public record Chart(String title, List<Series> series, List<String> notes) {
    /** One line of a chart, by size in bytes. */
    public record Series(String name, NavigableMap<Long, Point> points) {}

    /** A time, which a ring marks if it is the chosen one. */
    public record Point(double nanos, boolean chosen) {}

    NavigableSet<Long> sizes() {
        NavigableSet<Long> sizes = new TreeSet<>();
        series.forEach(line -> sizes.addAll(line.points().keySet()));
        return sizes;
    }

    List<Point> points() {
        return series.stream().flatMap(line -> line.points().values().stream()).toList();
    }
}
