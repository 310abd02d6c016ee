import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Lets warm jobs take short turns at each cell, so that all of them meet the machine in the same state. */
final class Race implements AutoCloseable {
    static final int TURNS_OF_WARMUP = 5;

    /** Before its first cell of each collective a JVM has new code to compile. */
    private static final int FIRST_WARMUP = 3;

    private final int rounds;
    private final int millis;
    private final List<Contestant> contestants = new ArrayList<>();

    Race(int rounds, int millis) {
        this.rounds = rounds;
        this.millis = millis;
    }

    void enter(Contestant contestant) {
        contestants.add(contestant);
    }

    List<Sample> run(Section section, List<Cell> cells) throws IOException {
        List<Sample> samples = new ArrayList<>();
        String previous = "";
        for (Cell cell : cells) {
            System.err.println(section + " " + (cells.indexOf(cell) + 1) + "/" + cells.size() + ": " + cell);
            int warmup = millis * TURNS_OF_WARMUP * (cell.subject().equals(previous) ? 1 : FIRST_WARMUP);
            previous = cell.subject();
            for (Contestant contestant : contestants) {
                contestant.order("prepare", cell, warmup);
            }
            for (int round = 0; round < rounds; round++) {
                for (Contestant contestant : round % 2 == 0 ? contestants : contestants.reversed()) {
                    double micros = contestant.order("time", cell, millis) / 1000;
                    samples.add(new Sample(contestant.label, cell, round, Sample.MICROSECONDS, micros));
                }
            }
            for (Contestant contestant : contestants) {
                contestant.order("finish", cell, 0);
            }
        }
        return samples;
    }

    @Override
    public void close() throws IOException, InterruptedException {
        for (Contestant contestant : contestants) {
            contestant.close();
        }
    }
}
