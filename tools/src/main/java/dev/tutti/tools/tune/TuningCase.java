package dev.tutti.tools.tune;

import dev.tutti.Collective.Kind;
import dev.tutti.Datatype;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Shape;
import dev.tutti.tools.bench.BenchOperation;
import dev.tutti.tools.cost.ModelCall;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A collective at one size of block, and the algorithms that can run it. The ranks get each as one argument. */
public record TuningCase(BenchOperation operation, long bytes, List<Candidate> candidates) {
    /** An algorithm that can cut a longer message up is tried that way too. */
    private static final long SEGMENT = 64 << 10;

    public static TuningCase of(
            BenchOperation operation, long bytes, int ranks, Function<Kind, List<Algorithm>> algorithms) {
        Kind kind = Kind.valueOf(operation.name());
        Shape shape = new ModelCall(kind, ranks, bytes, Datatype.DOUBLE, false, true).shape();
        List<Candidate> candidates = new ArrayList<>();
        for (Algorithm algorithm : algorithms.apply(kind)) {
            if (algorithm.obstacle(shape).isEmpty()) {
                candidates.add(new Candidate(algorithm.name(), 0));
                if (algorithm.usedOptions().contains(Options.Key.SEGMENT_SIZE) && bytes > SEGMENT) {
                    candidates.add(new Candidate(algorithm.name(), SEGMENT));
                }
            }
        }
        return new TuningCase(operation, bytes, candidates);
    }

    static TuningCase parse(String argument) {
        String[] parts = argument.split(":", -1);
        return new TuningCase(
                BenchOperation.valueOf(parts[0]),
                Long.parseLong(parts[1]),
                Stream.of(parts[2].split(",")).map(Candidate::parse).toList());
    }

    public String toArgument() {
        return operation.name() + ":" + bytes + ":"
                + candidates.stream().map(Candidate::toString).collect(Collectors.joining(","));
    }

    Kind kind() {
        return Kind.valueOf(operation.name());
    }
}
