import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Rewrites what stands between {@code <!-- begin NAME -->} and {@code <!-- end NAME -->} in the manual's pages. */
final class Pages {
    private static final String CHART = "performance.svg";

    private final Map<Path, String> texts = new LinkedHashMap<>();

    private Pages(List<Path> files) throws IOException {
        for (Path file : files) {
            texts.put(file, Files.readString(file));
        }
    }

    static void rewrite(List<Path> files, List<Results> sections) throws IOException {
        Pages pages = new Pages(files);
        pages.replace("summary", Targets.summary(sections));
        pages.replace("targets", Targets.table(sections));
        for (Results results : sections) {
            pages.replace(results.section().toString(), Tables.of(results));
        }
        Optional<String> chart = Chart.of(sections);
        if (chart.isPresent()) {
            pages.replace("chart", "![Tutti's time over the fastest peer's](" + CHART + ")\n");
            Files.writeString(files.getFirst().resolveSibling(CHART), chart.get());
        }
        for (Map.Entry<Path, String> page : pages.texts.entrySet()) {
            Files.writeString(page.getKey(), page.getValue());
        }
    }

    /** Fills the part of this name in each page that has it. */
    private void replace(String name, String content) {
        String begin = "<!-- begin " + name + " -->";
        String end = "<!-- end " + name + " -->";
        boolean found = false;
        for (Map.Entry<Path, String> page : texts.entrySet()) {
            String text = page.getValue();
            int from = text.indexOf(begin);
            int to = text.indexOf(end);
            if (from >= 0 && to > from) {
                page.setValue(text.substring(0, from) + begin + "\n\n" + content + "\n" + text.substring(to));
                found = true;
            }
        }
        if (!found) {
            throw new IllegalArgumentException(
                    "One of " + texts.keySet() + " needs the marks " + begin + " and " + end + ".");
        }
    }
}
