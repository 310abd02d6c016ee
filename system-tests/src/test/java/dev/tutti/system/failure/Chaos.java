package dev.tutti.system.failure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.system.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Runs jobs of {@link ChaosRank}s, and checks that none hangs, goes wrong or leaves anything behind. */
final class Chaos {
    private Chaos() {}

    /** Returns, for each kill and each rank that it made throw, the milliseconds between the two. */
    static List<Long> run(long seed, int size) throws IOException {
        Path memory = Files.createTempDirectory(Path.of("/dev/shm"), "chaos");
        List<Result> results;
        try (Ranks job = Ranks.local(
                size,
                _ -> Ranks.java(ChaosRank.class, seed)
                        .env("TUTTI_MCA_transport", seed % 2 == 0 ? "shm,tcp" : "tcp")
                        .env("TUTTI_MCA_transport_shm_directory", memory)
                        .env("TUTTI_MCA_job_timeout", "60s"))) {
            results = IntStream.range(0, size).mapToObj(job::result).toList();
            assertThat(memory).isEmptyDirectory();
        } finally {
            var _ = memory.toFile().delete();
        }
        List<Integer> victims = ChaosRank.victims(seed, size);
        String all = "seed " + seed + ": "
                + results.stream().map(result -> result.out() + result.err()).toList();
        assertThat(results.stream().map(Result::status))
                .as(all)
                .isEqualTo(IntStream.range(0, size)
                        .mapToObj(rank -> victims.contains(rank) ? 137 : 0)
                        .toList());
        List<String> history = said(
                results.stream()
                        .filter(result -> result.status() == 0)
                        .findAny()
                        .orElseThrow(),
                "agreed");
        List<Long> millis = new ArrayList<>();
        for (Result result : results) {
            List<String> agreed = said(result, "agreed");
            assertThat(agreed).as(all).isEqualTo(result.status() == 0 ? history : history.subList(0, agreed.size()));
            assertThat(said(result, "leftover")).as(all).isEmpty();
            assertThat(result.err()).as(all).isEmpty();
            for (String notice : said(result, "noticed")) {
                String[] rankAndTime = notice.split(" ", -1);
                List<String> killed = said(results.get(Integer.parseInt(rankAndTime[0])), "killed");
                assertThat(killed).as(all).hasSize(1);
                millis.add(Long.parseLong(rankAndTime[1]) - Long.parseLong(killed.getFirst()));
            }
        }
        return millis;
    }

    private static List<String> said(Result result, String word) {
        return result.lines().stream()
                .filter(line -> line.startsWith(word + " "))
                .map(line -> line.substring(word.length() + 1))
                .toList();
    }
}
