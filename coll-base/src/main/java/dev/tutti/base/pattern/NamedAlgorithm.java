package dev.tutti.base.pattern;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Options;
import dev.tutti.coll.Shape;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** An algorithm that states its name, options and requirements in its constructor, so that only the plan is left to write. */
public abstract class NamedAlgorithm implements Algorithm {
    private final Kind kind;
    private final String name;
    private final String description;
    private final Set<Options.Key> usedOptions;
    private final List<Requirement> requirements;

    /** Makes one that reads no option. */
    protected NamedAlgorithm(Kind kind, String name, String description, Requirement... requirements) {
        this(kind, name, description, Set.of(), requirements);
    }

    /** Makes one that reads some options. */
    protected NamedAlgorithm(
            Kind kind, String name, String description, Set<Options.Key> usedOptions, Requirement... requirements) {
        this.usedOptions = Set.copyOf(usedOptions);
        this.kind = kind;
        this.name = name;
        this.description = description;
        this.requirements = List.of(requirements);
    }

    @Override
    public final Kind kind() {
        return kind;
    }

    @Override
    public final String name() {
        return name;
    }

    @Override
    public final String description() {
        return description;
    }

    @Override
    public final Set<Options.Key> usedOptions() {
        return usedOptions;
    }

    @Override
    public Optional<String> obstacle(Shape shape) {
        for (Requirement requirement : requirements) {
            Optional<String> unmet = requirement.unmetBy(shape);
            if (unmet.isPresent()) {
                return unmet;
            }
        }
        return Optional.empty();
    }

    @Override
    public final String toString() {
        return kind + " " + name;
    }
}
