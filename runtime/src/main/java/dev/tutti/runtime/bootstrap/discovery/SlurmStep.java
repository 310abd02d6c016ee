package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.runtime.bootstrap.Environment;

/**
 * Tells the tasks of an {@code srun} step from the processes that merely have a step's variables. Slurm never takes a
 * variable away, so the environment alone cannot tell.
 */
record SlurmStep(Environment environment, LinuxProcess self) {
    /** Slurm numbers the steps that are no work of srun's, such as salloc's shell, from here. */
    private static final long FIRST_SPECIAL_STEP = 0xfffffff0L;

    /** Returns whether srun has started the step's other tasks with the same program as this one. */
    boolean runsThisProgram() {
        return isOfSrun() && !isCommandOfInteractiveShell();
    }

    /** Returns whether srun has started this process or one of its ancestors, and salloc or sbatch has not. */
    boolean isOfSrun() {
        String step = environment.get("SLURM_STEP_ID");
        return step.matches("\\d{1,10}") && Long.parseLong(step) < FIRST_SPECIAL_STEP && !isBatchScript();
    }

    /** Returns whether the PMI variables are from {@code srun --mpi=pmi2}, but were meant for another process. */
    boolean hasStalePmi() {
        String id = environment.get("SLURM_JOB_ID") + "." + environment.get("SLURM_STEP_ID");
        return !environment.get("PMI_JOBID").isEmpty()
                && !environment.get("SLURM_STEP_ID").isEmpty()
                // MPICH's mpiexec sets this, and leaves PMI_JOBID as it finds it.
                && environment.get("MPI_LOCALNRANKS").isEmpty()
                && !(environment.get("PMI_JOBID").equals(id) && runsThisProgram());
    }

    /** A script that was submitted from within a step has that step's variables. */
    private boolean isBatchScript() {
        String daemon = task().parent().commandLine();
        return daemon.isEmpty() ? task().commandLine().contains("/slurm_script") : daemon.contains(".batch]");
    }

    /**
     * {@code srun --pty} gives task 0 a terminal, and an interactive shell puts each command in a process group of its
     * own. A step that is started from that shell inherits {@code SLURM_PTY_PORT}, but its tasks have no terminal.
     */
    private boolean isCommandOfInteractiveShell() {
        if (environment.get("SLURM_PTY_PORT").isEmpty()
                || !environment.get("SLURM_PROCID").equals("0")) {
            return false;
        }
        LinuxProcess task = task();
        // A container may hide the task.
        return task.isVisible() ? task.hasTerminal() && !task.group().equals(self.group()) : self.hasTerminal();
    }

    private LinuxProcess task() {
        return self.other(environment.get("SLURM_TASK_PID"));
    }
}
