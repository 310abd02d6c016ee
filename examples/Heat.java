// Heat flows through a square plate whose left edge is held at 100 degrees and whose other edges
// are held at 0.
// Each rank holds a strip of columns, and swaps its outer ones with its neighbours before every
// Jacobi step.
//
//     ./tutti run -n 4 examples/Heat.java

import dev.tutti.*;

static final int SIDE = 96;
static final int STEPS = 500;

void main() {
    try (Job job = Tutti.join()) {
        if (job.world().size() > SIDE) {
            throw new IllegalArgumentException(
                    "The plate has columns for at most " + SIDE + " ranks.");
        }
        CartesianCommunicator line = job.world().cartesian(new int[] {0}, new boolean[] {false});
        int left =
                line.grid()
                        .neighbor(
                                0, -1); // at the plate's edge: the null rank, with which nothing is
        // swapped
        int right = line.grid().neighbor(0, 1);

        // The strip, row by row, inside a border of one cell.
        int own = SIDE * (line.rank() + 1) / line.size() - SIDE * line.rank() / line.size();
        int width = own + 2;
        double[] now = new double[(SIDE + 2) * width];
        for (int row = 1; row <= SIDE && line.rank() == 0; row++) {
            now[row * width] = 100;
        }
        double[] next = now.clone();
        Datatype column = Datatype.vector(SIDE, 1, width, Datatype.DOUBLE);

        double change = 0;
        for (int step = 0; step < STEPS; step++) {
            double[] plate = now;
            IntFunction<Data> columnAt = j -> Data.of(plate, width + j, 1).as(1, column);
            line.sendrecv(columnAt.apply(1), left, 0, columnAt.apply(own + 1), right, 0);
            line.sendrecv(columnAt.apply(own), right, 0, columnAt.apply(0), left, 0);
            change = relax(plate, next, width);
            now = next;
            next = plate;
        }

        double sum = 0;
        for (int row = 1; row <= SIDE; row++) {
            sum += Arrays.stream(now, row * width + 1, row * width + 1 + own).sum();
        }
        sum = line.reduce(sum, Op.SUM, 0);
        change = line.reduce(change, Op.MAX, 0);
        if (line.rank() == 0) {
            IO.println(String.format(Locale.ROOT, "mean temperature %.6f", sum / (SIDE * SIDE)));
            IO.println(String.format(Locale.ROOT, "last change %.6f", change));
        }
    }
}

/** Sets each inner cell to the mean of its four neighbours, and returns the greatest change. */
double relax(double[] now, double[] next, int width) {
    double change = 0;
    for (int row = 1; row <= SIDE; row++) {
        for (int cell = row * width + 1; cell < (row + 1) * width - 1; cell++) {
            next[cell] =
                    (now[cell - 1] + now[cell + 1] + now[cell - width] + now[cell + width]) / 4;
            change = Math.max(change, Math.abs(next[cell] - now[cell]));
        }
    }
    return change;
}
