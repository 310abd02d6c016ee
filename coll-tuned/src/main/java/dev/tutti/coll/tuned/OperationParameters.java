package dev.tutti.coll.tuned;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.tuned.catalogue.AlgorithmTables;
import dev.tutti.coll.tuned.rules.Rule;
import dev.tutti.coll.tuned.selector.Selector;
import dev.tutti.mca.Choice;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.Parameters;
import java.util.ArrayList;
import java.util.List;

/** One collective's parameters, under Open MPI's names: {@code bcast_algorithm} and the options that follow it. */
final class OperationParameters {
    private static final Options DEFAULT = Options.DEFAULT;

    private final Kind kind;
    private final AlgorithmTables tables;
    private final Parameter<String> algorithm;
    private final Parameter<Long> segmentSize;
    private final Parameter<Integer> treeFanout;
    private final Parameter<Integer> chainFanout;
    private final Parameter<Integer> maxRequests;
    private final Parameter<Integer> radix;
    private final List<Parameter<?>> declared;

    OperationParameters(Kind kind, AlgorithmTables tables) {
        this.kind = kind;
        this.tables = tables;
        String name = kind + "_algorithm";
        algorithm = Parameter.of(name, "algorithm", Rule.IGNORE, this::parse)
                .comparedBy(ownName -> ownName)
                .choices(this::choices)
                .help("Forces an algorithm for " + kind + ", by name or number; or names a selector for it alone.");
        segmentSize = Parameter.bytes(name + "_segmentsize", DEFAULT.segmentSize())
                .distinctFromUnset()
                .help("The size of the segments, for algorithms that cut a message up; 0 for none.");
        treeFanout = Parameter.integer(name + "_tree_fanout", DEFAULT.treeFanout())
                .atLeast(1)
                .distinctFromUnset()
                .help("The fan-out, for algorithms with a tree of any width.");
        chainFanout = Parameter.integer(name + "_chain_fanout", DEFAULT.chainFanout())
                .atLeast(1)
                .distinctFromUnset()
                .help("The number of chains, for algorithms with chains.");
        maxRequests = Parameter.integer(name + "_max_requests", DEFAULT.maxRequests())
                .atLeast(0)
                .distinctFromUnset()
                .help("The most sends pending at once, for algorithms that limit them; 0 for no limit.");
        radix = Parameter.integer(name + "_knomial_radix", DEFAULT.radix())
                .atLeast(2)
                .distinctFromUnset()
                .help("The radix, for knomial and recursive_multiplying.");
        List<Parameter<?>> standard = switch (kind) {
            case BARRIER, ALLTOALLV -> List.of(algorithm);
            case SCAN, EXSCAN -> List.of(algorithm, segmentSize);
            case BCAST, ALLREDUCE -> List.of(algorithm, segmentSize, treeFanout, chainFanout, radix);
            case REDUCE -> List.of(algorithm, segmentSize, treeFanout, chainFanout, maxRequests, radix);
            case ALLTOALL, SCATTER -> List.of(algorithm, segmentSize, treeFanout, chainFanout, maxRequests);
            default -> List.of(algorithm, segmentSize, treeFanout, chainFanout);
        };
        declared = new ArrayList<>(standard);
        declareForPlugins(Options.Key.SEGMENT_SIZE, segmentSize);
        declareForPlugins(Options.Key.TREE_FANOUT, treeFanout);
        declareForPlugins(Options.Key.CHAIN_FANOUT, chainFanout);
        declareForPlugins(Options.Key.MAX_REQUESTS, maxRequests);
        declareForPlugins(Options.Key.RADIX, radix);
    }

    /** Lets users set an option that Open MPI lacks for this collective, if a plugin's algorithm uses it. */
    private void declareForPlugins(Options.Key option, Parameter<?> parameter) {
        if (tables.pluginUses(kind, option) && !declared.contains(parameter)) {
            declared.add(parameter);
        }
    }

    List<Parameter<?>> declared() {
        return declared;
    }

    /** Its value is {@code ignore}, an algorithm's own name, or else a selector's. */
    Parameter<String> algorithm() {
        return algorithm;
    }

    /** Returns the options, with each that the user has set in place of the one given. */
    Options override(Options given, Parameters values) {
        Options options = given;
        options = isSet(segmentSize, values) ? options.withSegmentSize(values.get(segmentSize)) : options;
        options = isSet(treeFanout, values) ? options.withTreeFanout(values.get(treeFanout)) : options;
        options = isSet(chainFanout, values) ? options.withChainFanout(values.get(chainFanout)) : options;
        options = isSet(maxRequests, values) ? options.withMaxRequests(values.get(maxRequests)) : options;
        return isSet(radix, values) ? options.withRadix(values.get(radix)) : options;
    }

    /** Returns the parameters by which the user has forced an algorithm or an option, even if those are switched off. */
    List<Parameter<?>> forced(Parameters values) {
        List<Parameter<?>> forced = new ArrayList<>();
        for (Parameter<?> parameter : declared) {
            if (parameter == algorithm ? !values.get(algorithm).equals(Rule.IGNORE) : values.isSet(parameter)) {
                forced.add(parameter);
            }
        }
        return forced;
    }

    private boolean isSet(Parameter<?> option, Parameters values) {
        return declared.contains(option) && values.isSet(option);
    }

    private String parse(String written) {
        if (AlgorithmTables.ignores(written)) {
            return Rule.IGNORE;
        }
        Algorithm found = tables.of(kind).find(written);
        if (found != null) {
            return found.name();
        }
        Selector selector = Selector.named(written);
        if (selector == null) {
            throw new IllegalArgumentException("no such algorithm");
        }
        return selector.toString();
    }

    private List<Choice> choices() {
        List<Choice> choices = new ArrayList<>(tables.of(kind).choices());
        for (Selector selector : Selector.values()) {
            if (tables.of(kind).find(selector.toString()) == null) { // allgatherv has an algorithm called "default"
                choices.add(selector.choice());
            }
        }
        return choices;
    }
}
