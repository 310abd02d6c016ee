import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A compiled C program under a peer's launcher, with the settings that serve that peer best. */
record NativeJob(String label, List<?> words, Map<String, String> environment) {
    /** The MPICH that is often the slower one, since it yields whenever it waits. */
    static final String YIELDING_MPICH = "MPICH";

    /** Returns a job for each setting of each peer. MPICH only spins, so it stays out where ranks outnumber cores. */
    static List<NativeJob> of(Workshop workshop, List<Peer> peers, Section section, int ranks, String source)
            throws IOException, InterruptedException {
        List<NativeJob> jobs = new ArrayList<>();
        for (Peer peer : peers) {
            if (peer != Peer.MPICH) {
                jobs.add(openMpi(workshop, peer, section.isOverTcp(), ranks, source));
            } else if (ranks <= Machine.CORES) {
                jobs.addAll(mpich(workshop, section.isOverTcp(), ranks, source));
            }
        }
        return jobs;
    }

    ProcessBuilder command(Object... arguments) {
        ProcessBuilder command = Workshop.command(words, List.of(arguments));
        command.environment().putAll(environment);
        return command;
    }

    private static NativeJob openMpi(Workshop workshop, Peer peer, boolean tcp, int ranks, String source)
            throws IOException, InterruptedException {
        String shared = workshop.version(peer).matches("[1-4]\\..*") ? "vader" : "sm";
        List<Object> words = new ArrayList<>(List.of(workshop.tool(peer, "mpiexec"), "-n", ranks));
        words.addAll(
                ranks > Machine.CORES
                        ? List.of("--oversubscribe", "--bind-to", "none", "--mca", "mpi_yield_when_idle", "1")
                        : List.of("--use-hwthread-cpus", "--bind-to", "hwthread", "--map-by", "core"));
        words.addAll(List.of("--mca", "pml", "ob1", "--mca", "btl", "self," + (tcp ? "tcp" : shared)));
        // Left to itself, Open MPI puts one host's windows in shared memory whatever the btl.
        words.addAll(List.of("--mca", "osc", tcp ? "^sm,ucx" : "sm"));
        words.addAll(List.of("--mca", "btl_tcp_if_include", "127.0.0.0/8"));
        words.add(workshop.compileC(peer, source));
        return new NativeJob(peer.label, words, Map.of());
    }

    private static List<NativeJob> mpich(Workshop workshop, boolean tcp, int ranks, String source)
            throws IOException, InterruptedException {
        workshop.version(Peer.MPICH);
        String launcher = workshop.tool(Peer.MPICH, "mpiexec");
        Path program = workshop.compileC(Peer.MPICH, source, "-DNEVER_YIELD");
        List<?> spinning = List.of(launcher, "-n", ranks, "-bind-to", "core", program);
        if (tcp) {
            Map<String, String> ofi = Map.of(
                    "MPIR_CVAR_NOLOCAL", "1",
                    "MPIR_CVAR_CH4_NETMOD", "ofi",
                    "FI_PROVIDER", "tcp",
                    "FI_TCP_IFACE", "lo",
                    "UCX_NET_DEVICES", "lo");
            return List.of(
                    new NativeJob("MPICH on UCX", spinning, ucx(true)), new NativeJob("MPICH on OFI", spinning, ofi));
        }
        List<?> yielding = List.of(launcher, "-n", ranks, "-bind-to", "core", workshop.compileC(Peer.MPICH, source));
        return List.of(
                new NativeJob(YIELDING_MPICH, yielding, ucx(false)),
                new NativeJob("MPICH spinning", spinning, ucx(false)));
    }

    private static Map<String, String> ucx(boolean tcp) {
        return Map.of(
                "MPIR_CVAR_NOLOCAL",
                tcp ? "1" : "0",
                "MPIR_CVAR_CH4_NETMOD",
                "ucx",
                "UCX_TLS",
                tcp ? "tcp,self" : "sm,self",
                "UCX_NET_DEVICES",
                "lo");
    }
}
