// Data-parallel softmax regression: each rank finds the gradient on its share of the rows, and an
// allreduce gives all
// ranks the same sum, so their copies of the weights stay equal.
//
// digits.csv has no labels. Here a row's label is which of the file's first ten rows lies nearest
// to it, so the
// accuracy tells how well that rule is learnt on the training rows, not how well digits are
// recognised.
//
//     ./tutti run -n 4 examples/Softmax.java examples/data/digits.csv

import dev.tutti.*;

static final int CLASSES = 10;
static final int PIXELS = 64;
static final int EPOCHS = 200;
static final double RATE = 1;

void main(String[] args) throws IOException {
    double[][] all = read(Path.of(args.length > 0 ? args[0] : "examples/data/digits.csv"));
    try (Job job = Tutti.join()) {
        Communicator world = job.world();
        double[][] rows =
                Arrays.copyOfRange(
                        all,
                        all.length * world.rank() / world.size(),
                        all.length * (world.rank() + 1) / world.size());
        int[] labels = Stream.of(rows).mapToInt(row -> best(c -> -distance(row, all[c]))).toArray();

        double[][] weights = new double[CLASSES][PIXELS + 1]; // the last is the bias
        for (int epoch = 0; epoch < EPOCHS; epoch++) {
            double[][] gradient = new double[CLASSES][PIXELS + 1];
            for (int i = 0; i < rows.length; i++) {
                double[] chances = predict(weights, rows[i]);
                for (int c = 0; c < CLASSES; c++) {
                    addTo(gradient[c], chances[c] - (c == labels[i] ? 1 : 0), rows[i]);
                }
            }
            world.allreduce(Data.of(gradient), Op.SUM);
            for (int c = 0; c < CLASSES; c++) {
                addTo(weights[c], -RATE / all.length, gradient[c]);
            }
        }

        double loss = 0;
        int right = 0;
        for (int i = 0; i < rows.length; i++) {
            double[] chances = predict(weights, rows[i]);
            loss -= Math.log(chances[labels[i]]);
            right += best(c -> chances[c]) == labels[i] ? 1 : 0;
        }
        loss = world.reduce(loss, Op.SUM, 0);
        right = world.reduce(right, Op.SUM, 0);
        if (world.rank() == 0) {
            IO.println(String.format(Locale.ROOT, "loss %.6f", loss / all.length));
            IO.println("right " + right + " of " + all.length);
        }
    }
}

double[] predict(double[][] weights, double[] row) {
    double[] scores = new double[CLASSES];
    for (int c = 0; c < CLASSES; c++) {
        for (int j = 0; j < row.length; j++) {
            scores[c] += weights[c][j] * row[j];
        }
    }
    double top = scores[best(c -> scores[c])];
    double[] odds = DoubleStream.of(scores).map(score -> Math.exp(score - top)).toArray();
    double total = DoubleStream.of(odds).sum();
    return DoubleStream.of(odds).map(odd -> odd / total).toArray();
}

void addTo(double[] sum, double factor, double[] values) {
    for (int j = 0; j < sum.length; j++) {
        sum[j] += factor * values[j];
    }
}

/** Returns the class with the highest score; of equals, the first. */
int best(IntToDoubleFunction score) {
    return IntStream.range(0, CLASSES)
            .reduce(0, (a, b) -> score.applyAsDouble(b) > score.applyAsDouble(a) ? b : a);
}

double distance(double[] a, double[] b) {
    return IntStream.range(0, PIXELS).mapToDouble(j -> (a[j] - b[j]) * (a[j] - b[j])).sum();
}

/** Returns each row's pixels, scaled to at most 1, and then a 1 for the bias. */
double[][] read(Path file) throws IOException {
    List<double[]> rows = new ArrayList<>();
    List<String> lines = Files.readAllLines(file);
    for (int n = 0; n < lines.size(); n++) {
        String line = lines.get(n).replaceAll("#(\\s.*|$)|[\\uFEFF\\s]", "");
        if (line.matches("(\\d{1,2},){" + (PIXELS - 1) + "}\\d{1,2}")) {
            rows.add(
                    Stream.of((line + ",16").split(","))
                            .mapToDouble(cell -> Integer.parseInt(cell) / 16.0)
                            .toArray());
        } else if (!line.isEmpty()) {
            throw new IOException(
                    file
                            + ", line "
                            + (n + 1)
                            + ": not "
                            + PIXELS
                            + " pixel counts between commas");
        }
    }
    if (rows.size() < CLASSES) {
        throw new IOException(
                file + " has " + rows.size() + " rows, but " + CLASSES + " are needed");
    }
    return rows.toArray(double[][]::new);
}
