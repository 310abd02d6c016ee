package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.ConfigurationException;
import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.Environment;
import dev.tutti.runtime.bootstrap.spawn.Invitation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Finds the job that a process was started in: by Tutti's own variables, else by the innermost {@link Launcher}'s. */
public final class Launchers {
    static final String FOLDER = "TUTTI_RENDEZVOUS_FOLDER";
    static final String OTHER_WAY = "With TUTTI_RENDEZVOUS and TUTTI_SECRET, a job needs no such exchange.";

    /** The ranks of launchers that give no way to find the job: PMIx's, Cray's, MVAPICH's, and a filtered srun's. */
    private static final List<String> OTHER_RANKS =
            List.of("PMIX_RANK", "PALS_RANKID", "ALPS_APP_PE", "MV2_COMM_WORLD_RANK", "SLURM_PROCID");

    /** From here up, Linux gives no port to a socket that asks for any, and people seldom choose one. */
    private static final int FIRST_SPARE_PORT = 61_000;

    private static final int SPARE_PORTS = 65_536 - FIRST_SPARE_PORT;

    private record PortAnswer(Environment asker, Optional<JobLocator> job) {}

    /** What a PMI port has told this process. MPICH's launcher crashes if a process opens more sessions. */
    private static volatile @Nullable PortAnswer portAnswer;

    private final Environment environment;
    private final LinuxProcess self;

    private Launchers(Environment environment, LinuxProcess self) {
        this.environment = environment;
        this.self = self;
    }

    /** Returns nothing for a process that is a world of one. */
    public static Optional<JobLocator> locate(Environment environment) {
        return locate(environment, Path.of("/proc/self"));
    }

    /** As {@link #locate(Environment)}, for the process that has this folder in {@code /proc}. */
    public static Optional<JobLocator> locate(Environment environment, Path process) {
        if (environment.get(Environment.RANK).isEmpty()) {
            String size = environment.get(Environment.SIZE);
            if (size.isEmpty()) {
                return new Launchers(environment, new LinuxProcess(process)).find();
            } else if (size.equals("1") && environment.get(Environment.ADDRESS).isEmpty()) {
                return Optional.empty();
            }
        }
        return byOwnVariables(environment);
    }

    private static Optional<JobLocator> byOwnVariables(Environment environment) {
        Optional<Rendezvous> own = environment.rendezvous();
        String key = environment.get(Environment.DOMAIN);
        if (own.isPresent() && !key.isEmpty()) {
            // It learns its number from the ranks that it joins.
            Invitation invitation =
                    new Invitation(own.get().address(), key, true, own.get().size(), 0);
            return Optional.of(new JobLocator.Invited(
                    invitation, own.get().rank(), own.get().secret()));
        }
        return own.isEmpty()
                ? Optional.empty()
                : Optional.of(new JobLocator.KnownAddress(own.get(), environment.launched()));
    }

    private Optional<JobLocator> find() {
        List<Launcher> started = new ArrayList<>();
        for (Launcher launcher : Launcher.values()) {
            if (launcher.hasStarted(environment, self)) {
                started.add(launcher);
            }
        }
        Optional<JobLocator> job = switch (started.size()) {
            case 0 -> byOwnVariables(environment);
            case 1 -> locate(started.getFirst());
            default -> locate(Launcher.innermost(started, environment, self));
        };
        if (job.isEmpty()) {
            warnIfOneOfSeveral();
        }
        return job;
    }

    /** Ranks that each compute alone give a wrong answer that looks right. */
    private void warnIfOneOfSeveral() {
        List<String> signs = new ArrayList<>();
        for (Launcher launcher : Launcher.values()) {
            if (has(launcher.rank) && isAbove(launcher.size, 1) && !isLeftOver(launcher)) {
                signs.add(launcher.size + " = " + environment.get(launcher.size));
            }
        }
        for (String rank : OTHER_RANKS) {
            if (isAbove(rank, 0)) {
                signs.add(rank + " = " + environment.get(rank));
            }
        }
        if (!signs.isEmpty()) {
            LoggerFactory.getLogger(Launchers.class)
                    .warn(
                            "This process runs alone, as a world of one, although {}. For one job, start java with srun,"
                                    + " mpirun or tutti run, or set TUTTI_RANK, TUTTI_SIZE, TUTTI_RENDEZVOUS and"
                                    + " TUTTI_SECRET. If it is meant to run alone, set TUTTI_SIZE=1.",
                            String.join(" and ", signs));
        }
    }

    /** A batch script is one process, though it has the variables of the step that submitted it. */
    private boolean isLeftOver(Launcher launcher) {
        SlurmStep step = new SlurmStep(environment, self);
        return launcher == Launcher.SRUN ? !step.isOfSrun() : launcher == Launcher.PMI_FD && step.hasStalePmi();
    }

    private Optional<JobLocator> locate(Launcher launcher) {
        int rank = environment.number(launcher.rank);
        if (launcher != Launcher.PMI_PORT) {
            return locate(launcher, rank, environment.number(launcher.size), null);
        }
        PortAnswer known = portAnswer;
        if (known == null || !known.asker().equals(environment)) {
            known = new PortAnswer(environment, askPort(launcher, rank));
            portAnswer = known;
        }
        return known.job();
    }

    private Optional<JobLocator> askPort(Launcher launcher, int rank) {
        String address = environment.get("PMI_PORT");
        try {
            PmiPort port = new PmiPort(address, rank);
            if (port.size() == 1 || has(Environment.ADDRESS)) {
                port.finish();
            }
            return locate(launcher, rank, port.size(), port);
        } catch (IOException e) {
            throw new TuttiException(
                    "Rank " + rank + " cannot find its job through its launcher's PMI_PORT " + address + ": "
                            + e.getMessage() + ". Set " + Environment.SIZE + "=1 to run alone.",
                    e);
        }
    }

    private Optional<JobLocator> locate(Launcher launcher, int rank, int size, @Nullable PmiPort port) {
        if (rank < 0 || rank >= size || size > Rendezvous.MAX_SIZE) {
            throw new ConfigurationException(
                    launcher.rank + " = " + rank + " and " + launcher.size + " = " + size
                            + " do not fit: a job has up to " + Rendezvous.MAX_SIZE + " ranks, numbered from 0.",
                    null);
        } else if (size == 1) {
            return Optional.empty();
        } else if (has(Environment.ADDRESS)) {
            return Optional.of(atAddress(launcher, rank, size, environment.get(Environment.ADDRESS)));
        }
        return Optional.of(
                switch (launcher) {
                    case TORCHRUN -> atAddress(launcher, rank, size, master());
                    case OPEN_MPI ->
                        published(
                                rank,
                                size,
                                is("OMPI_COMM_WORLD_LOCAL_SIZE", size),
                                // Open MPI 4's namespaces repeat; the key that mpirun makes for each job does not.
                                file("PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"));
                    case PMI_PORT, PMI_FD ->
                        published(
                                rank,
                                size,
                                has("MPI_LOCALNRANKS") ? is("MPI_LOCALNRANKS", size) : is("SLURM_STEP_NUM_NODES", 1),
                                port == null ? PmiStore.onDescriptor(environment.number("PMI_FD")) : PmiStore.on(port));
                    case SRUN ->
                        published(
                                rank,
                                size,
                                is("SLURM_STEP_NUM_NODES", 1),
                                // Clusters may share a home folder, and a job that is requeued keeps its id. None of
                                // srun's ports will do: they differ between the nodes of a large or heterogeneous step.
                                file("SLURM_CLUSTER_NAME", "SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_RESTART_COUNT"));
                });
    }

    private JobLocator published(int rank, int size, boolean oneHost, AddressStore store) {
        return new PublishedAddress(rank, size, oneHost, environment.get(Environment.SECRET), store);
    }

    private JobLocator atAddress(Launcher launcher, int rank, int size, String address) {
        if (!has(Environment.SECRET)) {
            throw new ConfigurationException(
                    launcher.rank + " and " + launcher.size + " make this process rank " + rank + " of " + size
                            + ", but the environment lacks " + Environment.SECRET
                            + ". Give every rank the same random text, or set " + Environment.SIZE + "=1 to run alone.",
                    null);
        }
        return new JobLocator.KnownAddress(
                new Rendezvous(rank, size, address, environment.get(Environment.SECRET)), false);
    }

    /**
     * Where torchrun's agent keeps its own store on the port, the job takes a spare one. Jobs that share a host are
     * given neighbouring ports, so those must lead to different ones, and none may lead to its neighbour.
     */
    private String master() {
        String host = environment.get("MASTER_ADDR");
        int port = environment.number("MASTER_PORT");
        boolean taken = environment.get("TORCHELASTIC_USE_AGENT_STORE").equalsIgnoreCase("true");
        return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":"
                + (taken ? FIRST_SPARE_PORT + port % SPARE_PORTS : port);
    }

    private AddressStore file(String... idVariables) {
        String home = has("HOME") ? environment.get("HOME") : System.getProperty("user.home");
        return new AddressFile(
                has(FOLDER) ? Path.of(environment.get(FOLDER)) : Path.of(home, ".tutti", "jobs"),
                List.of(idVariables).stream().map(environment::get).toList().toString());
    }

    private boolean has(String name) {
        return !environment.get(name).isEmpty();
    }

    private boolean isAbove(String name, int least) {
        return has(name) && environment.get(name).matches("\\d{1,9}") && environment.number(name) > least;
    }

    private boolean is(String name, int value) {
        return environment.get(name).equals(Integer.toString(value));
    }
}
