package dev.tutti.tools.simulate;

import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Step;
import dev.tutti.coll.tuned.rules.RuleOptions;
import dev.tutti.mca.text.Units;
import dev.tutti.tools.cost.ModelCall;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * An algorithm with its options. Two are equal if they have one name, which leaves out options that make no difference.
 */
public record Variant(Algorithm algorithm, Options options) {
    Optional<String> obstacle(ModelCall call) {
        return algorithm.obstacle(call.shapes(options).apply(0));
    }

    /** Returns the algorithm that this one equals when its limit is not set, so that a long schedule is timed once. */
    Variant canonical() {
        return new Variant(algorithm.simplified(options), options);
    }

    /** Returns whether it runs a call in a pipeline of several segments, as the first or the last rank sees it. */
    boolean usesSegments(ModelCall call) {
        IntFunction<Shape> shapes = call.shapes(options);
        return algorithm.usedOptions().contains(Options.Key.SEGMENT_SIZE)
                && obstacle(call).isEmpty()
                && IntStream.of(0, call.ranks() - 1)
                        .mapToObj(rank -> Schedule.of(algorithm, shapes.apply(rank)))
                        .flatMap(schedule -> schedule.steps().stream())
                        .anyMatch(step -> step instanceof Step.Pipeline pipeline && usesSegments(pipeline));
    }

    private static boolean usesSegments(Step.Pipeline pipeline) {
        long size = pipeline.segmentSize();
        return pipeline.stages().stream()
                .anyMatch(stage ->
                        stage.sends().stream().anyMatch(send -> send.source().length() > size)
                                || stage.receives().stream()
                                        .anyMatch(receive -> receive.target().length() > size));
    }

    /** Returns the used options that are not the defaults, as a rule gives them. A rule has one number for all fan-outs. */
    RuleOptions tuning() {
        return new RuleOptions(
                changed(Options.Key.TREE_FANOUT, Options.Key.CHAIN_FANOUT, Options.Key.RADIX)
                        .mapToInt(Math::toIntExact)
                        .findFirst(),
                changed(Options.Key.SEGMENT_SIZE).findFirst(),
                changed(Options.Key.MAX_REQUESTS).mapToInt(Math::toIntExact).findFirst());
    }

    private LongStream changed(Options.Key... keys) {
        return Stream.of(keys)
                .filter(key -> algorithm.usedOptions().contains(key) && options.get(key) != Options.DEFAULT.get(key))
                .mapToLong(options::get);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Variant that
                && algorithm.kind() == that.algorithm.kind()
                && toString().equals(that.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    /** Returns a name such as {@code ring}, {@code chain/64KiB} or {@code knomial/fanout=8}. */
    @Override
    public String toString() {
        StringBuilder label = new StringBuilder(algorithm.name());
        RuleOptions tuning = tuning();
        tuning.segmentBytes().ifPresent(bytes -> label.append('/').append(Units.formatBytes(bytes)));
        tuning.fanout().ifPresent(fanout -> label.append("/fanout=").append(fanout));
        tuning.maxRequests().ifPresent(requests -> label.append("/requests=").append(requests));
        return label.toString();
    }
}
