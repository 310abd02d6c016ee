import java.util.List;
import java.util.Map;

/** Draws a bar for each whole program: Tutti's time over the faster peer's. */
final class ProgramChart {
    static final Map<Section, String> TITLES = Map.of(
            Section.PROGRAMS, "Shared memory",
            Section.PROGRAMS_TCP, "TCP",
            Section.PROGRAMS_CROWDED, "More ranks than cores");

    private static final int MARGIN = 52;
    private static final int LEFT = 440;
    private static final int WIDTH = 450;
    private static final int TOP = 44;
    private static final int ROW = 18;
    private static final int GAP = 10;

    private ProgramChart() {}

    /** Returns its height. */
    static int draw(Svg svg, List<Results> sections) {
        double longest = sections.stream()
                .flatMap(results -> ProgramRow.of(results).stream())
                .mapToDouble(ProgramRow::ratio)
                .filter(Double::isFinite)
                .reduce(2, Math::max);
        double unit = WIDTH / longest;
        svg.add(
                "<text x='%d' y='24' font-size='15' font-weight='bold'>%s</text>",
                MARGIN, "Whole programs from a cold start: Tutti's time over that of C on the faster native MPI");
        int y = TOP;
        for (Results results : sections) {
            svg.add("<text x='%d' y='%d' font-weight='bold'>%s</text>", MARGIN, y + 11, TITLES.get(results.section()));
            for (ProgramRow row : ProgramRow.of(results)) {
                if (Double.isFinite(row.ratio())) {
                    bar(svg, row, y, row.ratio() * unit);
                    y += ROW;
                }
            }
            y += GAP;
        }
        svg.add("<path d='M%.1f %dV%d' stroke='#555'/>", LEFT + unit, TOP - 4, y - GAP);
        svg.add("<text x='%.1f' y='%d' text-anchor='middle' fill='#555'>1: as fast as C</text>", LEFT + unit, y + 4);
        return y + ROW;
    }

    private static void bar(Svg svg, ProgramRow row, int y, double length) {
        svg.add("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 8, y + 11, Svg.escape(row.name()));
        svg.add("<rect x='%d' y='%d' width='%.1f' height='13' fill='#56B4E9'/>", LEFT, y, length);
        svg.add("<text x='%d' y='%d'>%s</text>", LEFT + 4 + (int) length, y + 11, Tables.ratio(row.ratio()));
    }
}
