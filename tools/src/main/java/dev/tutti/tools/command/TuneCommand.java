package dev.tutti.tools.command;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.tuned.catalogue.AlgorithmTables;
import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.command.LaunchOptions;
import dev.tutti.launcher.command.SettingOptions;
import dev.tutti.launcher.command.Subcommand;
import dev.tutti.mca.config.Configuration;
import dev.tutti.mca.config.Setting;
import dev.tutti.mca.text.Units;
import dev.tutti.tools.bench.BenchOperation;
import dev.tutti.tools.tune.TuneMain;
import dev.tutti.tools.tune.TuningCase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tune", description = "Measure the algorithms on this machine, and write a rules file.")
public final class TuneCommand implements Subcommand {
    private static final long LARGEST_BUFFER = 1L << 30;

    @Parameters(
            paramLabel = "COLLECTIVE",
            description = "barrier, bcast, reduce, allreduce, gather, scatter, allgather or alltoall (default: all).")
    private List<String> names = new ArrayList<>();

    @Option(names = "--out", paramLabel = "FILE", description = "Write the rules here.")
    private @Nullable Path out;

    @Option(names = "--check", paramLabel = "FILE", description = "Write nothing: measure a job that uses these rules.")
    private @Nullable Path check;

    @Option(
            names = "--sizes",
            split = ",",
            paramLabel = "SIZE",
            defaultValue = "8,256,4KiB,32KiB,256KiB,1MiB,4MiB",
            description = "The bytes in one rank's block (default: ${DEFAULT-VALUE}).")
    private List<String> sizes = new ArrayList<>();

    @Option(names = "--time", paramLabel = "TIME", description = "The length of one measurement (default: 20ms).")
    private String time = "20ms";

    @Mixin
    private LaunchOptions launch =
            new LaunchOptions(Math.max(2, Runtime.getRuntime().availableProcessors()));

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        launch.check(settings);
        if (launch.ranks() < 2) {
            throw new UsageException("one rank has no algorithms to choose from: give -n 2 or more.");
        }
        if ((out == null) == (check == null)) {
            throw new UsageException("give either --out rules.json, or --check rules.json.");
        }
        if (check != null) {
            settings.set("coll_tuned_dynamic_rules_filename", check.toString());
        }
        List<String> arguments = new ArrayList<>();
        arguments.add(out == null ? "" : Arguments.writable("--out", out).toString());
        arguments.add(Arguments.parse("--time", time, Units::parseDuration).toString());
        arguments.addAll(launch.resolve(settings, this::tuningCases));
        return launch.runTool(TuneMain.class, arguments, settings);
    }

    private List<String> tuningCases(Configuration all) {
        checkThatAlgorithmsCanBeForced(all);
        AlgorithmTables tables =
                new AlgorithmTables(all.components(AlgorithmComponent.FRAMEWORK, AlgorithmComponent.class));
        Function<Kind, List<Algorithm>> algorithms = kind -> tables.of(kind).algorithms(all::parameters);
        BenchOperation[] tunable = Stream.of(BenchOperation.values())
                .filter(BenchOperation::isTunable)
                .toArray(BenchOperation[]::new);
        List<Long> blocks = sizes.stream().map(this::block).distinct().sorted().toList();
        return (names.isEmpty() ? Stream.of(tunable) : names.stream().map(name -> Arguments.collective(name, tunable)))
                .distinct()
                .flatMap(operation -> (operation == BenchOperation.BARRIER ? List.of(0L) : blocks)
                        .stream()
                                .map(bytes -> TuningCase.of(operation, bytes, launch.ranks(), algorithms)
                                        .toArgument()))
                .toList();
    }

    /** Refuses settings that would stop tuned from running an algorithm, or would change the default stack. */
    private void checkThatAlgorithmsCanBeForced(Configuration all) {
        if (all.components(CollComponent.FRAMEWORK, CollComponent.class).stream()
                .noneMatch(component -> component.name().equals("tuned"))) {
            throw new UsageException("the parameter coll leaves out tuned, which is what reads the rules.");
        }
        for (Setting setting : all.settings()) {
            if (out != null
                    && setting.name().matches("coll_tuned_(dynamic_rules_filename|.*_algorithm)")
                    && !List.of("", "0", "ignore").contains(setting.value())) {
                throw new UsageException(
                        setting.name() + " is set, so the default stack cannot be measured. Unset it.");
            }
        }
    }

    private long block(String size) {
        long bytes = Arguments.parse("--sizes", size, Units::parseBytes);
        if (bytes < Double.BYTES || bytes % Double.BYTES != 0 || bytes > LARGEST_BUFFER / launch.ranks()) {
            throw new UsageException(
                    "--sizes " + size + ": give a multiple of 8, and at most 1 GiB for all ranks together.");
        }
        return bytes;
    }
}
