package dev.tutti.runtime.communicator;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.ConfigurationException;
import dev.tutti.runtime.progress.RankList;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The ranks' check that they have built the same stack. Either all pass, or all fail with the same message. */
final class Agreement {
    private static final String SEPARATOR = "\0";
    private static final int MOST_NAMED = 8;
    private static final Entry ABSENT = new Entry("absent", "");

    private record Entry(String value, String origin) {}

    private Agreement() {}

    /**
     * Compares hashes, and the whole text only if they differ.
     *
     * @param summary the values that must be alike, by name
     * @param origins the jars that some of them come from, by the same names, for the message alone
     * @param problem why this rank has no stack at all
     */
    static void require(
            Map<String, String> summary,
            Supplier<Map<String, String>> origins,
            Optional<String> problem,
            Function<byte[], List<byte[]>> allgather) {
        byte[] hash = hash(encode(summary, Map.of(), problem));
        boolean alike = allgather.apply(hash).stream().allMatch(other -> Arrays.equals(other, hash));
        if (alike && problem.isPresent()) {
            throw new ConfigurationException(problem.get(), null);
        }
        if (!alike) {
            throw new ConfigurationException(explain(allgather.apply(encode(summary, origins.get(), problem))), null);
        }
    }

    private static byte[] encode(Map<String, String> summary, Map<String, String> origins, Optional<String> problem) {
        StringJoiner text = new StringJoiner(SEPARATOR).add(problem.orElse(""));
        summary.forEach((name, value) -> text.add(name).add(value).add(origins.getOrDefault(name, "")));
        return text.toString().getBytes(UTF_8);
    }

    private static String explain(List<byte[]> texts) {
        List<Map<String, Entry>> summaries = new ArrayList<>();
        Set<String> names = new LinkedHashSet<>();
        for (byte[] text : texts) {
            String[] fields = new String(text, UTF_8).split(SEPARATOR, -1);
            if (!fields[0].isEmpty()) {
                return "Rank " + summaries.size() + " cannot make the communicator: " + fields[0];
            }
            Map<String, Entry> summary = new LinkedHashMap<>();
            for (int i = 1; i + 2 < fields.length; i += 3) {
                summary.put(fields[i], new Entry(fields[i + 1], fields[i + 2]));
            }
            names.addAll(summary.keySet());
            summaries.add(summary);
        }
        return names.stream()
                .flatMap(name -> difference(name, summaries).stream())
                .limit(MOST_NAMED)
                .collect(Collectors.joining(
                        "\n  ",
                        "The ranks of a communicator must have the same components, parameters and arguments, but"
                                + " differ in:\n  ",
                        ""));
    }

    private static Optional<String> difference(String name, List<Map<String, Entry>> summaries) {
        Map<String, List<Integer>> ranksByValue = new LinkedHashMap<>();
        for (int rank = 0; rank < summaries.size(); rank++) {
            ranksByValue
                    .computeIfAbsent(
                            summaries.get(rank).getOrDefault(name, ABSENT).value(), _ -> new ArrayList<>())
                    .add(rank);
        }
        if (ranksByValue.size() == 1) {
            return Optional.empty();
        }
        return Optional.of(ranksByValue.entrySet().stream()
                .limit(MOST_NAMED)
                .map(entry -> entry.getKey() + " on " + ranks(entry.getValue())
                        + from(summaries.get(entry.getValue().getFirst()).getOrDefault(name, ABSENT)))
                .collect(Collectors.joining("; ", name + ": ", "")));
    }

    private static String from(Entry entry) {
        return entry.origin().isEmpty() ? "" : " (from " + entry.origin() + ")";
    }

    private static String ranks(List<Integer> ranks) {
        return RankList.of(ranks, MOST_NAMED);
    }

    // FNV-1a: the ranks trust each other, and a cryptographic digest would slow a job of one to start.
    private static byte[] hash(byte[] bytes) {
        long hash = 0xcbf29ce484222325L;
        for (byte value : bytes) {
            hash = (hash ^ (value & 0xff)) * 0x100000001b3L;
        }
        return ByteBuffer.allocate(Long.BYTES).putLong(hash).array();
    }
}
