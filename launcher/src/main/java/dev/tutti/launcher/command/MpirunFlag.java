package dev.tutti.launcher.command;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What becomes of an option of Open MPI's {@code mpirun} or MPICH's {@code mpiexec} that {@code run} does not have. */
sealed interface MpirunFlag {
    /** It stands for these words of {@code run}, in which {@code $1} and {@code $2} are its values. */
    record Alias(int values, String words) implements MpirunFlag {}

    /** It cannot change a result, so it is left out with a warning. */
    record Ignored(int values) implements MpirunFlag {}

    /** Without it, the job would not be the one that was asked for. */
    record Refused(String advice) implements MpirunFlag {}

    /**
     * Returns null for a name that neither has.
     *
     * @param name without its dashes
     * @param next the word after it, which may be its value
     */
    static @Nullable MpirunFlag of(String name, String next) {
        String value = next.toLowerCase(Locale.ROOT);
        return switch (name) {
            case "c" -> new Alias(1, "-n $1");
            case "N", "npernode" -> new Alias(1, "--map-by ppr:$1:node");
            case "pernode" -> new Alias(0, "--map-by ppr:1:node");
            case "npersocket" -> new Alias(1, "--map-by ppr:$1:socket");
            case "ppr" -> new Alias(1, "--map-by ppr:$1");
            case "bynode", "byslot", "bycore", "bysocket" -> new Alias(0, "--map-by " + name.substring(2));
            case "bind-to-core", "bind-to-socket", "bind-to-none" -> new Alias(0, "--bind-to " + name.substring(8));
            case "cpus-per-proc", "cpus-per-rank" -> new Alias(1, "--map-by :PE=$1");
            case "use-hwthread-cpus" -> new Alias(0, "--map-by :HWTCPUS");
            case "nolocal", "nooversubscribe" -> new Alias(0, "--map-by :" + name);
            case "display-map", "display-devel-map", "display-diffable-map" -> new Alias(0, "--report-bindings");
            case "display" -> value.matches(".*(map|bind).*") ? new Alias(1, "--report-bindings") : new Ignored(1);
            case "default-hostfile" -> new Alias(1, "--mca orte_default_hostfile $1");
            case "gmca", "omca", "gomca", "prtemca", "pmixmca", "gpmixmca" -> new Alias(2, "--mca $1 $2");
            case "tune", "am", "amca" -> new Alias(1, "--mca-file $1");
            case "wd" -> new Alias(1, "--wdir $1");
            case "enable-recovery", "disable-auto-cleanup" -> new Alias(0, "--keep-going");
            case "with-ft" -> new Alias(1, value.matches("ulfm|mpi|yes|true") ? "--keep-going" : "");
            case "output" ->
                value.equals("tag")
                        ? new Alias(1, "--tag-output")
                        : new Refused("Give --tag-output, or --output-dir DIR for a file for each rank.");
            case "stdin" ->
                value.equals("0")
                        ? new Alias(1, "")
                        : new Refused("Only rank 0 reads the input. To give it none, end the line with </dev/null.");

            // Tutti always does as these ask.
            case "allow-run-as-root", "noprefix", "disable-recovery", "report-state-on-timeout" -> new Alias(0, "");

            // MPICH's. It starts again with the first host when all have their share.
            case "ppn", "perhost" -> new Alias(1, "--map-by ppr:$1:node:WRAP");
            case "hosts" -> new Alias(1, "--host $1 --map-by :WRAP");
            case "f" -> new Alias(1, "--hostfile $1 --map-by :WRAP");
            case "genv" -> next.contains("=") ? new Alias(1, "--job-env $1") : new Alias(2, "--job-env $1=$2");
            case "env" -> next.contains("=") ? new Alias(1, "--program-env $1") : new Alias(2, "--program-env $1=$2");
            case "l", "prepend-rank" -> new Alias(0, "--tag-output");
            case "iface" -> new Alias(1, "--mca transport_tcp_if_include $1");
            case "launcher-exec" -> new Alias(1, "--mca plm_rsh_agent $1");

            case "v",
                    "verbose",
                    "d",
                    "debug-devel",
                    "debug-daemons",
                    "debug-daemons-file",
                    "leave-session-attached",
                    "display-allocation",
                    "display-devel-allocation",
                    "display-topo",
                    "show-progress",
                    "get-stack-traces",
                    "timestamp-output",
                    "output-proctable",
                    "do-not-resolve",
                    "novm",
                    "use-regexp",
                    "fwd-mpirun-port",
                    "enable-instant-on-support",
                    "s",
                    "preload-binary",
                    "hetero-nodes",
                    "genvall",
                    "envall",
                    "print-all-exitcodes",
                    "enable-x",
                    "disable-x",
                    "disable-hostname-propagation" -> new Ignored(0);
            case "prefix",
                    "path",
                    "launch-agent",
                    "personality",
                    "max-vm-size",
                    "cf",
                    "cartofile",
                    "cpu-set",
                    "cpu-list",
                    "slot-list",
                    "tmpdir",
                    "launcher",
                    "bootstrap",
                    "rmk",
                    "topolib",
                    "membind",
                    "demux",
                    "localhost" -> new Ignored(1);

            case "rf", "rankfile" ->
                new Refused("Name the hosts of each group of ranks: -H a -n 1 App : -H b -n 2 App");
            case "output-filename", "output-directory", "outfile-pattern", "errfile-pattern" ->
                new Refused("Give --output-dir DIR, whose files have other names.");
            case "merge-stderr-to-stdout" -> new Refused("End the line with 2>&1.");
            case "prepend-pattern", "xml", "xml-file", "xterm" -> new Refused("Give --tag-output or --output-dir DIR.");
            case "debug", "debugger", "tv" -> new Refused("Give --debug-rank N, and attach a Java debugger.");
            case "genvnone", "envnone", "genvlist", "envlist" ->
                new Refused("Start tutti under env -i, and pass each variable on with -x NAME.");
            case "preload-files" -> new Refused("Copy the files to each host first.");
            case "continuous", "max-restarts" -> new Refused("Give --keep-going, and replace ranks with grow().");
            case "set-cwd-to-session-dir" -> new Refused("Give --wdir DIR.");
            case "ompi-server",
                    "nameserver",
                    "dvm",
                    "hnp",
                    "report-uri",
                    "report-pid",
                    "report-events",
                    "report-child-jobs-separately",
                    "index-argv-by-rank",
                    "runtime-options",
                    "usize",
                    "gpus-per-proc" -> new Refused("Remove it if the job does not depend on it.");
            default -> null;
        };
    }
}
