package dev.tutti.base.stack;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import java.util.ArrayList;
import java.util.List;

/** A component that has offered to serve a communicator. */
record Layer(CollComponent component, CollQuery query, Offer.Made offer) implements Comparable<Layer> {
    String name() {
        return component.name();
    }

    boolean provides(Kind kind) {
        return offer.kinds().contains(kind);
    }

    boolean isAccelerator() {
        return offer.role() == Offer.Role.ACCELERATOR;
    }

    boolean offersTheSameAs(Layer other) {
        return component == other.component
                && offer.priority() == other.offer.priority()
                && offer.kinds().equals(other.offer.kinds());
    }

    /** Returns its kinds in a fixed order, or those that it lacks where they are fewer. */
    String kinds() {
        List<Kind> provided = new ArrayList<>();
        List<Kind> lacking = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            (provides(kind) ? provided : lacking).add(kind);
        }
        if (lacking.isEmpty()) {
            return "all collectives";
        }
        return provided.size() <= lacking.size() ? provided.toString() : "all but " + lacking;
    }

    /** Puts the top of the stack first: the highest priority, and of equal ones the first name. */
    @Override
    public int compareTo(Layer other) {
        int byPriority = Integer.compare(other.offer.priority(), offer.priority());
        return byPriority != 0 ? byPriority : name().compareTo(other.name());
    }

    @Override
    public String toString() {
        return name() + " (" + offer.priority() + ")";
    }
}
