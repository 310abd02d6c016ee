package dev.tutti.tools.tune;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.catalogue.AlgorithmTables;
import dev.tutti.tools.bench.BenchOperation;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A collective at one size of block, and the algorithms that can run it. The ranks get each as one argument. */
public record TuningCase(BenchOperation operation, long bytes, List<Candidate> candidates) {
    /** These gain only by cutting a message up, so they are tried that way too. */
    private static final Set<String> PIPELINED = Set.of("pipeline", "chain", "segmented_ring");

    private static final long SEGMENT = 64 << 10;

    public static TuningCase of(BenchOperation operation, long bytes, int ranks, AlgorithmTables tables) {
        Kind kind = Kind.valueOf(operation.name());
        Shape moved = Shape.of(kind, ranks, bytes);
        Shape shape = kind == Kind.REDUCE || kind == Kind.ALLREDUCE ? moved.withOp(Double.BYTES, true) : moved;
        List<Candidate> candidates = new ArrayList<>();
        for (Algorithm algorithm : tables.of(kind).algorithms()) {
            if (algorithm.obstacle(shape).isEmpty()) {
                candidates.add(new Candidate(algorithm.name(), 0));
                if (PIPELINED.contains(algorithm.name()) && bytes > SEGMENT) {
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
