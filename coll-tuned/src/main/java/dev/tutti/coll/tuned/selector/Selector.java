package dev.tutti.coll.tuned.selector;

import dev.tutti.coll.Shape;
import dev.tutti.coll.tuned.rules.RankDistribution;
import dev.tutti.mca.Choice;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A built-in way to choose, under SimGrid's name for it. Each loads its rules on first use. */
public enum Selector {
    DEFAULT("Choose by Tutti's own rules."),
    OMPI("Choose by Open MPI's thresholds."),
    MPICH("Choose by MPICH's thresholds, as SimGrid models them.");

    private final String description;

    Selector(String description) {
        this.description = description;
    }

    public static @Nullable Selector named(String name) {
        for (Selector selector : values()) {
            if (selector.name().equalsIgnoreCase(name.strip())) {
                return selector;
            }
        }
        return null;
    }

    /** Returns its choice, unless it has no thresholds for this collective. */
    public @Nullable Proposal propose(Shape shape, RankDistribution placement) {
        return switch (this) {
            case DEFAULT -> DefaultRules.propose(shape, placement);
            case OMPI -> OpenMpiThresholds.propose(shape);
            case MPICH -> MpichThresholds.propose(shape);
        };
    }

    public Choice choice() {
        return new Choice(toString(), description);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
