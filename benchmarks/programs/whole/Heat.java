import dev.tutti.CartesianCommunicator;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Grid;
import dev.tutti.Op;
import dev.tutti.PersistentRequest;
import dev.tutti.Request;
import dev.tutti.SendMode;

/**
 * Heat spreading over a plate, on a Cartesian grid of ranks. Persistent requests exchange the edges, of which the
 * columns are strided, and every tenth step reduces the heat along one row to rank 0.
 */
final class Heat {
    private static final int SIDE = 192;
    private static final int WIDTH = SIDE + 2;
    private static final int REPORT = 10;

    /** Where the edges start, and the halos beside them: left, right, top, bottom. */
    private static final int[] EDGES = {WIDTH + 1, WIDTH + SIDE, WIDTH + 1, SIDE * WIDTH + 1};

    private static final int[] HALOS = {WIDTH, WIDTH + SIDE + 1, 1, (SIDE + 1) * WIDTH + 1};

    private Heat() {}

    static double run(Communicator world, int steps) {
        try (CartesianCommunicator plate = world.cartesian(Grid.balance(world.size(), 0, 0), new boolean[2])) {
            double[][] fields = new double[2][WIDTH * WIDTH];
            for (int i = 1; i <= SIDE; i++) {
                for (int j = 1; j <= SIDE; j++) {
                    fields[0][i * WIDTH + j] = 1 + plate.rank() + (i + j) % 7;
                }
            }
            PersistentRequest[][] exchanges = {exchange(plate, fields[0]), exchange(plate, fields[1])};
            double total = 0;
            for (int step = 0; step < steps; step++) {
                for (PersistentRequest request : exchanges[step % 2]) {
                    request.start();
                }
                Request.awaitAll(exchanges[step % 2]);
                spread(fields[step % 2], fields[1 - step % 2]);
                if (step % REPORT == 0) {
                    total += plate.reduce(middleRow(fields[1 - step % 2]), Op.SUM, 0);
                }
            }
            for (PersistentRequest[] exchange : exchanges) {
                for (PersistentRequest request : exchange) {
                    request.close();
                }
            }
            return total;
        }
    }

    private static PersistentRequest[] exchange(CartesianCommunicator plate, double[] field) {
        Datatype column = Datatype.vector(SIDE, 1, WIDTH, Datatype.DOUBLE);
        PersistentRequest[] requests = new PersistentRequest[8];
        for (int side = 0; side < 4; side++) {
            int peer = plate.grid().neighbor(side / 2, side % 2 == 0 ? -1 : 1);
            Data halo = Data.of(field, HALOS[side], SIDE);
            Data edge = Data.of(field, EDGES[side], SIDE);
            requests[side] = plate.persistentRecv(side < 2 ? halo.as(1, column) : halo, peer, 0);
            requests[4 + side] = plate.persistentSend(side < 2 ? edge.as(1, column) : edge, peer, 0, SendMode.STANDARD);
        }
        return requests;
    }

    private static void spread(double[] from, double[] to) {
        for (int i = 1; i <= SIDE; i++) {
            for (int j = i * WIDTH + 1, end = j + SIDE; j < end; j++) {
                to[j] = 0.2 * (from[j] + from[j - 1] + from[j + 1] + from[j - WIDTH] + from[j + WIDTH]);
            }
        }
    }

    private static double middleRow(double[] field) {
        double sum = 0;
        for (int j = 1; j <= SIDE; j++) {
            sum += field[SIDE / 2 * WIDTH + j];
        }
        return sum;
    }
}
