package dev.tutti.launcher.training;

import dev.tutti.launcher.job.AppContext;
import dev.tutti.launcher.job.ApplicationResolver;
import dev.tutti.launcher.job.JobPlan;
import dev.tutti.launcher.job.Supervisor;
import dev.tutti.launcher.program.ClassPath;
import dev.tutti.launcher.program.Program;
import dev.tutti.launcher.remote.Cluster;
import dev.tutti.launcher.remote.RemoteShell;
import dev.tutti.mca.config.Mca;
import dev.tutti.runtime.config.Frameworks;
import dev.tutti.transport.network.PortRange;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * Launches {@link TrainingProgram} with just the class path that every job's begins with. {@code tutti run} would add a
 * dialect of package mpi, and the cache would then fit no job that has the other.
 */
final class TrainingJob {
    private static final int RANKS = 2;

    private TrainingJob() {}

    /** The arguments are options for the ranks' JVMs. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Program program = new Program(TrainingProgram.class.getName(), ClassPath.of());
        AppContext application = new AppContext(RANKS, program, List.of(), List.of(arguments), settings(), null);
        JobPlan plan = new JobPlan(List.of(application), ApplicationResolver.NONE, PortRange.ANY, false);
        List<String> placement = Collections.nCopies(RANKS, Cluster.THIS_HOST);
        int status;
        try (Supervisor supervisor = new Supervisor()) {
            RemoteShell unused = new RemoteShell.Ssh(RemoteShell.Ssh.DEFAULT);
            status = supervisor.run(
                    plan, new Cluster(plan, supervisor.folder(), placement, List.of(), List.of(), unused));
        }
        System.exit(status);
    }

    private static Map<String, String> settings() {
        try (Mca mca = Frameworks.builder().set("job_verbose", "0", "--mca").open()) {
            return mca.configuration().rankEnvironment();
        }
    }
}
