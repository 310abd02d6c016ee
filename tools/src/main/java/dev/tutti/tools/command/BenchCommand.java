package dev.tutti.tools.command;

import dev.tutti.launcher.command.LaunchOptions;
import dev.tutti.launcher.command.SettingOptions;
import dev.tutti.launcher.command.Subcommand;
import dev.tutti.mca.text.Units;
import dev.tutti.tools.bench.BenchData;
import dev.tutti.tools.bench.BenchMain;
import dev.tutti.tools.bench.BenchOperation;
import dev.tutti.tools.bench.BenchPlan;
import dev.tutti.tools.bench.BufferKind;
import dev.tutti.tools.bench.JavaPrimitive;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "bench", description = "Time collectives, and check their results.")
public final class BenchCommand implements Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "COLLECTIVE",
            description = "pingpong, barrier, bcast, reduce, allreduce, gather, scatter, allgather, alltoall,"
                    + " alltoall_strided, gatherv, scatterv, allgatherv, alltoallv, reduce_scatter, scan,"
                    + " neighbor_alltoall, ibcast, iallreduce, persistent_bcast, persistent_allreduce, dup, put, get"
                    + " or fetch_and_op.")
    private List<String> operations = new ArrayList<>();

    @Option(
            names = "--sizes",
            split = ",",
            paramLabel = "SIZE",
            defaultValue = "8,1KiB,64KiB,1MiB,4MiB",
            description = "The bytes in one rank's block (default: ${DEFAULT-VALUE}).")
    private List<String> sizes = new ArrayList<>();

    @Option(
            names = "--type",
            paramLabel = "PRIMITIVE",
            description = "What the data holds: byte, char, short, int, long, float or double (the default).")
    private JavaPrimitive type = JavaPrimitive.DOUBLE;

    @Option(
            names = "--tolerance",
            paramLabel = "FRACTION",
            description = "Accept results that are off by this fraction, for a lossy plugin (default: 0).")
    private double tolerance;

    @Option(names = "--buffer", paramLabel = "heap|native", description = "Arrays (the default) or native memory.")
    private BufferKind memory = BufferKind.HEAP;

    @Option(
            names = "--warmup",
            paramLabel = "TIME",
            description = "Warm each size up for this long, and again while the JIT is busy (default: 500ms).")
    private String warmup = "500ms";

    @Option(names = "--time", paramLabel = "TIME", description = "Measure each size for this long (default: 500ms).")
    private String time = "500ms";

    @Option(names = "--csv", description = "Print collective,ranks,bytes,microseconds.")
    private boolean csv;

    @Option(names = "--html", paramLabel = "FILE", description = "Also write a page of charts, on rank 0's host.")
    private @Nullable Path html;

    @Option(
            names = "--details",
            description = "Add the 99th percentile, the time of the first 1,000 calls, and the bytes allocated a call.")
    private boolean details;

    @Option(names = "--persistent", description = "Prepare each collective once, and time its start and await.")
    private boolean persistent;

    @Option(names = "--mixed", description = "First use every type and kind of buffer, as a large program would.")
    private boolean mixed;

    /** For benchmarks/compare. */
    @Option(names = "--turns", hidden = true)
    private String turns = "";

    @Mixin
    private LaunchOptions launch = new LaunchOptions(2);

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        BenchPlan plan = new BenchPlan(
                operations.stream()
                        .map(name -> Arguments.collective(name, BenchOperation.values()))
                        .toList(),
                sizes.stream()
                        .map(size -> Arguments.parse("--sizes", size, Units::parseBytes))
                        .toList(),
                new BenchData(type, memory, tolerance),
                Arguments.parse("--warmup", warmup, Units::parseDuration),
                Arguments.parse("--time", time, Units::parseDuration),
                csv,
                details,
                persistent,
                mixed,
                turns,
                html == null ? "" : Arguments.writable("--html", html).toString());
        launch.check(settings);
        plan.check(launch.ranks());
        return launch.runTool(BenchMain.class, plan.toArguments(), settings);
    }
}
