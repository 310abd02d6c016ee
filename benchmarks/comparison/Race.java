import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Lets warm jobs take short turns at each cell, so that all of them meet the machine in the same state. */
final class Race implements AutoCloseable {
    static final int TURNS_OF_WARMUP = 5;

    /** A JVM compiles anew when it first meets a collective or a protocol, and these sizes show it all of them. */
    private static final List<Long> REHEARSED = List.of(0L, 8L, 1L << 10, 256L << 10);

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

    void rehearse(Section section, List<Cell> cells) throws IOException {
        System.err.println(section + " 0/" + cells.size() + ": warming up");
        for (Cell cell :
                cells.stream().filter(any -> REHEARSED.contains(any.bytes())).toList()) {
            for (Contestant contestant : contestants) {
                contestant.order("prepare", cell, millis * TURNS_OF_WARMUP);
                contestant.order("finish", cell, 0);
            }
        }
    }

    List<Sample> run(Section section, List<Cell> cells) throws IOException {
        List<Sample> samples = new ArrayList<>();
        int warmup = millis * TURNS_OF_WARMUP;
        rehearse(section, cells);
        for (Cell cell : cells) {
            System.err.println(section + " " + (cells.indexOf(cell) + 1) + "/" + cells.size() + ": " + cell);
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
