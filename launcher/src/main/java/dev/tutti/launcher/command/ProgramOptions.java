package dev.tutti.launcher.command;

import dev.tutti.Rendezvous;
import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.placement.Hostfile;
import dev.tutti.launcher.placement.Node;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that each program of {@code prog1 : prog2} may have for itself. */
final class ProgramOptions {
    @Option(
            names = {"-n", "-np", "--np"},
            paramLabel = "RANKS",
            description =
                    "The number of ranks (default: one for each slot of the hosts, else for each core; for bench, 2).")
    @Nullable
    Integer ranks;

    @Option(names = "-J", paramLabel = "OPTION", description = "Give each rank's JVM an option, as in -J-Xmx2g.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = {"--host", "-host", "-H"},
            paramLabel = "HOST[:SLOTS],...",
            description = "Run on these hosts (default: those of the scheduler's job, else this one).")
    private List<String> hostLists = new ArrayList<>();

    @Option(
            names = {"--hostfile", "-hostfile", "--machinefile", "-machinefile"},
            paramLabel = "FILE",
            description = "Run on the hosts in a file of lines such as 'node1 slots=4'.")
    @Nullable
    Path hostfile;

    @Option(names = "-x", paramLabel = "NAME[=VALUE]", description = "Give every rank an environment variable.")
    List<String> exports = new ArrayList<>();

    /** MPICH's {@code -env}. Unlike those of {@code -x}, the first program's do not reach the others. */
    @Option(names = "--program-env", hidden = true)
    List<String> ownExports = new ArrayList<>();

    @Option(
            names = {"--wdir", "-wdir"},
            paramLabel = "DIR",
            description = "The ranks' working directory (default: the current one).")
    @Nullable
    Path directory;

    /** Refuses what is wrong on any hosts, before a program is compiled. */
    void check() {
        if (ranks != null && (ranks < 1 || ranks > Rendezvous.MAX_SIZE)) {
            throw new UsageException("-n " + ranks + ": one host runs from 1 to " + Node.MOST_RANKS
                    + " ranks, and a job at most " + Rendezvous.MAX_SIZE + ".");
        }
        for (String option : jvmOptions) {
            if (!option.startsWith("-") && !option.startsWith("@")) {
                throw new UsageException("-J " + option + ": not a JVM option. Write each as one word, as in -J-Xmx2g"
                        + " or -J--add-modules=jdk.incubator.vector.");
            }
        }
    }

    boolean namesHosts() {
        return hostfile != null || !hostLists.isEmpty();
    }

    /** Returns the hosts that it names. Given both options, {@code --host} picks from the file. */
    List<Node> nodes() {
        String list = String.join(",", hostLists);
        if (hostfile == null) {
            return Node.parseList(list);
        }
        return hostLists.isEmpty() ? Hostfile.read(hostfile) : Node.select(Hostfile.read(hostfile), list);
    }
}
