import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Draws Tutti's time over the fastest peer's against the size: a panel for each section, a line for each collective. */
final class SizeChart {
    static final Map<Section, String> TITLES =
            Map.of(Section.SHM, "Shared memory", Section.TCP, "TCP", Section.CROWDED, "More ranks than cores");

    /** Okabe and Ito's colours, which colour-blind readers can tell apart. */
    private static final List<String> COLOURS =
            List.of("#000000", "#CC79A7", "#E69F00", "#56B4E9", "#D55E00", "#009E73", "#0072B2");

    private static final int LEFT = 52;
    private static final int TOP = 62;
    private static final int WIDTH = 280;
    private static final int HEIGHT = 270;
    private static final int GAP = 24;
    private static final int LEGEND_STEP = 108;
    private static final int LEGEND_COLUMNS = 8;

    /** The axis of sizes runs from the barrier's place, left of 8 B, to just past 16 MiB. */
    private static final double FIRST_POWER = 0.5;

    private static final double LAST_POWER = 25.5;

    private final Svg svg;
    private final List<String> subjects;
    private final int lowestPower;
    private final int highestPower;

    private SizeChart(Svg svg, List<Results> sections) {
        this.svg = svg;
        subjects = sections.stream()
                .flatMap(results -> results.cells().stream())
                .map(Cell::subject)
                .distinct()
                .toList();
        var powers = sections.stream()
                .flatMapToDouble(results -> results.cells().stream().mapToDouble(cell -> power(results, cell)))
                .summaryStatistics();
        lowestPower = Math.min(-1, (int) Math.floor(powers.getMin()));
        highestPower = Math.max(1, (int) Math.ceil(powers.getMax()));
    }

    /** Returns its height. */
    static int draw(Svg svg, List<Results> sections) {
        SizeChart chart = new SizeChart(svg, sections);
        svg.add(
                "<text x='%d' y='24' font-size='15' font-weight='bold'>%s</text>",
                LEFT,
                "Single calls in a warm JVM: Tutti's time over the fastest native peer's (below 1, Tutti is faster)");
        for (int i = 0; i < sections.size(); i++) {
            chart.panel(sections.get(i), LEFT + i * (WIDTH + GAP));
        }
        return chart.legend();
    }

    private void panel(Results results, int left) {
        svg.add("<text x='%d' y='%d' font-weight='bold'>%s</text>", left, TOP - 10, TITLES.get(results.section()));
        svg.add("<rect x='%d' y='%d' width='%d' height='%.1f' fill='#f6eeee'/>", left, TOP, WIDTH, y(0) - TOP);
        for (int power = lowestPower; power <= highestPower; power++) {
            svg.add("<path d='M%d %.1fh%d' stroke='%s'/>", left, y(power), WIDTH, power == 0 ? "#555" : "#ddd");
            if (left == LEFT) {
                String label = power < 0 ? "1/" + (1 << -power) : "" + (1 << power);
                svg.add("<text x='%d' y='%.1f' text-anchor='end'>%s</text>", left - 8, y(power) + 4, label);
            }
        }
        for (long bytes : new long[] {8, 1 << 10, 1 << 16, 1 << 20, 1 << 24}) {
            svg.add("<path d='M%.1f %dv4' stroke='#555'/>", left + x(bytes), TOP + HEIGHT);
            svg.add(
                    "<text x='%.1f' y='%d' text-anchor='middle' font-size='11'>%s</text>",
                    left + x(bytes), TOP + HEIGHT + 18, new Cell("", bytes).size());
        }
        svg.add(
                "<text x='%d' y='%d' text-anchor='middle' fill='#555'>one rank's block</text>",
                left + WIDTH / 2, TOP + HEIGHT + 36);
        for (String subject : subjects) {
            StringBuilder points = new StringBuilder();
            for (Cell cell : results.cells()) {
                if (cell.subject().equals(subject)) {
                    double x = left + x(cell.bytes());
                    double y = y(power(results, cell));
                    points.append(String.format(Locale.ROOT, "%.1f,%.1f ", x, y));
                    svg.add("<circle cx='%.1f' cy='%.1f' r='2.5' fill='%s'/>", x, y, colour(subject));
                }
            }
            svg.add(
                    "<polyline points='%s' fill='none' stroke='%s' stroke-width='1.5'/>",
                    points.toString().strip(), colour(subject));
        }
    }

    /** Returns where it ends. */
    private int legend() {
        int y = 0;
        for (int i = 0; i < subjects.size(); i++) {
            int left = LEFT + i % LEGEND_COLUMNS * LEGEND_STEP;
            y = TOP + HEIGHT + 58 + i / LEGEND_COLUMNS * 18;
            svg.add("<path d='M%d %dh18' stroke='%s' stroke-width='3'/>", left, y, colour(subjects.get(i)));
            svg.add("<text x='%d' y='%d'>%s</text>", left + 24, y + 4, Svg.escape(subjects.get(i)));
        }
        return y + 18;
    }

    private static double power(Results results, Cell cell) {
        return Math.log(results.ratio(Variant.HEAP.label, cell)) / Math.log(2);
    }

    private static double x(long bytes) {
        return WIDTH * (Math.log(Math.max(bytes, 2.5)) / Math.log(2) - FIRST_POWER) / (LAST_POWER - FIRST_POWER);
    }

    private double y(double power) {
        return TOP + HEIGHT * (highestPower - power) / (highestPower - lowestPower);
    }

    private String colour(String subject) {
        return COLOURS.get(subjects.indexOf(subject) % COLOURS.size());
    }
}
