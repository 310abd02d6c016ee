import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Rewrites what stands between {@code <!-- begin NAME -->} and {@code <!-- end NAME -->} in a page. */
final class Page {
    private static final String CHART = "performance.svg";

    private Page() {}

    static void rewrite(Path page, List<Results> sections) throws IOException {
        String text = replace(page, Files.readString(page), "targets", Targets.table(sections));
        for (Results results : sections) {
            text = replace(page, text, results.section().toString(), Tables.of(results));
        }
        Optional<String> chart = Chart.of(sections);
        if (chart.isPresent()) {
            text = replace(page, text, "chart", "![Tutti's time over the fastest peer's](" + CHART + ")\n");
            Files.writeString(page.resolveSibling(CHART), chart.get());
        }
        Files.writeString(page, text);
    }

    private static String replace(Path page, String text, String name, String content) {
        String begin = "<!-- begin " + name + " -->";
        String end = "<!-- end " + name + " -->";
        int from = text.indexOf(begin);
        int to = text.indexOf(end);
        if (from < 0 || to < from) {
            throw new IllegalArgumentException(page + " needs the marks " + begin + " and " + end + ".");
        }
        return text.substring(0, from) + begin + "\n\n" + content + "\n" + text.substring(to);
    }
}
