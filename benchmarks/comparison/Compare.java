import dev.tutti.mca.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "benchmarks/compare",
        description = "Measures Tutti beside its peers, and prints the tables.",
        showDefaultValues = true,
        sortOptions = false,
        usageHelpWidth = 110)
public final class Compare implements Callable<Integer> {
    @Parameters(paramLabel = "SECTION", description = "What to measure.")
    List<Section> sections = List.of(Section.values());

    @Option(names = "--save", description = "Replace these sections' saved results, and rewrite the pages from all.")
    boolean save;

    @Option(names = "--redraw", description = "Measure nothing: rewrite the pages from the saved results.")
    boolean redraw;

    @Option(names = "--programs", split = ",", paramLabel = "NAME", description = "The whole programs.")
    List<Program> programs = List.of(Program.values());

    @Option(names = "--ways", split = ",", paramLabel = "WAY", description = "How they run on Tutti.")
    List<Way> ways = List.of(Way.values());

    @Option(names = "--runs", description = "The runs of each whole program on each library.")
    int runs = 3;

    @Option(names = "--steps", description = "Replaces each whole program's own number of steps, unless 0.")
    int steps;

    @Option(
            names = "--collectives",
            split = ",",
            paramLabel = "NAME",
            description = "Any that 'tutti bench' knows, in place of each section's own.")
    List<String> collectives = List.of();

    @Option(
            names = "--sizes",
            split = ",",
            paramLabel = "SIZE",
            description = "One rank's block, in place of each section's own sizes.")
    List<String> sizes = List.of();

    @Option(names = "--peers", split = ",", paramLabel = "PEER", description = "Of openmpi, mpich and system.")
    List<Peer> peers = List.of(Peer.OPENMPI, Peer.MPICH);

    @Option(names = "--prefix", paramLabel = "PEER=DIR", description = "Where a peer is installed already.")
    Map<Peer, Path> prefixes = new EnumMap<>(Peer.class);

    @Option(names = "--variants", split = ",", paramLabel = "KIND", description = "Tutti's jobs.")
    List<Variant> variants = List.of(Variant.values());

    @Option(names = "--rounds", description = "The turns of each library in each cell.")
    int rounds = 9;

    @Option(names = "--millis", description = "The length of a turn; a warm-up is five turns.")
    int millis = 16;

    @Option(names = "--ranks", description = "Replaces each section's own number of ranks, unless 0.")
    int ranks;

    @Option(names = "--tutti", paramLabel = "WORD", description = "Add to Tutti's jobs, as in --tutti=-J-Xmx4g.")
    List<String> tuttiOptions = List.of();

    @Option(names = "--results", paramLabel = "DIR", description = "The saved results.")
    Path results = Workshop.CHECKOUT.resolve("benchmarks/results");

    @Option(names = "--page", paramLabel = "FILE", description = "The pages; the chart is written beside the first.")
    List<Path> pages = List.of(
            Workshop.CHECKOUT.resolve("docs/performance.md"), Workshop.CHECKOUT.resolve("docs/measurements.md"));

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Compare())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((error, _, _) -> {
                    System.err.println("compare: " + (error instanceof IOException ? error : error.getMessage()));
                    return error instanceof IllegalArgumentException ? 2 : 1;
                })
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (runs < 1 || rounds < 1 || millis < 1 || steps < 0 || ranks < 0 || ranks == 1) {
            throw new IllegalArgumentException(
                    "--runs, --steps, --rounds and --millis must be positive, and --ranks at least 2.");
        }
        if (!variants.contains(Variant.HEAP)) {
            throw new IllegalArgumentException("--variants needs heap, with which the others are compared.");
        }
        if (redraw) {
            Pages.rewrite(pages, Results.readAll(results));
            return 0;
        }
        if (!"off".equals(System.getenv("TUTTI_CACHE"))) {
            Workshop.run(Workshop.TUTTI, "cache");
        }
        try (Workshop workshop = new Workshop(prefixes)) {
            for (Section section : sections) {
                long start = System.nanoTime();
                Results measured = measure(section, workshop);
                System.err.println(section + " took " + (System.nanoTime() - start) / 1_000_000_000 + " s");
                if (measured.samples().isEmpty()) {
                    continue;
                }
                System.out.println("## " + section + "\n\n" + Tables.of(measured));
                System.out.println(Targets.table(List.of(measured)));
                if (save) {
                    measured.write(Files.createDirectories(results));
                    Pages.rewrite(pages, Results.readAll(results));
                }
            }
        }
        return 0;
    }

    private Results measure(Section section, Workshop workshop) throws IOException, InterruptedException {
        int size = ranks == 0 ? section.ranks : ranks;
        Trials trials = new Trials(workshop, size, rounds, millis);
        List<Sample> samples = switch (section) {
            case PROGRAMS, PROGRAMS_TCP, PROGRAMS_CROWDED -> coldRuns(section, size, workshop);
            case STARTUP ->
                trials.startup(peers.stream()
                        .filter(peer -> peer != Peer.MPICH)
                        .findFirst()
                        .orElse(Peer.OPENMPI));
            case WARMUP -> new Warmup(workshop, size, rounds, millis, tuttiOptions).run(cells(section));
            case SHM, FORMS, TCP, CROWDED, MPJ -> race(section, size, workshop);
            case OVERLAP -> trials.overlap(tuttiOptions);
            case CALLS -> trials.calls(collectives(section));
            case RESOURCES -> trials.resources();
        };
        return new Results(section, Machine.describe(size, workshop.takeVersions()), samples);
    }

    private List<Sample> coldRuns(Section section, int size, Workshop workshop)
            throws IOException, InterruptedException {
        ColdRuns cold = new ColdRuns(workshop, section, size, ways, peers, tuttiOptions);
        List<Sample> samples = new ArrayList<>();
        for (Program program : section.programs()) {
            if (programs.contains(program)) {
                samples.addAll(cold.run(program, steps == 0 ? program.steps(section) : steps, runs));
            }
        }
        return samples;
    }

    private List<Sample> race(Section section, int size, Workshop workshop) throws IOException, InterruptedException {
        List<Cell> cells = cells(section);
        try (Race race = new Race(rounds, millis)) {
            Lineup lineup = new Lineup(workshop, section, size, race);
            for (Variant variant : variants) {
                if (variant.runsIn(section)) {
                    lineup.addTutti(variant, cells, millis, tuttiOptions);
                }
            }
            if (section == Section.MPJ) {
                lineup.addMpjExpress();
            } else {
                lineup.add(peers);
            }
            return race.run(section, cells);
        }
    }

    private List<String> collectives(Section section) {
        return collectives.isEmpty() ? section.collectives() : collectives;
    }

    private List<Cell> cells(Section section) {
        List<String> blocks = sizes.isEmpty() ? section.sizes() : sizes;
        return Cell.matrix(
                collectives(section), blocks.stream().map(Units::parseBytes).toList());
    }
}
