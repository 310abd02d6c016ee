import java.util.List;
import java.util.Optional;

/** The page's picture: whole programs from a cold start, and below them single calls in a warm JVM. */
final class Chart {
    private static final int WIDTH = 964;

    private Chart() {}

    /** Returns nothing if none of these sections is drawn. */
    static Optional<String> of(List<Results> sections) {
        List<Results> programs = sections.stream()
                .filter(results -> ProgramChart.TITLES.containsKey(results.section()))
                .toList();
        List<Results> calls = sections.stream()
                .filter(results -> SizeChart.TITLES.containsKey(results.section()))
                .toList();
        Svg body = new Svg();
        int height = programs.isEmpty() ? 0 : ProgramChart.draw(body, programs);
        if (!calls.isEmpty()) {
            body.add("<g transform='translate(0 %d)'>", height);
            height += SizeChart.draw(body, calls);
            body.add("</g>");
        }
        Svg picture = new Svg();
        picture.add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='12'>",
                WIDTH, height);
        picture.add("<rect width='100%%' height='100%%' fill='white'/>");
        picture.add("%s</svg>", body);
        return height == 0 ? Optional.empty() : Optional.of(picture.toString());
    }
}
