// K-means that outlives its ranks. All hold the centres and can read every row, so when one dies
// the others share the rows anew and repeat the pass. RANK@PASS has that rank die in that pass, as
// under kill -9.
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
            int rank = job.world().rank();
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
    double[][] centres = Arrays.copyOf(rows, K);
    for (int pass = 1; ; pass++) {
        if (diesIn.test(pass)) {
            Runtime.getRuntime().halt(137);
        }
        Totals totals = addUp(team, rows, centres);
        while (!share(team, totals)) {
            try (Communicator failed = team) {
                team = failed.shrink();
            }
            say(team, "pass " + pass + ": going on with " + team.size() + " ranks");
            totals = addUp(team, rows, centres);
        }
        double[][] next = centres.clone();
        for (int c = 0; c < K; c++) {
            int size = totals.sizes()[c];
            if (size > 0) { // an empty cluster keeps its centre
                next[c] = Arrays.stream(totals.sums()[c]).map(sum -> sum / size).toArray();
            }
        }
        if (Arrays.deepEquals(next, centres)) {
            say(team, "passes " + pass);
            say(team, String.format(Locale.ROOT, "inertia %.3f", totals.inertia()[0]));
            say(
                    team,
                    Arrays.stream(totals.sizes())
                            .mapToObj(n -> " " + n)
                            .collect(Collectors.joining("", "sizes", "")));
            return;
        }
        centres = next;
    }
}

/** Sums the totals of all ranks, and returns whether every survivor has the result. */
boolean share(Communicator team, Totals totals) {
    boolean complete = true;
    try {
        team.allreduce(Data.of(totals.sums()), Op.SUM);
        team.allreduce(Data.of(totals.sizes()), Op.SUM);
        team.allreduce(Data.of(totals.inertia()), Op.SUM);
    } catch (RankFailedException e) {
        team.revoke(); // no rank goes on waiting for this one
        complete = false;
    }
    return team.agree(complete); // a collective may succeed on some ranks and fail on others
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
