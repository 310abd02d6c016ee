package dev.tutti.launcher.command;

import dev.tutti.launcher.status.RunningJob;
import dev.tutti.runtime.status.socket.StatusFolders;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Show what the ranks of a running job are doing, and what they wait for.")
final class StatusCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "JOB",
            description =
                    "The job's id, or the process id of its launcher or its rank 0. Needed only if several jobs run.")
    private @Nullable String name;

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path parent = StatusFolders.parent();
        List<RunningJob> all = RunningJob.in(parent);
        List<RunningJob> named =
                all.stream().filter(job -> name == null || job.isNamed(name)).toList();
        if (all.isEmpty()) {
            return fail("no job of yours is running on this host. Jobs are found through " + parent
                    + ", so they must have the same TMPDIR"
                    + (RunningJob.fitsIn(parent) ? "." : ", and this one may be too long to hold a socket."));
        }
        if (named.isEmpty()) {
            return fail("there is no job " + name + ". These are running:\n" + RunningJob.table(all));
        }
        if (named.size() > 1) {
            System.out.println(json ? RunningJob.json(named) : RunningJob.table(named));
            System.err.println("tutti: several jobs are running; name one, as in: tutti status "
                    + named.getFirst().id());
            return 0;
        }
        RunningJob job = named.getFirst();
        Optional<String> report = job.report(json);
        if (report.isEmpty()) {
            return fail("job " + job.id() + " does not answer. It has just ended, or its process is stopped.");
        }
        System.out.println(report.get());
        return 0;
    }

    private static int fail(String why) {
        System.err.println("tutti: " + why);
        return 1;
    }
}
