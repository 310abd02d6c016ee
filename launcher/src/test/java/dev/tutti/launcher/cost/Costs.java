package dev.tutti.launcher.cost;

import dev.tutti.Collective.Kind;
import dev.tutti.base.algorithm.Catalogue;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;

/** Short ways to cost a built-in algorithm. */
final class Costs {
    private Costs() {}

    static Algorithm algorithm(Kind kind, String name) {
        return Catalogue.of(kind).stream()
                .filter(algorithm -> algorithm.name().equals(name))
                .findAny()
                .orElseThrow();
    }

    static Call call(Kind kind, int ranks, long bytes) {
        return new Call(kind, ranks, bytes, false, true);
    }

    static double nanos(Kind kind, String name, int ranks, long bytes, Network network) {
        return Traffic.of(algorithm(kind, name), Options.DEFAULT, call(kind, ranks, bytes))
                .nanosOn(network);
    }
}
