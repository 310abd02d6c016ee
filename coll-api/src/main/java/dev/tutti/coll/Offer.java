package dev.tutti.coll;

import dev.tutti.Collective.Kind;
import java.util.Set;
import java.util.function.Function;

/** A component's answer to a query. */
public sealed interface Offer {
    /**
     * Offers a module for some kinds of collective. For each kind, the offer of highest priority gets the calls.
     *
     * @param factory makes the module, once the ranks agree on their stacks; all ranks call it, so it may communicate
     */
    static Offer of(int priority, Set<Kind> kinds, Function<CollContext, CollModule> factory) {
        return new Made(priority, Set.copyOf(kinds), factory);
    }

    /** Declines, with a reason for {@code tutti explain} and the verbose log. */
    static Offer decline(String reason) {
        return new Declined(reason);
    }

    /**
     * An offer to serve.
     *
     * @param priority its place in the stack; ties break by name
     * @param kinds the collectives that it provides
     * @param factory makes its module
     */
    record Made(int priority, Set<Kind> kinds, Function<CollContext, CollModule> factory) implements Offer {}

    /**
     * A refusal.
     *
     * @param reason why
     */
    record Declined(String reason) implements Offer {}
}
