// Ranks the pages of a made-up web. Each rank holds a run of the pages, and most links lead to a
// page nearby. So in each pass a rank has shares for only a few others, which do not know that, and
// exchange delivers them.
//
//     ./tutti run -n 4 examples/PageRank.java

import dev.tutti.*;

static final int PAGES = 20_000;
static final int REACH = 1_500;
static final double DAMPING = 0.85;
static final double TOLERANCE = 1e-9;

/** What one rank's pages pass on to those of another. */
record Shares(int[] pages, double[] amounts) {}

record Score(int page, double value) {}

void main() {
    try (Job job = Tutti.join()) {
        Communicator world = job.world();
        int perRank = Math.ceilDiv(PAGES, world.size());
        int first = Math.min(PAGES, world.rank() * perRank);
        int[][] links =
                IntStream.range(first, Math.min(PAGES, first + perRank))
                        .mapToObj(this::linksOf)
                        .toArray(int[][]::new);
        // The pages that this rank links to, by the rank that holds them.
        Map<Integer, int[]> targets =
                Stream.of(links)
                        .flatMapToInt(IntStream::of)
                        .distinct()
                        .boxed()
                        .collect(
                                Collectors.groupingBy(
                                        page -> page / perRank,
                                        Collectors.collectingAndThen(
                                                Collectors.toList(), this::toArray)));

        double[] scores = new double[links.length];
        Arrays.fill(scores, 1.0 / PAGES);
        int passes = 0;
        for (double change = 1; change > TOLERANCE; passes++) {
            change = world.allreduce(pass(world, first, links, targets, scores), Op.SUM);
        }

        List<Score> own =
                IntStream.range(0, scores.length)
                        .mapToObj(i -> new Score(first + i, scores[i]))
                        .toList();
        List<List<Score>> all =
                world.gather(Codec.list(Codec.record(Score.class)), best(own.stream()), 0);
        if (world.rank() == 0) {
            IO.println("passes " + passes);
            for (Score score : best(all.stream().flatMap(List::stream))) {
                IO.println(String.format(Locale.ROOT, "page %d %.9f", score.page(), score.value()));
            }
        }
    }
}

/** Replaces the scores of this rank's pages by the next ones, and returns how much they changed. */
double pass(
        Communicator world,
        int first,
        int[][] links,
        Map<Integer, int[]> targets,
        double[] scores) {
    // The pages within reach, from the first one's lowest link to the last one's highest.
    int lowest = first - REACH;
    double[] passedOn = new double[links.length + 2 * REACH];
    double withoutLinks = 0;
    for (int i = 0; i < links.length; i++) {
        withoutLinks += links[i].length == 0 ? scores[i] : 0;
        for (int page : links[i]) {
            passedOn[page - lowest] += scores[i] / links[i].length;
        }
    }
    Map<Integer, Shares> byDestination = new HashMap<>();
    targets.forEach(
            (rank, pages) -> {
                double[] amounts = new double[pages.length];
                Arrays.setAll(amounts, i -> passedOn[pages[i] - lowest]);
                byDestination.put(rank, new Shares(pages, amounts));
            });

    double[] received = new double[scores.length];
    for (Shares shares : world.exchange(Codec.record(Shares.class), byDestination).values()) {
        for (int i = 0; i < shares.pages().length; i++) {
            received[shares.pages()[i] - first] += shares.amounts()[i];
        }
    }

    // A page without links shares its score among all.
    double base = (1 - DAMPING + DAMPING * world.allreduce(withoutLinks, Op.SUM)) / PAGES;
    double change = 0;
    for (int i = 0; i < scores.length; i++) {
        double next = base + DAMPING * received[i];
        change += Math.abs(next - scores[i]);
        scores[i] = next;
    }
    return change;
}

/** Makes up to nine links, which are the same whichever rank holds the page. */
int[] linksOf(int page) {
    SplittableRandom random = new SplittableRandom(page);
    return random.ints(random.nextInt(10), Math.max(0, page - REACH), Math.min(PAGES, page + REACH))
            .toArray();
}

int[] toArray(List<Integer> pages) {
    return pages.stream().mapToInt(page -> page).toArray();
}

List<Score> best(Stream<Score> scores) {
    return scores.sorted(Comparator.comparingDouble(Score::value).reversed()).limit(5).toList();
}
