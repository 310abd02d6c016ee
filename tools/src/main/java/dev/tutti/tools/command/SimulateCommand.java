package dev.tutti.tools.command;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.tuned.catalogue.AlgorithmTables;
import dev.tutti.coll.tuned.rules.JsonWriter;
import dev.tutti.coll.tuned.rules.Rules;
import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.command.SettingOptions;
import dev.tutti.launcher.command.Subcommand;
import dev.tutti.mca.text.Units;
import dev.tutti.tools.cost.CallTraffic;
import dev.tutti.tools.cost.ModelCall;
import dev.tutti.tools.cost.Network;
import dev.tutti.tools.picture.ProgressBar;
import dev.tutti.tools.simulate.CandidateVariants;
import dev.tutti.tools.simulate.Ranking;
import dev.tutti.tools.simulate.RankingPage;
import dev.tutti.tools.simulate.RankingRules;
import dev.tutti.tools.simulate.RankingText;
import dev.tutti.tools.simulate.Simulation;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "simulate", description = "Rank the algorithms on a model of a network. No rank is started.")
public final class SimulateCommand implements Subcommand {
    @Option(
            names = {"-n", "-np"},
            paramLabel = "RANKS",
            required = true,
            description = "The number of ranks, from 2 to " + CallTraffic.MOST_RANKS + ".")
    private int ranks;

    @Parameters(arity = "1..*", paramLabel = "COLLECTIVE", description = "Such as bcast, allreduce or reduce_scatter.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--sizes",
            split = ",",
            paramLabel = "SIZE",
            defaultValue = "8,128,2KiB,32KiB,512KiB,8MiB",
            description = "The bytes in one rank's block (default: ${DEFAULT-VALUE}).")
    private List<String> sizes = new ArrayList<>();

    @Option(
            names = "--segment",
            paramLabel = "SIZE",
            description = "Also try pipelines in segments of this size; 0 for none (default: ${DEFAULT-VALUE}).")
    private String segment = "64KiB";

    @Mixin
    private NetworkOptions model = new NetworkOptions();

    @Mixin
    private CallOptions call = new CallOptions();

    @Option(names = "--out", paramLabel = "FILE", description = "Write the winners as a rules file for tuned.")
    private @Nullable Path out;

    @Option(names = "--html", paramLabel = "FILE", description = "Write a page of charts.")
    private @Nullable Path html;

    @Option(names = "--csv", description = "Print collective,ranks,bytes,algorithm,microseconds,tuned.")
    private boolean csv;

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Override
    public Integer call() throws IOException {
        List<ModelCall> calls = calls();
        Network network = model.network(ranks);
        long segmentBytes = Arguments.parse("--segment", segment, Units::parseBytes);
        Path rulesFile = out == null ? null : Arguments.writable("--out", out);
        Path page = html == null ? null : Arguments.writable("--html", html);
        if (rulesFile != null && page != null && rulesFile.normalize().equals(page.normalize())) {
            throw new UsageException("--out and --html both name " + out + ". Give each a file of its own.");
        }
        boolean watched = Optional.ofNullable(System.console())
                .filter(Console::isTerminal)
                .isPresent();
        Simulation.Progress progress = watched ? ProgressBar::show : (_, _) -> {};
        List<Ranking> rankings = settings.resolve(
                all -> Simulation.run(calls, new CandidateVariants(all, segmentBytes), network, progress));
        if (csv) {
            System.out.print(RankingText.csv(rankings));
        } else {
            model.describe(ranks).forEach(System.out::println);
            System.out.print(RankingText.table(rankings));
        }
        if (rulesFile != null) {
            Rules rules = RankingRules.rules(rankings, ranks);
            Files.writeString(rulesFile, JsonWriter.write(rules));
            System.err.println("Rules written to " + out + ": " + rules.list().size());
        }
        if (page != null) {
            Files.writeString(page, RankingPage.of(rankings, model.describe(ranks)));
        }
        return 0;
    }

    private List<ModelCall> calls() {
        if (ranks < 2 || ranks > CallTraffic.MOST_RANKS) {
            throw new UsageException("-n " + ranks + ": give from 2 to " + CallTraffic.MOST_RANKS + " ranks.");
        }
        List<Long> blocks = sizes.stream()
                .map(size -> CallOptions.blockBytes("--sizes", size))
                .distinct()
                .sorted()
                .toList();
        if (blocks.isEmpty()) {
            throw new UsageException("--sizes: give at least one, as in --sizes 8,1MiB.");
        }
        return names.stream()
                .map(this::kind)
                .distinct()
                .flatMap(kind -> (kind == Kind.BARRIER ? List.of(0L) : blocks)
                        .stream().map(bytes -> call.of(kind, ranks, bytes)))
                .toList();
    }

    private Kind kind(String name) {
        if (name.matches("[0-9].*")) {
            throw new UsageException("\"" + name + "\" is no collective. For a size, write --sizes " + name + ".");
        }
        Kind kind = Arguments.collective(name, Kind.values());
        if (out != null && !AlgorithmTables.KINDS.contains(kind)) {
            throw new UsageException("--out: " + kind + " has one algorithm, and no rules. Leave one of the two out.");
        }
        return kind;
    }
}
