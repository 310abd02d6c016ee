import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.SharedFile;
import dev.tutti.Tutti;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;

/**
 * Times a collective write of interleaved columns of doubles to a new file, as its twin {@code columns.c} does. The
 * arguments are the file, the MiB of each rank, the doubles in a column's width, and the number of writes. It prints the
 * milliseconds of the first write and the median of all, each by the slowest rank, without the opening and with no sync.
 */
public final class Columns {
    public static void main(String[] arguments) {
        Path path = Path.of(arguments[0]);
        int width = Integer.parseInt(arguments[2]);
        int rows = (Integer.parseInt(arguments[1]) << 20) / Double.BYTES / width;
        double[] millis = new double[Integer.parseInt(arguments[3])];
        try (Job job = Tutti.join()) {
            Communicator world = job.world();
            int rowLength = width * world.size();
            double[] mine = new double[rows * width];
            for (int i = 0; i < mine.length; i++) {
                mine[i] = (double) (i / width) * rowLength + world.rank() * width + i % width;
            }
            Datatype column = Datatype.vector(rows, width, rowLength, Datatype.DOUBLE);
            for (int turn = 0; turn < millis.length; turn++) {
                try (SharedFile file = world.openFile(path, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE)) {
                    file.setView((long) world.rank() * width * Double.BYTES, Datatype.DOUBLE, column);
                    world.barrier();
                    long start = System.nanoTime();
                    file.writeAll(SharedFile.at(0), Data.of(mine));
                    millis[turn] = world.allreduce((System.nanoTime() - start) / 1e6, Op.MAX);
                    if (turn == millis.length - 1) {
                        check(file, (long) world.rank() * mine.length, mine);
                    }
                }
            }
            double first = millis[0];
            Arrays.sort(millis);
            if (world.rank() == 0) {
                System.out.printf(Locale.ROOT, "%.1f %.1f%n", first, millis[millis.length / 2]);
            }
        }
    }

    /** Each double of the file holds its own index. */
    private static void check(SharedFile file, long first, double[] part) {
        file.sync();
        file.setView(0, Datatype.DOUBLE, Datatype.DOUBLE);
        file.read(SharedFile.at(first), Data.of(part));
        for (int i = 0; i < part.length; i++) {
            if (part[i] != first + i) {
                throw new IllegalStateException("Double " + (first + i) + " of the file is " + part[i]);
            }
        }
    }
}
