import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** Starts each library's job for a race. Tutti has its default settings. */
record Lineup(Workshop workshop, Section section, int ranks, Race race) {
    Contestant addTutti(Variant variant, List<Cell> cells, int millis, List<String> options)
            throws IOException, InterruptedException {
        Contestant contestant = enter(variant.label);
        // The cells are named only so that the launcher refuses a bad one before anything is timed.
        contestant.start(Workshop.command(
                List.of(Workshop.TUTTI, "bench", "-n", ranks, "--turns", contestant.pipes),
                cells.stream().map(Cell::subject).distinct().toList(),
                "--sizes="
                        + cells.stream()
                                .map(cell -> "" + cell.bytes())
                                .distinct()
                                .collect(Collectors.joining(",")),
                "--warmup=" + millis * Race.TURNS_OF_WARMUP * 10 + "ms",
                section.tuttiOptions(),
                variant.options,
                options));
        contestant.awaitAnswer("its start");
        return contestant;
    }

    void add(List<Peer> peers) throws IOException, InterruptedException {
        for (NativeJob job : NativeJob.of(workshop, peers, section, ranks, "bench.c")) {
            Contestant contestant = enter(job.label());
            contestant.start(job.command("--turns", contestant.pipes));
            contestant.awaitAnswer("its start");
        }
    }

    void addMpjExpress() throws IOException, InterruptedException {
        Contestant contestant = enter("MPJ Express");
        MpjExpress.start(contestant, ranks, workshop);
        contestant.awaitAnswer("its start");
    }

    private Contestant enter(String label) throws IOException, InterruptedException {
        Contestant contestant = new Contestant(label, ranks, workshop.newFolder());
        race.enter(contestant);
        return contestant;
    }
}
