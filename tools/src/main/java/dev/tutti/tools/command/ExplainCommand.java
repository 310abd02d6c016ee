package dev.tutti.tools.command;

import dev.tutti.Collective.Kind;
import dev.tutti.Rendezvous;
import dev.tutti.base.stack.Explanation;
import dev.tutti.base.stack.PluginModule;
import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.command.SettingOptions;
import dev.tutti.launcher.command.Subcommand;
import dev.tutti.mca.config.Configuration;
import dev.tutti.runtime.config.JobParameters;
import dev.tutti.tools.cost.ModelCall;
import dev.tutti.tools.picture.SchedulePicture;
import dev.tutti.transport.Capabilities;
import dev.tutti.transport.TransportComponent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Show the stack, the algorithm that a call would use, and why.")
public final class ExplainCommand implements Subcommand {
    @Option(
            names = {"-n", "-np"},
            paramLabel = "RANKS",
            required = true,
            description = "The number of ranks. None is started.")
    private int ranks;

    @Parameters(index = "0", paramLabel = "COLLECTIVE", description = "Such as bcast, allreduce or reduce_scatter.")
    private String collective = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "SIZE",
            description = "The bytes in one rank's block, such as 1MiB. A barrier needs none.")
    private String size = "";

    @Mixin
    private CallOptions call = new CallOptions();

    @Option(
            names = "--svg",
            arity = "0..1",
            paramLabel = "FILE.svg",
            parameterConsumer = SvgFile.class,
            description = "Draw the schedule in this file; without one, print the picture in place of the report.")
    private @Nullable String svg;

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Override
    public Integer call() throws IOException {
        if (ranks < 1 || ranks > Rendezvous.MAX_SIZE) {
            throw new UsageException("-n " + ranks + ": a job has from 1 to " + Rendezvous.MAX_SIZE + " ranks.");
        }
        Kind kind = Arguments.collective(collective, Kind.values());
        ModelCall modelCall = call.of(kind, ranks, blockBytes(kind));
        if (svg != null && ranks > SchedulePicture.MOST_RANKS) {
            throw new UsageException("--svg: a picture holds " + SchedulePicture.MOST_RANKS + " ranks, not " + ranks
                    + ". Draw fewer, and keep the algorithm with --mca coll_tuned_" + kind + "_algorithm NAME.");
        }
        Path file = svg == null || svg.isEmpty() ? null : Arguments.writable("--svg", Path.of(svg));
        // A plugin's algorithm can plan only while its jar is open.
        Answer answer = settings.resolve(all -> {
            Explanation found = Explanation.of(all, modelCall.shape(), _ -> "localhost", localAttributes(all));
            return new Answer(found, svg == null ? "" : draw(found, modelCall));
        });
        if (file != null) {
            Files.writeString(file, answer.picture);
        }
        System.out.print(svg != null && file == null ? answer.picture : answer.report + System.lineSeparator());
        return 0;
    }

    private record Answer(Explanation report, String picture) {}

    private static String draw(Explanation explanation, ModelCall call) {
        String direct = explanation.component() + " takes this call, and has no schedule.";
        Explanation.Scheduler below = explanation
                .scheduler()
                .orElseThrow(() -> new UsageException(
                        "--svg: " + direct + " Nor has any component below it: add tuned or basic to the list coll."));
        List<String> remarks = below.component().equals(explanation.component())
                ? List.of()
                : List.of(direct, "The picture shows what " + below.component() + " would run in its place.");
        String picture = SchedulePicture.draw(below.algorithm(), below.options(), call, remarks);
        if (!remarks.isEmpty()) {
            System.err.println("tutti: " + String.join(" ", remarks));
        }
        return picture;
    }

    /** Takes the next word only if it looks like a file, so that {@code --svg allreduce} means what it says. */
    static final class SvgFile implements IParameterConsumer {
        @Override
        public void consumeParameters(Stack<String> words, ArgSpec option, CommandSpec command) {
            boolean named = !words.isEmpty() && words.peek().matches("(?is).*(\\.svg|/.*)");
            option.setValue(named ? words.pop() : "");
        }
    }

    private long blockBytes(Kind kind) {
        if (size.isEmpty() && kind != Kind.BARRIER) {
            throw new UsageException("give a size, as in: tutti explain -n " + ranks + " " + kind + " 1MiB");
        }
        return size.isEmpty() ? 0 : CallOptions.blockBytes("size", size);
    }

    /** Returns what the transport of a job on this host would advertise. */
    private static Set<String> localAttributes(Configuration all) {
        return all.components(TransportComponent.FRAMEWORK, TransportComponent.class).stream()
                .map(transport -> all.installed(transport).isPlugin()
                        ? PluginModule.boundaryOf(all.installed(transport)).guard(TransportComponent.class, transport)
                        : transport)
                .filter(transport -> !JobParameters.rulesOut(all, transport))
                .sorted(Comparator.comparingLong(transport -> -(long) transport.priority(all.parameters(transport))))
                .map(transport -> transport.capabilities(all.parameters(transport)))
                .filter(Capabilities::isAvailable)
                .findFirst()
                .map(Capabilities::attributes)
                .orElse(Set.of());
    }
}
