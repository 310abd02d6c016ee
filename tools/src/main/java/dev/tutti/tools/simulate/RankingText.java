package dev.tutti.tools.simulate;

import dev.tutti.tools.cost.ModelCall;
import dev.tutti.tools.simulate.Ranking.Excluded;
import dev.tutti.tools.simulate.Ranking.Timed;
import java.util.List;
import java.util.Locale;

/** Writes rankings for a terminal, or as CSV. */
public final class RankingText {
    private RankingText() {}

    public static String table(List<Ranking> rankings) {
        StringBuilder text = new StringBuilder();
        for (Ranking ranking : rankings) {
            String title = ranking.call().title();
            text.append(String.format(Locale.ROOT, "%n%-36s %16s %10s%n", title, "microseconds", "over best"));
            for (Timed entry : ranking.timed()) {
                text.append(row(ranking, entry)).append(mark(ranking, entry.variant()));
            }
            for (Excluded entry : ranking.excluded()) {
                text.append(String.format(Locale.ROOT, "  %-34s %s", entry.variant(), entry.reason()))
                        .append(mark(ranking, entry.variant()));
            }
            Timed hierarchical = ranking.hierarchical();
            if (hierarchical != null && !ranking.timed().isEmpty()) {
                text.append(row(ranking, hierarchical))
                        .append("  <- hierarchical's choice")
                        .append(System.lineSeparator());
            }
        }
        return text.toString();
    }

    /** Names need no quoting: tuned allows only letters, digits, _ and - in them, and a letter first. */
    public static String csv(List<Ranking> rankings) {
        StringBuilder text =
                new StringBuilder(String.format(Locale.ROOT, "collective,ranks,bytes,algorithm,microseconds,tuned%n"));
        for (Ranking ranking : rankings) {
            ModelCall call = ranking.call();
            for (Timed entry : ranking.timed()) {
                text.append(String.format(
                        Locale.ROOT,
                        "%s,%d,%d,%s,%.3f,%b%n",
                        call.kind(),
                        call.ranks(),
                        call.bytes(),
                        entry.variant(),
                        entry.nanos() / 1000,
                        entry.variant().equals(ranking.tuned())));
            }
        }
        return text.toString();
    }

    private static String row(Ranking ranking, Timed entry) {
        return String.format(
                Locale.ROOT, "  %-34s %16.2f %10.2f", entry.variant(), entry.nanos() / 1000, ranking.ratio(entry));
    }

    private static String mark(Ranking ranking, Variant variant) {
        return (variant.equals(ranking.tuned()) ? "  <- tuned's choice" : "") + System.lineSeparator();
    }
}
