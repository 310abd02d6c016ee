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
import org.jspecify.annotations.Nullable;

/** Times every entrant on every call. */
public final class Simulation {
    /** Each holds one call's traffic, of up to 600 MB, so more would break the bound on memory. */
    private static final int WORKERS = 2;

    /** Is told, by one thread at a time, how many of the timings are done. */
    public interface Progress {
        void show(int done, int all);
    }

    private record Heat(
            ModelCall call, List<Variant> variants, @Nullable Variant tuned) {}

    private record Run(Variant variant, ModelCall call) {}

    private final Network network;
    private final Progress progress;
    private final int all;
    private final Map<Run, Outcome> outcomes = new ConcurrentHashMap<>();

    private Simulation(Network network, Progress progress, int all) {
        this.network = network;
        this.progress = progress;
        this.all = all;
    }

    /** Ranks the entrants of each call. The calls of a collective differ in size alone. */
    public static List<Ranking> run(List<ModelCall> calls, CandidateVariants entrants, Network network, Progress progress) {
        List<Heat> heats = new ArrayList<>();
        Map<Variant, Set<ModelCall>> work = new LinkedHashMap<>();
        for (ModelCall call : calls) {
            Variant tuned = entrants.tunedChoice(call, network);
            heats.add(new Heat(call, entrants.of(call, tuned), tuned));
            for (Variant variant : heats.getLast().variants()) {
                work.computeIfAbsent(variant.plainest(), _ -> new LinkedHashSet<>())
                        .add(call);
            }
        }
        Simulation survey = new Simulation(
                network, progress, work.values().stream().mapToInt(Set::size).sum());
        progress.show(0, survey.all);
        try (ExecutorService workers = Executors.newFixedThreadPool(WORKERS)) {
            List<CompletableFuture<Void>> tasks = new ArrayList<>();
            work.forEach(
                    (variant, its) -> tasks.add(CompletableFuture.runAsync(() -> survey.time(variant, its), workers)));
            tasks.forEach(CompletableFuture::join);
        }
        return heats.stream().map(survey::rank).toList();
    }

    private void time(Variant variant, Set<ModelCall> calls) {
        CallTraffic traffic = null;
        for (ModelCall call : calls) {
            Optional<String> obstacle = variant.obstacle(call);
            if (obstacle.isPresent()) {
                note(variant, call, new Excluded(variant, "cannot run: " + obstacle.get()));
                continue;
            }
            try {
                // The old traffic must be garbage before the new one is planned.
                traffic = traffic == null ? null : traffic.resized(call).orElse(null);
                if (traffic == null) {
                    traffic = CallTraffic.of(variant.algorithm(), variant.options(), call);
                }
                note(variant, call, new Timed(variant, traffic.nanosOn(network)));
            } catch (CannotCostException e) {
                note(variant, call, new Excluded(variant, "not timed: " + e.getMessage()));
            } catch (RuntimeException e) {
                // A plugin's broken algorithm does not cost the others their ranking.
                note(variant, call, new Excluded(variant, "not timed: it threw " + e));
            }
        }
    }

    private synchronized void note(Variant variant, ModelCall call, Outcome outcome) {
        outcomes.put(new Run(variant, call), outcome);
        progress.show(outcomes.size(), all);
    }

    private Ranking rank(Heat heat) {
        List<Timed> timed = new ArrayList<>();
        List<Excluded> excluded = new ArrayList<>();
        for (Variant variant : heat.variants()) {
            switch (Objects.requireNonNull(outcomes.get(new Run(variant.plainest(), heat.call())))) {
                case Timed entry -> timed.add(new Timed(variant, entry.nanos()));
                case Excluded entry -> excluded.add(new Excluded(variant, entry.reason()));
            }
        }
        // As floats, times that differ only by rounding are a tie.
        timed.sort(Comparator.comparingDouble(entry -> (float) entry.nanos()));
        return new Ranking(heat.call(), timed, excluded, heat.tuned());
    }
}
