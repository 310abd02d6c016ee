package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.runtime.bootstrap.Environment;
import java.util.List;

/** The launchers that Tutti can join under, and the variables that each gives a rank. */
enum Launcher {
    TORCHRUN("RANK", "WORLD_SIZE"),
    OPEN_MPI("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),

    /** MPICH's {@code mpiexec -pmi-port}, which tells the size only to a rank that connects to that port. */
    PMI_PORT("PMI_ID", "PMI_PORT"),
    PMI_FD("PMI_RANK", "PMI_SIZE"),
    SRUN("SLURM_PROCID", "SLURM_STEP_NUM_TASKS");

    final String rank;

    /** The variable that gives the size, or the place to ask for it. */
    final String size;

    Launcher(String rank, String size) {
        this.rank = rank;
        this.size = size;
    }

    /** Returns whether all its variables are there, so that a stray one changes nothing. */
    boolean hasStarted(Environment environment, LinuxProcess self) {
        return has(environment, rank, size)
                && switch (this) {
                    case TORCHRUN -> has(environment, "MASTER_ADDR", "MASTER_PORT");
                    case OPEN_MPI -> has(environment, "PMIX_NAMESPACE");
                    case PMI_PORT -> true;
                    case PMI_FD ->
                        (has(environment, "PMI_FD") || has(environment, Environment.ADDRESS))
                                && !new SlurmStep(environment, self).hasStalePmi();
                    case SRUN ->
                        has(environment, "SLURM_SRUN_COMM_PORT") && new SlurmStep(environment, self).runsThisProgram();
                };
    }

    /**
     * Returns the launcher that is nearest to this process. Launchers nest in any order, and each passes on the variables
     * of those around it. Going up the process tree, the innermost one's are the first to be missing.
     */
    static Launcher innermost(List<Launcher> started, Environment environment, LinuxProcess self) {
        List<Launcher> nearest = List.of();
        for (LinuxProcess ancestor = self.parent(); nearest.isEmpty(); ancestor = ancestor.parent()) {
            LinuxProcess parent = ancestor;
            nearest = started.stream()
                    .filter(launcher -> !launcher.isInheritedFrom(parent, environment))
                    .toList();
        }
        // Several go missing at once if they came from another host, or into a container. One that can make a job wins.
        return nearest.stream()
                .filter(launcher -> !environment.get(launcher.size).equals("1"))
                .filter(launcher -> launcher != TORCHRUN || has(environment, Environment.SECRET))
                .findFirst()
                .orElse(nearest.getFirst());
    }

    private boolean isInheritedFrom(LinuxProcess process, Environment environment) {
        return process.startedWith(rank, environment.get(rank)) && process.startedWith(size, environment.get(size));
    }

    private static boolean has(Environment environment, String... names) {
        for (String name : names) {
            if (environment.get(name).isEmpty()) {
                return false;
            }
        }
        return true;
    }
}
