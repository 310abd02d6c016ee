// Lloyd's k-means on the rows of a CSV file of numbers, starting from the first k rows.
//
//     ./tutti run -n 4 examples/KMeans.java examples/data/digits.csv [k]

import dev.tutti.*;

void main(String[] args) {
    try (Job job = Tutti.join()) {
        Communicator world = job.world();
        try {
            require(args.length == 1 || args.length == 2, "usage: KMeans.java FILE.csv [k]");
            double[][] rows = Csv.read(Path.of(args[0]));
            String text = args.length == 2 ? args[1] : "10";
            int k = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
            require(
                    k >= 1 && k <= rows.length,
                    "k is %s, but must be from 1 to the %d rows",
                    text,
                    rows.length);
            cluster(world, share(world, rows), Arrays.copyOf(rows, k));
        } catch (IllegalArgumentException badInput) {
            if (world.rank() == 0) { // all ranks read the same input, so one speaks for them
                System.err.println(badInput.getMessage());
                System.exit(2);
            }
        }
    }
}

void cluster(Communicator world, double[][] rows, double[][] centres) {
    int k = centres.length;
    int width = centres[0].length;
    int[] cluster = new int[rows.length];
    Arrays.fill(cluster, -1);
    for (int pass = 1; ; pass++) {
        double[][] sums = new double[k][width];
        int[] sizes = new int[k];
        double inertia = 0;
        boolean moved = false;
        for (int i = 0; i < rows.length; i++) {
            int c = nearest(rows[i], centres);
            moved |= c != cluster[i];
            cluster[i] = c;
            sizes[c]++;
            inertia += distance(rows[i], centres[c]);
            for (int j = 0; j < width; j++) {
                sums[c][j] += rows[i][j];
            }
        }
        world.allreduce(Data.of(sums), Op.SUM);
        world.allreduce(Data.of(sizes), Op.SUM);
        if (!world.allreduce(moved, Op.LOR)) {
            inertia = world.allreduce(inertia, Op.SUM);
            if (world.rank() == 0) {
                IO.println("passes " + pass);
                IO.println(String.format(Locale.ROOT, "inertia %.3f", inertia));
                IO.println(
                        Arrays.stream(sizes)
                                .mapToObj(n -> " " + n)
                                .collect(Collectors.joining("", "sizes", "")));
            }
            return;
        }
        for (int c = 0; c < k; c++) {
            int size = sizes[c];
            if (size > 0) { // an empty cluster keeps its centre
                centres[c] = Arrays.stream(sums[c]).map(sum -> sum / size).toArray();
            }
        }
    }
}

int nearest(double[] row, double[][] centres) {
    int best = 0;
    double least = Double.POSITIVE_INFINITY;
    for (int c = 0; c < centres.length; c++) {
        double distance = distance(row, centres[c]);
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    return best;
}

double distance(double[] a, double[] b) {
    double sum = 0;
    for (int j = 0; j < a.length; j++) {
        sum += (a[j] - b[j]) * (a[j] - b[j]);
    }
    return sum;
}

double[][] share(Communicator world, double[][] rows) {
    long count = rows.length;
    return Arrays.copyOfRange(
            rows,
            (int) (count * world.rank() / world.size()),
            (int) (count * (world.rank() + 1) / world.size()));
}

void require(boolean condition, String problem, Object... details) {
    if (!condition) {
        throw new IllegalArgumentException(problem.formatted(details));
    }
}
