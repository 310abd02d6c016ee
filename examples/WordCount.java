// Prints the ten most frequent words of a text. Rank 0 deals out the lines, each rank counts its
// own, and a reduction
// merges the maps.
//
//     ./tutti run -n 4 examples/WordCount.java LICENSE

import dev.tutti.*;

static final Pattern WORD = Pattern.compile("\\p{L}[\\p{L}\\p{M}]*");

void main(String[] args) throws IOException {
    if (args.length != 1) {
        throw new IllegalArgumentException("usage: WordCount.java FILE");
    }
    try (Job job = Tutti.join()) {
        Communicator world = job.world();
        String text =
                world.scatter(world.rank() == 0 ? deal(Path.of(args[0]), world.size()) : null, 0);

        Map<String, Long> counts =
                WORD.matcher(text.toLowerCase(Locale.ROOT))
                        .results()
                        .collect(Collectors.groupingBy(MatchResult::group, Collectors.counting()));

        world.reduce(Codec.map(Codec.STRING, Codec.LONG), counts, this::add, 0)
                .ifPresent(this::print);
    }
}

String[] deal(Path file, int ranks) throws IOException {
    List<String> lines = Files.readAllLines(file);
    long count = lines.size();
    return IntStream.range(0, ranks)
            .mapToObj(
                    r ->
                            String.join(
                                    "\n",
                                    lines.subList(
                                            (int) (count * r / ranks),
                                            (int) (count * (r + 1) / ranks))))
            .toArray(String[]::new);
}

Map<String, Long> add(Map<String, Long> left, Map<String, Long> right) {
    right.forEach((word, count) -> left.merge(word, count, Long::sum));
    return left;
}

void print(Map<String, Long> counts) {
    counts.entrySet().stream()
            .sorted(
                    Map.Entry.<String, Long>comparingByValue()
                            .reversed()
                            .thenComparing(Map.Entry.comparingByKey()))
            .limit(10)
            .forEach(entry -> IO.println(entry.getValue() + " " + entry.getKey()));
}
