package dev.tutti.tools.picture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.tools.picture.Chart.Point;
import dev.tutti.tools.picture.Chart.Series;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class ChartPageTest {
    @Test
    void bothAxesAreLogarithmic() {
        Series line = series("line", 8, 1e3, 128, 1e4, 2048, 1e5);

        assertThat(page("title", line))
                .contains("cx=\"3%\" cy=\"100%\"", "cx=\"50%\" cy=\"50%\"", "cx=\"97%\" cy=\"0%\"")
                .contains(">128 B</text>", ">10 &#181;s</text>", ">100.00</td>");
    }

    @Test
    void noBytesAndNoTimeHaveAPlace() {
        assertThat(page("title", series("line", 0, 0, 8, 0))).doesNotContain("NaN", "Infinity");
        assertThat(ChartPage.of("title", List.of(), List.of(new Chart("none", List.of(), List.of("nothing ran")))))
                .contains("nothing ran");
    }

    @Test
    void usersTextStaysTextAndNothingIsLoaded() {
        String text = "\"><script src=x>&{}$1";

        assertThat(page(text, series(text, 8, 1, 16, 2)))
                .contains("&#34;&#62;&#60;script src=x&#62;&#38;{}$1")
                .doesNotContain("<script", "http:", "https:", "url(", "href");
    }

    private static String page(String text, Series line) {
        return ChartPage.of(text, List.of(text), List.of(new Chart(text, List.of(line), List.of(text))));
    }

    private static Series series(String name, double... bytesAndNanos) {
        Series series = new Series(name, new TreeMap<>());
        for (int i = 0; i < bytesAndNanos.length; i += 2) {
            series.points().put((long) bytesAndNanos[i], new Point(bytesAndNanos[i + 1], false));
        }
        return series;
    }
}
