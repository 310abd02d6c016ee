package dev.tutti.launcher.command;

import dev.tutti.Collective.Kind;
import dev.tutti.Rendezvous;
import dev.tutti.base.stack.Explanation;
import dev.tutti.coll.Shape;
import dev.tutti.launcher.UsageException;
import dev.tutti.mca.Configuration;
import dev.tutti.transport.TransportComponent;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "explain", description = "Show the stack, the algorithm that a call would use, and why.")
final class ExplainCommand implements Callable<Integer> {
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

    @Mixin
    private SettingOptions settings = new SettingOptions();

    @Override
    public Integer call() throws IOException {
        if (ranks < 1 || ranks > Rendezvous.MAX_SIZE) {
            throw new UsageException("-n " + ranks + ": a job has from 1 to " + Rendezvous.MAX_SIZE + " ranks.");
        }
        Kind kind = Arguments.collective(collective, Kind.values());
        Shape shape = call.of(kind, ranks, blockBytes(kind)).shape();
        Explanation explanation = settings.resolve(
                settings.classPath(),
                List.of(),
                all -> Explanation.of(all, shape, _ -> "localhost", localAttributes(all)));
        System.out.println(explanation);
        return 0;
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
                .sorted(Comparator.comparingLong(transport -> -(long) transport.priority(all.parameters(transport))))
                .map(transport -> transport.attributes(all.parameters(transport)))
                .filter(attributes ->
                        !attributes.getOrDefault("available", "yes").startsWith("no"))
                .limit(1)
                .flatMap(attributes -> attributes.entrySet().stream())
                .filter(attribute -> attribute.getValue().startsWith("yes"))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }
}
