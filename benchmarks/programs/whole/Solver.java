import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.Request;
import java.util.Arrays;

/** Conjugate gradients on a Poisson grid. Each rank has a square of it, and each step exchanges the edge rows. */
final class Solver {
    static final int SIDE = 128;
    static final int WIDTH = SIDE + 2;
    static final int CELLS = WIDTH * WIDTH;

    /** It begins anew after so many steps, before the residual vanishes. */
    static final int RESTART = 200;

    static final int UPPER_HALO = 1;
    static final int FIRST_ROW = WIDTH + 1;
    static final int LAST_ROW = SIDE * WIDTH + 1;
    static final int LOWER_HALO = (SIDE + 1) * WIDTH + 1;
    static final int MIDDLE = CELLS / 2 + WIDTH / 2;

    private Solver() {}

    static double run(Communicator world, int steps) {
        int up = world.rank() > 0 ? world.rank() - 1 : Communicator.NULL_RANK;
        int down = world.rank() + 1 < world.size() ? world.rank() + 1 : Communicator.NULL_RANK;
        double[] x = new double[CELLS];
        double[] r = new double[CELLS];
        double[] p = new double[CELLS];
        double[] q = new double[CELLS];
        double rr = 0;
        for (int step = 0; step < steps; step++) {
            if (step % RESTART == 0) {
                rr = world.allreduce(begin(x, r, p), Op.SUM);
            }
            Request.awaitAll(
                    world.irecv(Data.of(p, UPPER_HALO, SIDE), up, 0),
                    world.irecv(Data.of(p, LOWER_HALO, SIDE), down, 0),
                    world.isend(Data.of(p, FIRST_ROW, SIDE), up, 0),
                    world.isend(Data.of(p, LAST_ROW, SIDE), down, 0));
            double alpha = rr / world.allreduce(apply(p, q), Op.SUM);
            double next = world.allreduce(advance(x, r, p, q, alpha), Op.SUM);
            turn(p, r, next / rr);
            rr = next;
        }
        return x[MIDDLE];
    }

    static double begin(double[] x, double[] r, double[] p) {
        Arrays.fill(x, 0);
        for (int i = 1; i <= SIDE; i++) {
            for (int j = i * WIDTH + 1, end = j + SIDE; j < end; j++) {
                r[j] = 1;
                p[j] = 1;
            }
        }
        return SIDE * SIDE;
    }

    static double apply(double[] p, double[] q) {
        double dot = 0;
        for (int i = 1; i <= SIDE; i++) {
            for (int j = i * WIDTH + 1, end = j + SIDE; j < end; j++) {
                q[j] = 4 * p[j] - p[j - 1] - p[j + 1] - p[j - WIDTH] - p[j + WIDTH];
                dot += p[j] * q[j];
            }
        }
        return dot;
    }

    static double advance(double[] x, double[] r, double[] p, double[] q, double alpha) {
        double dot = 0;
        for (int j = 0; j < x.length; j++) {
            x[j] += alpha * p[j];
            r[j] -= alpha * q[j];
            dot += r[j] * r[j];
        }
        return dot;
    }

    static void turn(double[] p, double[] r, double beta) {
        for (int j = 0; j < p.length; j++) {
            p[j] = r[j] + beta * p[j];
        }
    }
}
