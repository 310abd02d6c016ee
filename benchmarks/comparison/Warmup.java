import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Starts a fresh job for each cell, warms it up for one second and times it. A fully warm job is timed as soon as the
 * fresh one has ended: in turns between its turns, the fresh JIT compiler would gain time and slow the warm job.
 */
record Warmup(Workshop workshop, int ranks, int rounds, int millis, List<String> options) {
    static final String EARLY = "Tutti after 1 s";
    static final String WARM = "fully warm";

    private static final int SECOND_MILLIS = 1000;

    /** More turns would be more warm-up. */
    private static final int MOST_ROUNDS = 5;

    List<Sample> run(List<Cell> cells) throws IOException, InterruptedException {
        List<Sample> samples = new ArrayList<>();
        try (Race lasting = new Race(rounds, millis)) {
            Contestant warm = start(lasting, cells);
            lasting.rehearse(Section.WARMUP, cells);
            for (Cell cell : cells) {
                System.err.println("warmup " + (cells.indexOf(cell) + 1) + "/" + cells.size() + ": " + cell);
                warm.order("prepare", cell, millis * Race.TURNS_OF_WARMUP);
                try (Race single = new Race(rounds, millis)) {
                    Contestant fresh = start(single, cells);
                    fresh.order("begin", cell, SECOND_MILLIS);
                    for (int round = 0; round < Math.min(rounds, MOST_ROUNDS); round++) {
                        samples.add(turn(EARLY, fresh, cell, round));
                    }
                    fresh.order("finish", cell, 0);
                }
                for (int round = 0; round < Math.min(rounds, MOST_ROUNDS); round++) {
                    samples.add(turn(WARM, warm, cell, round));
                }
                warm.order("finish", cell, 0);
            }
        }
        return samples;
    }

    private Contestant start(Race race, List<Cell> cells) throws IOException, InterruptedException {
        return new Lineup(workshop, Section.WARMUP, ranks, race).addTutti(Variant.HEAP, cells, millis, options);
    }

    private Sample turn(String label, Contestant job, Cell cell, int round) throws IOException {
        return new Sample(label, cell, round, Sample.MICROSECONDS, job.order("time", cell, millis) / 1000);
    }
}
