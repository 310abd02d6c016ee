package dev.tutti.coll.tuned.catalogue;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.Options;
import dev.tutti.coll.tuned.rules.AlgorithmNames;
import dev.tutti.coll.tuned.rules.Rule;
import dev.tutti.mca.McaException;
import dev.tutti.mca.text.Spelling;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The table of each tuned collective. One that no plugin extends is made on first use, so a job loads few algorithms. */
public final class AlgorithmTables implements AlgorithmNames {
    /** The collectives that tuned provides, as in Open MPI. */
    public static final Set<Kind> KINDS = Collections.unmodifiableSet(EnumSet.of(
            Kind.BARRIER,
            Kind.BCAST,
            Kind.GATHER,
            Kind.SCATTER,
            Kind.ALLGATHER,
            Kind.ALLGATHERV,
            Kind.ALLTOALL,
            Kind.ALLTOALLV,
            Kind.REDUCE,
            Kind.ALLREDUCE,
            Kind.REDUCE_SCATTER,
            Kind.REDUCE_SCATTER_BLOCK,
            Kind.SCAN,
            Kind.EXSCAN));

    private final List<AlgorithmComponent> plugins;
    private final Map<Kind, AlgorithmTable> tables = new ConcurrentHashMap<>();

    /** Refuses, with an {@link McaException}, a plugin's algorithm that could not be chosen by its name. */
    public AlgorithmTables(List<AlgorithmComponent> plugins) {
        this.plugins = List.copyOf(plugins);
        for (AlgorithmComponent plugin : plugins) {
            for (Algorithm algorithm : plugin.algorithms()) {
                if (!KINDS.contains(algorithm.kind())) {
                    throw new McaException("The plugin \"" + plugin.name() + "\" has an algorithm for "
                            + algorithm.kind() + ", but tuned provides only " + KINDS
                            + ". Offer it from a CollComponent.");
                }
                of(algorithm.kind());
            }
        }
    }

    /** Returns whether this is algorithm 0. */
    public static boolean ignores(String written) {
        return written.strip().equals("0") || written.strip().equalsIgnoreCase(Rule.IGNORE);
    }

    public AlgorithmTable of(Kind kind) {
        return tables.computeIfAbsent(kind, missing -> new AlgorithmTable(missing, plugins));
    }

    /**
     * Returns whether a plugin's algorithm for a collective names an option as one that it uses. One that declares
     * nothing, and so may read all, does not count. This loads no built-in algorithm.
     */
    public boolean pluginUses(Kind kind, Options.Key option) {
        for (AlgorithmComponent plugin : plugins) {
            for (Algorithm algorithm : plugin.algorithms()) {
                Set<Options.Key> used = algorithm.usedOptions();
                if (algorithm.kind() == kind && used.contains(option) && used.size() < Options.Key.values().length) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public String resolve(Kind kind, String written) {
        if (ignores(written)) {
            return Rule.IGNORE;
        }
        if (!KINDS.contains(kind)) {
            throw new IllegalArgumentException("tuned has no algorithms for " + kind + ". Remove these rules");
        }
        Algorithm algorithm = of(kind).find(written);
        if (algorithm == null) {
            List<String> names =
                    of(kind).algorithms().stream().map(Algorithm::name).toList();
            throw new IllegalArgumentException("no such algorithm. " + Spelling.didYouMean(written, names)
                    + "After 0 (ignore) come " + String.join(", ", names));
        }
        return algorithm.name();
    }
}
