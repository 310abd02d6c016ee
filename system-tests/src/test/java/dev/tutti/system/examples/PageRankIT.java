package dev.tutti.system.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.tutti.system.Checkout;
import dev.tutti.system.Command;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The example is a compact source file, so this also shows that the records of such a file can be encoded. */
class PageRankIT {
    private static final int PAGES = 20_000;
    private static final int REACH = 1_500;

    @Test
    void theBestPagesAreThoseOfOneThread() {
        double[] scores = sequentialScores();
        List<Integer> best = IntStream.range(0, PAGES)
                .boxed()
                .sorted(Comparator.comparingDouble(page -> -scores[page]))
                .toList();
        List<String> lines = Command.tutti("run", "-n", 3, Checkout.ROOT.resolve("examples/PageRank.java"))
                .run()
                .succeeded()
                .lines();
        assertThat(lines).hasSize(6);
        for (int place = 0; place < 5; place++) {
            String[] words = lines.get(1 + place).split(" ", -1);
            assertThat(Integer.parseInt(words[1])).isEqualTo(best.get(place));
            assertThat(Double.parseDouble(words[2])).isCloseTo(scores[best.get(place)], within(2e-9));
        }
    }

    private static double[] sequentialScores() {
        int[][] links = new int[PAGES][];
        for (int page = 0; page < PAGES; page++) {
            SplittableRandom random = new SplittableRandom(page);
            links[page] = random.ints(random.nextInt(10), Math.max(0, page - REACH), Math.min(PAGES, page + REACH))
                    .toArray();
        }
        double[] scores = new double[PAGES];
        Arrays.fill(scores, 1.0 / PAGES);
        for (int pass = 0; pass < 150; pass++) {
            double[] followed = new double[PAGES];
            for (int page = 0; page < PAGES; page++) {
                for (int target : links[page]) {
                    followed[target] += 0.85 * scores[page] / links[page].length;
                }
            }
            // Whoever follows no link jumps to any page.
            double jumped = (1 - Arrays.stream(followed).sum()) / PAGES;
            Arrays.setAll(scores, page -> followed[page] + jumped);
        }
        return scores;
    }
}
