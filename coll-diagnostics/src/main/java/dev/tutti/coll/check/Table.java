package dev.tutti.coll.check;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Who called what, and where. Ranks that are alike share a row. */
final class Table {
    private static final int MOST_ROWS = 10;

    private record Row(String call, String site) {}

    private final Seats seats;
    private final Map<Row, BitSet> rows = new LinkedHashMap<>();
    private final BitSet kept = new BitSet();

    Table(Seats seats) {
        this.seats = seats;
    }

    void add(int seat, Statement statement) {
        add(seat, statement.call(), statement.site());
    }

    void add(int seat, String call, String site) {
        rows.computeIfAbsent(new Row(call, site), _ -> new BitSet()).set(seat);
    }

    /** Shows a seat's row however many others there are. */
    void keep(int seat) {
        kept.set(seat);
    }

    /** Returns the lines, each after a line break. */
    @Override
    public String toString() {
        List<List<String>> lines = new ArrayList<>();
        lines.add(List.of("rank", "in the job", "call", "at"));
        BitSet rest = new BitSet();
        rows.forEach((row, ranks) -> {
            if (lines.size() <= MOST_ROWS || ranks.intersects(kept)) {
                lines.add(List.of(seats.list(ranks), seats.listInJob(ranks), row.call, row.site));
            } else {
                rest.or(ranks);
            }
        });
        if (!rest.isEmpty()) {
            lines.add(List.of(seats.list(rest), seats.listInJob(rest), "(other calls)", ""));
        }
        String format = column(lines, 0) + (seats.isRenumbered() ? column(lines, 1) : "") + column(lines, 2) + "  %4$s";
        return lines.stream()
                        .map(line -> "\n" + format.formatted(line.toArray()).stripTrailing())
                        .collect(Collectors.joining())
                + (seats.isInter() ? "\n  " + seats.legend() : "");
    }

    /** Returns the format of a column that is as wide as its longest cell. */
    private static String column(List<List<String>> lines, int index) {
        int width =
                lines.stream().mapToInt(line -> line.get(index).length()).max().orElseThrow();
        return "  %" + (index + 1) + "$-" + width + "s";
    }
}
