package dev.tutti.base.pattern;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.Shape;
import java.util.List;
import java.util.Optional;

/** An algorithm that states its name and needs in its constructor, so that only the plan is left to write. */
public abstract class NamedAlgorithm implements Algorithm {
    private final Kind kind;
    private final String name;
    private final String description;
    private final List<Requirement> needs;

    protected NamedAlgorithm(Kind kind, String name, String description, Requirement... needs) {
        this.kind = kind;
        this.name = name;
        this.description = description;
        this.needs = List.of(needs);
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
    public Optional<String> obstacle(Shape shape) {
        for (Requirement need : needs) {
            Optional<String> unmet = need.unmetBy(shape);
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
