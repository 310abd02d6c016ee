import dev.tutti.mca.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    @Option(names = "--save", description = "Replace these sections' saved results, and rewrite the page from all.")
    boolean save;

    @Option(names = "--redraw", description = "Measure nothing: rewrite the page from the saved results.")
    boolean redraw;

    @Option(names = "--collectives", split = ",", paramLabel = "NAME", description = "Any that 'tutti bench' knows.")
    List<String> collectives = List.of("pingpong", "barrier", "bcast", "reduce", "allreduce", "allgather", "alltoall");

    @Option(names = "--sizes", split = ",", paramLabel = "SIZE", description = "One rank's block.")
    List<String> sizes = List.of("8", "128", "1KiB", "8KiB", "64KiB", "256KiB", "1MiB", "4MiB", "16MiB");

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

    @Option(names = "--tutti", paramLabel = "WORD", description = "Add to 'tutti bench', as in --tutti=-J-Xmx4g.")
    List<String> tuttiOptions = List.of();

    @Option(names = "--results", paramLabel = "DIR", description = "The saved results.")
    Path results = Workshop.CHECKOUT.resolve("benchmarks/results");

    @Option(names = "--page", paramLabel = "FILE", description = "The page; its chart is written beside it.")
    Path page = Workshop.CHECKOUT.resolve("docs/performance.md");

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
        if (rounds < 1 || millis < 1 || ranks < 0 || ranks == 1) {
            throw new IllegalArgumentException("--rounds and --millis must be positive, and --ranks at least 2.");
        }
        if (!variants.contains(Variant.HEAP)) {
            throw new IllegalArgumentException("--variants needs heap, with which the others are compared.");
        }
        if (redraw) {
            Page.rewrite(page, Results.readAll(results));
            return 0;
        }
        try (Workshop workshop = new Workshop(prefixes)) {
            for (Section section : sections) {
                Results measured = measure(section, workshop);
                System.out.println("## " + section + "\n\n" + Tables.of(measured));
                System.out.println(Targets.table(List.of(measured)));
                if (save) {
                    measured.write(Files.createDirectories(results));
                    Page.rewrite(page, Results.readAll(results));
                }
            }
        }
        return 0;
    }

    private Results measure(Section section, Workshop workshop) throws IOException, InterruptedException {
        int size = ranks == 0 ? section.ranks : ranks;
        Trials trials = new Trials(workshop, size, rounds, millis);
        List<Sample> samples = switch (section) {
            case SHM, TCP, CROWDED, MPJ -> race(section, size, workshop);
            case CALLS -> trials.calls(collectives);
            case STARTUP -> trials.startup();
            case RESOURCES -> trials.resources();
        };
        return new Results(section, Machine.describe(size, workshop.takeVersions()), samples);
    }

    private List<Sample> race(Section section, int size, Workshop workshop) throws IOException, InterruptedException {
        List<Cell> cells =
                Cell.matrix(collectives, sizes.stream().map(Units::parseBytes).toList());
        try (Race race = new Race(rounds, millis)) {
            Lineup lineup = new Lineup(workshop, section, size, race);
            for (Variant variant : variants) {
                lineup.addTutti(variant, cells, millis, tuttiOptions);
            }
            if (section == Section.MPJ) {
                lineup.addMpjExpress();
            } else {
                for (Peer peer : peers) {
                    lineup.add(peer);
                }
            }
            return race.run(section, cells);
        }
    }
}
