package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.ConfigurationException;
import dev.tutti.Rendezvous;
import dev.tutti.runtime.bootstrap.Environment;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Finds the job that a process was started in. A launcher counts only if all the variables that it gives a rank are
 * there, so that a stray one changes nothing. Launchers nest, as {@code mpirun} does in Slurm: the innermost is first.
 */
public final class Launchers {
    static final String FOLDER = "TUTTI_RENDEZVOUS_FOLDER";
    static final String OTHER_WAY = "With TUTTI_RENDEZVOUS and TUTTI_SECRET, a job needs no such exchange.";

    /** Slurm numbers the steps that are no work of srun's, such as a batch script or salloc's shell, from here. */
    private static final long FIRST_SPECIAL_STEP = 0xfffffff0L;

    private enum Launcher {
        TORCHRUN("RANK", "WORLD_SIZE"),
        OPEN_MPI("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
        PMI("PMI_RANK", "PMI_SIZE"),
        SRUN("SLURM_PROCID", "SLURM_STEP_NUM_TASKS");

        private final String rank;
        private final String size;

        Launcher(String rank, String size) {
            this.rank = rank;
            this.size = size;
        }
    }

    private final Environment environment;

    private Launchers(Environment environment) {
        this.environment = environment;
    }

    /** Returns nothing for a process that is a world of one. */
    public static Optional<JobLocator> locate(Environment environment) {
        return new Launchers(environment).find();
    }

    private Optional<JobLocator> find() {
        if (environment.get(Environment.SIZE).equals("1") && !has(Environment.RANK) && !has(Environment.ADDRESS)) {
            return Optional.empty();
        }
        if (!has(Environment.RANK) && !has(Environment.SIZE)) {
            for (Launcher launcher : Launcher.values()) {
                if (started(launcher)) {
                    return locate(launcher);
                }
            }
        }
        Optional<Rendezvous> own = environment.rendezvous();
        return own.isEmpty()
                ? Optional.empty()
                : Optional.of(new JobLocator.KnownAddress(own.get(), environment.launched()));
    }

    private boolean started(Launcher launcher) {
        return has(launcher.rank)
                && has(launcher.size)
                && switch (launcher) {
                    case TORCHRUN -> has("MASTER_ADDR") && has("MASTER_PORT");
                    case OPEN_MPI -> has("PMIX_NAMESPACE");
                    case PMI -> has("PMI_FD") || has(Environment.ADDRESS);
                    // With --pty, the user has one shell, whatever the number of tasks.
                    case SRUN ->
                        has("SLURM_SRUN_COMM_PORT")
                                && !has("SLURM_PTY_PORT")
                                && isOrdinaryStep(environment.get("SLURM_STEP_ID"));
                };
    }

    private static boolean isOrdinaryStep(String step) {
        return step.matches("\\d{1,10}") && Long.parseLong(step) < FIRST_SPECIAL_STEP;
    }

    private Optional<JobLocator> locate(Launcher launcher) {
        int rank = environment.number(launcher.rank);
        int size = environment.number(launcher.size);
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
        String secret = environment.get(Environment.SECRET);
        return Optional.of(
                switch (launcher) {
                    case TORCHRUN -> atAddress(launcher, rank, size, master());
                    case OPEN_MPI ->
                        new PublishedAddress(
                                rank,
                                size,
                                is("OMPI_COMM_WORLD_LOCAL_SIZE", size),
                                secret,
                                // Open MPI 4's namespaces repeat; the key that mpirun makes for each job does not.
                                file("PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"));
                    case PMI ->
                        new PublishedAddress(
                                rank,
                                size,
                                has("MPI_LOCALNRANKS") ? is("MPI_LOCALNRANKS", size) : is("SLURM_STEP_NUM_NODES", 1),
                                secret,
                                new PmiStore(environment.number("PMI_FD")));
                    case SRUN ->
                        new PublishedAddress(
                                rank,
                                size,
                                is("SLURM_STEP_NUM_NODES", 1),
                                secret,
                                // A job that is requeued keeps its id.
                                file("SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_RESTART_COUNT", "SLURM_SRUN_COMM_PORT"));
                });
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

    /** Where torchrun's agent keeps its own store on the port, the job takes the next. */
    private String master() {
        String host = environment.get("MASTER_ADDR");
        boolean taken = environment.get("TORCHELASTIC_USE_AGENT_STORE").equalsIgnoreCase("true");
        return (host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":"
                + (environment.number("MASTER_PORT") + (taken ? 1 : 0));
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

    private boolean is(String name, int value) {
        return environment.get(name).equals(Integer.toString(value));
    }
}
