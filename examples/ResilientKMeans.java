// K-means that outlives its ranks. All hold the centres and can read every row, so when one dies
// the others start a new one and repeat the pass. RANK@PASS has that rank die in that pass, as
// under kill -9; new ranks are numbered on from the last.
//
//     ./tutti run -n 4 --keep-going examples/ResilientKMeans.java examples/data/digits.csv \
//         [RANK@PASS]...

import dev.tutti.*;

static final int K = 10;

/**
 * What a pass adds up: each cluster's rows and their number, and the squared distances to the
 * centres.
 */
record Totals(double[][] sums, int[] sizes, double[] inertia) {}

/** All that a new rank needs to catch up. */
record Progress(int pass, double[][] centres) {}

static final Codec<Progress> PROGRESS = Codec.record(Progress.class);

void main(String[] args) {
    try (Job job = Tutti.join()) {
        try {
            require(args.length > 0, "usage: ResilientKMeans.java FILE.csv [RANK@PASS]...");
            List<String> deaths = List.of(args).subList(1, args.length);
            deaths.forEach(
                    death ->
                            require(
                                    death.matches("\\d+@\\d+"),
                                    death + " is not RANK@PASS, as in 2@5"));
            int rank = job.self().group().jobRanks()[0];
            double[][] rows = Csv.read(Path.of(args[0]));
            require(rows.length >= K, args[0] + " has fewer than " + K + " rows");
            cluster(job.world(), rows, pass -> deaths.contains(rank + "@" + pass));
        } catch (IllegalArgumentException badInput) {
            if (job.world().rank() == 0) { // all ranks read the same input, so one speaks for them
                System.err.println(badInput.getMessage());
                System.exit(2);
            }
        }
    }
}

void cluster(Communicator team, double[][] rows, IntPredicate diesIn) {
    int size = team.size();
    Progress progress = new Progress(1, Arrays.copyOf(rows, K));
    while (true) {
        Totals totals = null;
        try {
            progress = team.bcast(PROGRESS, progress, 0); // old ranks come before new ones
            if (diesIn.test(progress.pass())) {
                Runtime.getRuntime().halt(137);
            }
            totals = share(team, addUp(team, rows, progress.centres()));
        } catch (RankFailedException e) {
            team.revoke(); // no rank goes on waiting for this one
        }
        if (!team.agree(totals != null)) { // a collective may succeed on only some ranks
            team = replaceLost(team, size);
            say(team, "pass " + progress.pass() + ": going on with ranks " + team.group());
            continue;
        }
        double[][] centres = progress.centres();
        double[][] next = centres.clone();
        for (int c = 0; c < K; c++) {
            int members = totals.sizes()[c];
            if (members > 0) { // an empty cluster keeps its centre
                next[c] = Arrays.stream(totals.sums()[c]).map(sum -> sum / members).toArray();
            }
        }
        if (Arrays.deepEquals(next, centres)) {
            say(team, "passes " + progress.pass());
            say(team, String.format(Locale.ROOT, "inertia %.3f", totals.inertia()[0]));
            say(
                    team,
                    Arrays.stream(totals.sizes())
                            .mapToObj(n -> " " + n)
                            .collect(Collectors.joining("", "sizes", "")));
            return;
        }
        progress = new Progress(progress.pass() + 1, next);
    }
}

Communicator replaceLost(Communicator failed, int size) {
    Communicator survivors = failed.shrink();
    failed.close();
    try {
        Communicator whole = survivors.grow(size - survivors.size());
        survivors.close();
        return whole;
    } catch (TuttiException e) { // on all ranks, or on none
        say(survivors, "no new ranks: " + e.getMessage());
        return survivors;
    }
}

Totals share(Communicator team, Totals totals) {
    team.allreduce(Data.of(totals.sums()), Op.SUM);
    team.allreduce(Data.of(totals.sizes()), Op.SUM);
    team.allreduce(Data.of(totals.inertia()), Op.SUM);
    return totals;
}

Totals addUp(Communicator team, double[][] rows, double[][] centres) {
    Totals totals = new Totals(new double[K][rows[0].length], new int[K], new double[1]);
    for (int i = team.rank(); i < rows.length; i += team.size()) {
        double[] row = rows[i];
        int c =
                IntStream.range(0, K)
                        .reduce(
                                (a, b) ->
                                        distance(row, centres[b]) < distance(row, centres[a])
                                                ? b
                                                : a)
                        .orElseThrow();
        totals.sizes()[c]++;
        totals.inertia()[0] += distance(row, centres[c]);
        Arrays.setAll(totals.sums()[c], j -> totals.sums()[c][j] + row[j]);
    }
    return totals;
}

double distance(double[] a, double[] b) {
    double sum = 0;
    for (int j = 0; j < a.length; j++) {
        sum += (a[j] - b[j]) * (a[j] - b[j]);
    }
    return sum;
}

void say(Communicator team, String line) {
    if (team.rank() == 0) {
        IO.println(line);
    }
}

void require(boolean condition, String problem) {
    if (!condition) {
        throw new IllegalArgumentException(problem);
    }
}
