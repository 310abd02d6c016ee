package dev.tutti.tools.cost;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;

/** Short ways to cost a built-in algorithm. */
final class Costs {
    private Costs() {}

    static Algorithm algorithm(Kind kind, String name) {
        return AlgorithmCatalogue.of(kind).stream()
                .filter(algorithm -> algorithm.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    static ModelCall call(Kind kind, int ranks, long bytes) {
        return new ModelCall(kind, ranks, bytes, false, true);
    }

    static double nanos(Kind kind, String name, int ranks, long bytes, Network network) {
        return CallTraffic.of(algorithm(kind, name), Options.DEFAULT, call(kind, ranks, bytes))
                .nanosOn(network);
    }
}
