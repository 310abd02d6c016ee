package org.example.bfloat16;

import dev.tutti.Collective;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import dev.tutti.mca.Parameter;
import java.util.List;
import java.util.Set;

/** Halves the bytes that a sum of floats sends, as training jobs do with gradients. About two digits remain. */
public final class Bfloat16Allreduce implements CollComponent {
    static final Parameter<Long> MIN_SIZE =
            Parameter.bytes("min_size", 64 * 1024).help("Shorter sums stay exact, as their time is mostly latency.");

    @Override
    public String name() {
        return "bfloat16";
    }

    @Override
    public String description() {
        return "Sends the floats of a long allreduce with SUM at half their width.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(MIN_SIZE);
    }

    @Override
    public Offer query(CollQuery query) {
        if (query.remoteSize() > 0 || query.size() == 1) {
            return Offer.decline("it serves one group of two ranks or more");
        }
        return Offer.of(100, Set.of(Collective.Kind.ALLREDUCE), Bfloat16Module::new);
    }
}
