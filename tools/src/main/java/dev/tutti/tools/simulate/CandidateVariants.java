package dev.tutti.tools.simulate;

import dev.tutti.base.algorithm.AlgorithmCatalogue;
import dev.tutti.base.stack.Explanation;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Handling;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Options;
import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.catalogue.AlgorithmTables;
import dev.tutti.mca.config.Configuration;
import dev.tutti.tools.cost.ModelCall;
import dev.tutti.tools.cost.Network;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The variants to time for a call: each algorithm as it is, in segments where it takes them, and as tuned would run it.
 */
public final class CandidateVariants {
    private final Configuration configuration;
    private final AlgorithmTables tables;
    private final long segmentBytes;

    /** Makes one that tries segments of so many bytes, or none if that is 0. */
    public CandidateVariants(Configuration configuration, long segmentBytes) {
        this.configuration = configuration;
        this.segmentBytes = segmentBytes;
        tables = new AlgorithmTables(configuration.components(AlgorithmComponent.FRAMEWORK, AlgorithmComponent.class));
    }

    /** Returns them with tuned's choice first, so that it wins a tie. */
    List<Variant> of(ModelCall call, @Nullable Variant tuned) {
        List<Variant> variants = new ArrayList<>(tuned == null ? List.of() : List.of(tuned));
        for (Algorithm algorithm : algorithms(call)) {
            variants.add(new Variant(algorithm, Options.DEFAULT));
            Variant segmented = new Variant(algorithm, Options.DEFAULT.withSegmentSize(segmentBytes));
            if (segmentBytes > 0 && segmented.usesSegments(call)) {
                variants.add(segmented);
            }
        }
        return variants.stream().distinct().toList();
    }

    /** Returns the schedule that a component would run for a call; null if it declines, hands down or has none. */
    @Nullable
    Variant choiceOf(String name, ModelCall call, Network network) {
        for (CollComponent component : configuration.components(CollComponent.FRAMEWORK, CollComponent.class)) {
            if (component.name().equals(name)) {
                Shape shape = call.shape();
                CollQuery query =
                        Explanation.query(configuration, component, shape, rank -> "host" + network.hostOf(rank));
                if (component.query(query) instanceof Offer.Made offer
                        && offer.kinds().contains(call.kind())) {
                    Handling handling = component.explain(query, shape);
                    return handling.algorithm()
                            .map(algorithm -> new Variant(algorithm, handling.options()))
                            .orElse(null);
                }
            }
        }
        return null;
    }

    private List<Algorithm> algorithms(ModelCall call) {
        return AlgorithmTables.KINDS.contains(call.kind())
                ? tables.of(call.kind()).algorithms(configuration::parameters)
                : AlgorithmCatalogue.of(call.kind());
    }
}
