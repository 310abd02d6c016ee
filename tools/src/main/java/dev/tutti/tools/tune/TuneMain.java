package dev.tutti.tools.tune;

import dev.tutti.Communicator;
import dev.tutti.Job;
import dev.tutti.Tutti;
import dev.tutti.coll.tuned.rules.JsonWriter;
import dev.tutti.coll.tuned.rules.RankDistribution;
import dev.tutti.coll.tuned.rules.Rules;
import dev.tutti.tools.picture.ProgressBar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The program that {@code tutti tune} runs on each rank. It takes the file or "", the time of one measurement, and the
 * cases.
 */
public final class TuneMain {
    private TuneMain() {}

    public static void main(String[] arguments) throws IOException {
        List<TuningCase> tuningCases =
                Stream.of(arguments).skip(2).map(TuningCase::parse).toList();
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            AlgorithmSearch search = new AlgorithmSearch(world, Duration.parse(arguments[1]));
            List<TuningResult> results = new ArrayList<>();
            showProgress(world, 0, tuningCases.size());
            for (TuningCase tuningCase : tuningCases) {
                results.add(search.run(tuningCase));
                showProgress(world, results.size(), tuningCases.size());
            }
            if (world.rank() == 0) {
                print(results);
                if (!arguments[0].isEmpty()) {
                    Rules rules = TuningResult.rules(results, world.size(), placement(world));
                    Files.writeString(Path.of(arguments[0]), JsonWriter.write(rules));
                    System.out.println("Rules written to " + arguments[0] + ": "
                            + rules.list().size());
                }
            }
        }
    }

    private static void showProgress(Communicator world, int done, int all) {
        if (world.rank() == 0) {
            ProgressBar.show(done, all);
        }
    }

    private static void print(List<TuningResult> results) {
        System.out.printf(
                "%-10s %10s %12s %12s  %s%n", "collective", "bytes", "microseconds", "over best", "best forced");
        for (TuningResult result : results) {
            System.out.printf(
                    Locale.ROOT,
                    "%-10s %10d %12.2f %12.2f  %s%n",
                    result.tuningCase().operation(),
                    result.tuningCase().bytes(),
                    result.stackNanos() / 1000,
                    result.ratio(),
                    result.best());
        }
        TuningResult worst = results.stream()
                .max(Comparator.comparingDouble(TuningResult::ratio))
                .orElseThrow();
        System.out.printf(
                Locale.ROOT,
                "At worst %.2f times the best forced algorithm: %s of %d bytes.%n",
                worst.ratio(),
                worst.tuningCase().operation(),
                worst.tuningCase().bytes());
    }

    private static RankDistribution placement(Communicator world) {
        long hosts = IntStream.range(0, world.size())
                .mapToObj(world::host)
                .distinct()
                .count();
        return hosts == 1
                ? RankDistribution.SINGLE_NODE
                : hosts == world.size() ? RankDistribution.ONE_PER_NODE : RankDistribution.ANY;
    }
}
