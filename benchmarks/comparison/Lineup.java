import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Starts each library's job for a section, with the settings that serve it best. */
record Lineup(Workshop workshop, Section section, int ranks, Race race) {
    void addTutti(Variant variant, List<Cell> cells, int millis, List<String> options)
            throws IOException, InterruptedException {
        if (variant == Variant.MIXED ? section != Section.SHM : variant == Variant.NATIVE && section == Section.MPJ) {
            return;
        }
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
                section == Section.TCP ? List.of("--mca", "transport", "tcp") : List.of(),
                crowded() || options.toString().contains("--bind-to") ? List.of() : List.of("--bind-to", "core"),
                variant.options,
                options));
        contestant.awaitAnswer("its start");
    }

    void add(Peer peer) throws IOException, InterruptedException {
        if (peer != Peer.MPICH) {
            addOpenMpi(peer);
        } else if (!crowded()) {
            addMpich();
        }
    }

    void addMpjExpress() throws IOException, InterruptedException {
        Contestant contestant = enter("MPJ Express");
        MpjExpress.start(contestant, ranks, workshop);
        contestant.awaitAnswer("its start");
    }

    private void addOpenMpi(Peer peer) throws IOException, InterruptedException {
        String shared = workshop.version(peer).matches("[1-4]\\..*") ? "vader" : "sm";
        Contestant contestant = enter(peer.label);
        contestant.start(Workshop.command(
                List.of(workshop.tool(peer, "mpiexec"), "-n", ranks),
                crowded()
                        ? List.of("--oversubscribe", "--bind-to", "none", "--mca", "mpi_yield_when_idle", "1")
                        : List.of("--use-hwthread-cpus", "--bind-to", "hwthread", "--map-by", "core"),
                List.of("--mca", "pml", "ob1", "--mca", "btl", "self," + (section == Section.TCP ? "tcp" : shared)),
                // Left to itself, Open MPI puts one host's windows in shared memory whatever the btl.
                List.of("--mca", "osc", section == Section.TCP ? "^sm,ucx" : "sm"),
                List.of("--mca", "btl_tcp_if_include", "127.0.0.0/8"),
                List.of(workshop.compileC(peer, "bench.c"), "--turns", contestant.pipes)));
        contestant.awaitAnswer("its start");
    }

    private void addMpich() throws IOException, InterruptedException {
        workshop.version(Peer.MPICH);
        if (section == Section.TCP) {
            addMpich("MPICH on UCX", true, Map.of("MPIR_CVAR_NOLOCAL", "1", "UCX_TLS", "tcp,self"));
            addMpich(
                    "MPICH on OFI",
                    true,
                    Map.of(
                            "MPIR_CVAR_NOLOCAL",
                            "1",
                            "MPIR_CVAR_CH4_NETMOD",
                            "ofi",
                            "FI_PROVIDER",
                            "tcp",
                            "FI_TCP_IFACE",
                            "lo"));
        } else {
            addMpich("MPICH", false, Map.of("UCX_TLS", "sm,self"));
            addMpich("MPICH spinning", true, Map.of("UCX_TLS", "sm,self"));
        }
    }

    private void addMpich(String label, boolean spinning, Map<String, String> settings)
            throws IOException, InterruptedException {
        Contestant contestant = enter(label);
        Path program = workshop.compileC(Peer.MPICH, "bench.c", spinning ? "-DNEVER_YIELD" : "-UNEVER_YIELD");
        ProcessBuilder command = Workshop.command(
                List.of(workshop.tool(Peer.MPICH, "mpiexec"), "-n", ranks, "-bind-to", "core"),
                List.of(program, "--turns", contestant.pipes));
        command.environment().putAll(Map.of("MPIR_CVAR_CH4_NETMOD", "ucx", "UCX_NET_DEVICES", "lo"));
        command.environment().putAll(settings);
        contestant.start(command);
        contestant.awaitAnswer("its start");
    }

    private boolean crowded() {
        return ranks > Machine.CORES;
    }

    private Contestant enter(String label) throws IOException, InterruptedException {
        Contestant contestant = new Contestant(label, ranks, workshop.newFolder());
        race.enter(contestant);
        return contestant;
    }
}
