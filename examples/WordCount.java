// Prints the ten most frequent words of a text. Each rank counts those in its share of the lines,
// and a reduction merges the maps.
//
//     ./tutti run -n 4 examples/WordCount.java LICENSE

import dev.tutti.*;

static final Pattern WORD = Pattern.compile("\\p{L}[\\p{L}\\p{M}]*");

void main(String[] args) {
    if (args.length != 1) {
        throw new IllegalArgumentException("usage: WordCount.java FILE");
    }
    try (Job job = Tutti.join()) {
        Communicator world = job.world();
        Map<String, Long> counts =
                world.lines(Path.of(args[0]))
                        .flatMap(line -> WORD.matcher(line.toLowerCase(Locale.ROOT)).results())
                        .collect(Collectors.groupingBy(MatchResult::group, Collectors.counting()));

        world.reduce(Codec.map(Codec.STRING, Codec.LONG), counts, this::add, 0)
                .ifPresent(this::print);
    }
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
