package dev.tutti.tools.simulate;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.tuned.rules.MessageSize;
import dev.tutti.coll.tuned.rules.RankDistribution;
import dev.tutti.coll.tuned.rules.Rules;
import dev.tutti.tools.simulate.Ranking.Timed;
import dev.tutti.tools.tune.BestAlgorithm;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Turns rankings into rules for their number of ranks. */
public final class RankingRules {
    private RankingRules() {}

    public static Rules rules(List<Ranking> rankings, int ranks) {
        // A file's message size for alltoallv and the scans does not grow with the block, so several may share a rule.
        Map<Kind, Map<Long, List<Ranking>>> bySize = new EnumMap<>(Kind.class);
        for (Ranking ranking : rankings) {
            Kind kind = ranking.call().kind();
            bySize.computeIfAbsent(kind, _ -> new TreeMap<>())
                    .computeIfAbsent(MessageSize.inFiles(kind).of(ranking.call().shape()), _ -> new ArrayList<>())
                    .add(ranking);
        }
        List<BestAlgorithm> fastest = new ArrayList<>();
        bySize.forEach((kind, sizes) -> sizes.forEach((size, alike) -> alike.stream()
                .flatMap(ranking -> ranking.timed().stream())
                .map(Timed::variant)
                .min(Comparator.comparingDouble(variant -> (float) worstRatio(variant, alike)))
                .ifPresent(best -> fastest.add(
                        new BestAlgorithm(kind, size, best.algorithm().name(), best.tuning())))));
        return BestAlgorithm.rules(fastest, ranks, RankDistribution.ANY);
    }

    private static double worstRatio(Variant variant, List<Ranking> rankings) {
        return rankings.stream()
                .mapToDouble(ranking -> ranking.timed().stream()
                        .filter(entry -> entry.variant().equals(variant))
                        .mapToDouble(ranking::ratio)
                        .findAny()
                        .orElse(Double.POSITIVE_INFINITY))
                .max()
                .orElseThrow();
    }
}
