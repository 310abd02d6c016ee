package dev.tutti.tools.simulate;

import dev.tutti.tools.cost.CallTraffic;
import dev.tutti.tools.cost.CannotCostException;
import dev.tutti.tools.cost.ModelCall;
import dev.tutti.tools.cost.Network;
import dev.tutti.tools.simulate.Ranking.Excluded;
import dev.tutti.tools.simulate.Ranking.Outcome;
import dev.tutti.tools.simulate.Ranking.Timed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times every candidate on every call. */
public final class Simulation {
    /** Each holds one call's traffic, of up to 600 MB, so more would overflow the heap that bin/tutti allows. */
    private static final int WORKERS = 2;

    /** Is told, by one thread at a time, how many of the timings are done. */
    public interface Progress {
        void show(int done, int all);
    }

    private record CallVariants(
            ModelCall call,
            List<Variant> variants,
            @Nullable Variant tuned,
            @Nullable Variant hierarchical) {}

    private record VariantCall(Variant variant, ModelCall call) {}

    private final Network network;
    private final Progress progress;
    private final int all;
    private final Map<VariantCall, Outcome> outcomes = new ConcurrentHashMap<>();

    private Simulation(Network network, Progress progress, int all) {
        this.network = network;
        this.progress = progress;
        this.all = all;
    }

    /** Ranks the candidates of each call. The calls of a collective differ in size alone. */
    public static List<Ranking> run(
            List<ModelCall> calls, CandidateVariants candidates, Network network, Progress progress) {
        List<CallVariants> allVariants = new ArrayList<>();
        Map<Variant, Set<ModelCall>> work = new LinkedHashMap<>();
        for (ModelCall call : calls) {
            Variant tuned = candidates.choiceOf("tuned", call, network);
            Variant hierarchical = candidates.choiceOf("hierarchical", call, network);
            allVariants.add(new CallVariants(call, candidates.of(call, tuned), tuned, hierarchical));
            for (Variant variant : Stream.concat(
                            allVariants.getLast().variants().stream(), Stream.ofNullable(hierarchical))
                    .toList()) {
                work.computeIfAbsent(variant.canonical(), _ -> new LinkedHashSet<>())
                        .add(call);
            }
        }
        Simulation simulation = new Simulation(
                network, progress, work.values().stream().mapToInt(Set::size).sum());
        progress.show(0, simulation.all);
        try (ExecutorService workers = Executors.newFixedThreadPool(WORKERS)) {
            List<CompletableFuture<Void>> tasks = new ArrayList<>();
            work.forEach((variant, itsCalls) ->
                    tasks.add(CompletableFuture.runAsync(() -> simulation.time(variant, itsCalls), workers)));
            tasks.forEach(CompletableFuture::join);
        }
        return allVariants.stream().map(simulation::rank).toList();
    }

    private void time(Variant variant, Set<ModelCall> calls) {
        CallTraffic traffic = null;
        for (ModelCall call : calls) {
            Optional<String> obstacle = variant.obstacle(call);
            if (obstacle.isPresent()) {
                record(variant, call, new Excluded(variant, "cannot run: " + obstacle.get()));
                continue;
            }
            try {
                // The old traffic must be garbage before the new one is planned.
                traffic = traffic == null ? null : traffic.resized(call).orElse(null);
                if (traffic == null) {
                    traffic = CallTraffic.of(variant.algorithm(), variant.options(), call);
                }
                record(variant, call, new Timed(variant, traffic.nanosOn(network)));
            } catch (CannotCostException e) {
                record(variant, call, new Excluded(variant, "not timed: " + e.getMessage()));
            } catch (RuntimeException e) {
                // A plugin's broken algorithm must not stop the others from being ranked.
                record(variant, call, new Excluded(variant, "not timed: it threw " + e));
            }
        }
    }

    private synchronized void record(Variant variant, ModelCall call, Outcome outcome) {
        outcomes.put(new VariantCall(variant, call), outcome);
        progress.show(outcomes.size(), all);
    }

    private Ranking rank(CallVariants candidates) {
        List<Timed> timed = new ArrayList<>();
        List<Excluded> excluded = new ArrayList<>();
        for (Variant variant : candidates.variants()) {
            switch (Objects.requireNonNull(outcomes.get(new VariantCall(variant.canonical(), candidates.call())))) {
                case Timed entry -> timed.add(new Timed(variant, entry.nanos()));
                case Excluded entry -> excluded.add(new Excluded(variant, entry.reason()));
            }
        }
        // As floats, times that differ only by rounding are a tie.
        timed.sort(Comparator.comparingDouble(entry -> (float) entry.nanos()));
        Variant hierarchical = candidates.hierarchical();
        Outcome byHosts = hierarchical == null ? null : outcomes.get(new VariantCall(hierarchical, candidates.call()));
        return new Ranking(
                candidates.call(), timed, excluded, candidates.tuned(), byHosts instanceof Timed time ? time : null);
    }
}
