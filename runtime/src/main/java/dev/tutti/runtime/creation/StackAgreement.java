package dev.tutti.runtime.creation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.ConfigurationException;
import dev.tutti.base.stack.Selection;
import dev.tutti.runtime.collective.Allgatherer;
import dev.tutti.runtime.progress.RankList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Checks that all ranks have selected the same coll stack. Either all pass, or all fail with the same message. */
final class StackAgreement {
    private static final String SEPARATOR = "\0";
    private static final int MOST_NAMED = 8;
    private static final Entry ABSENT = new Entry("absent", "", false);

    /** A version is compared only among the ranks that have one. */
    private record Entry(String value, String origin, boolean version) {}

    private StackAgreement() {}

    /**
     * Compares hashes, and the whole text only if they differ.
     *
     * @param arguments what else must be alike, by name
     */
    static void require(Selection selection, Map<String, String> arguments, Allgatherer allgatherer) {
        long hash = 31 * selection.hash() + (arguments.isEmpty() ? 0 : Selection.hash(arguments));
        if (!allEqual(hash, selection.problem(), allgatherer)) {
            Map<String, String> summary = new LinkedHashMap<>(arguments);
            summary.putAll(selection.summary());
            compare(encode(summary, selection.versions(), selection.origins(), selection.problem()), allgatherer);
        }
    }

    /** Takes part in the check for a rank that could not select a stack, and throws. */
    static void refuse(String problem, Allgatherer allgatherer) {
        if (!allEqual(0, Optional.of(problem), allgatherer)) {
            compare(encode(Map.of(), Map.of(), Map.of(), Optional.of(problem)), allgatherer);
        }
    }

    /** Returns whether all ranks gave the same; throws if that includes a problem. */
    private static boolean allEqual(long hash, Optional<String> problem, Allgatherer allgatherer) {
        long mine = problem.isEmpty() ? hash : Selection.hash(Map.of("", problem.get()));
        for (long[] theirs : allgatherer.ofNumbers(mine)) {
            if (theirs[0] != mine) {
                return false;
            }
        }
        if (problem.isPresent()) {
            throw new ConfigurationException(problem.get(), null);
        }
        return true;
    }

    /** The hashes also differ where only some ranks have an algorithm or a transport, which is no fault. */
    private static void compare(byte[] mine, Allgatherer allgatherer) {
        Optional<String> fault = explain(allgatherer.ofBytes(mine));
        if (fault.isPresent()) {
            throw new ConfigurationException(fault.get(), null);
        }
    }

    private static byte[] encode(
            Map<String, String> summary,
            Map<String, String> versions,
            Map<String, String> origins,
            Optional<String> problem) {
        StringJoiner text = new StringJoiner(SEPARATOR).add(problem.orElse(""));
        summary.forEach((name, value) ->
                text.add(name).add(value).add(origins.getOrDefault(name, "")).add("false"));
        versions.forEach((name, value) ->
                text.add(name).add(value).add(origins.getOrDefault(name, "")).add("true"));
        return text.toString().getBytes(UTF_8);
    }

    private static Optional<String> explain(List<byte[]> texts) {
        List<Map<String, Entry>> summaries = new ArrayList<>();
        Set<String> names = new LinkedHashSet<>();
        for (byte[] text : texts) {
            String[] fields = new String(text, UTF_8).split(SEPARATOR, -1);
            if (!fields[0].isEmpty()) {
                return Optional.of("Rank " + summaries.size() + " cannot make the communicator: " + fields[0]);
            }
            Map<String, Entry> summary = new LinkedHashMap<>();
            for (int i = 1; i + 3 < fields.length; i += 4) {
                summary.put(fields[i], new Entry(fields[i + 1], fields[i + 2], Boolean.parseBoolean(fields[i + 3])));
            }
            names.addAll(summary.keySet());
            summaries.add(summary);
        }
        String differences = names.stream()
                .flatMap(name -> difference(name, summaries).stream())
                .limit(MOST_NAMED)
                .collect(Collectors.joining("\n  "));
        return differences.isEmpty()
                ? Optional.empty()
                : Optional.of("The ranks of a communicator must have the same components, parameters and arguments, but"
                        + " differ in:\n  " + differences);
    }

    private static Optional<String> difference(String name, List<Map<String, Entry>> summaries) {
        Map<String, List<Integer>> ranksByValue = new LinkedHashMap<>();
        boolean version = summaries.stream()
                .anyMatch(summary -> summary.getOrDefault(name, ABSENT).version());
        for (int rank = 0; rank < summaries.size(); rank++) {
            Entry entry = summaries.get(rank).getOrDefault(name, ABSENT);
            if (entry.version() == version) {
                ranksByValue
                        .computeIfAbsent(entry.value(), _ -> new ArrayList<>())
                        .add(rank);
            }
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
}
