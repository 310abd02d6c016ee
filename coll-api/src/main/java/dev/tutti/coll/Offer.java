package dev.tutti.coll;

import dev.tutti.Collective.Kind;
import dev.tutti.mca.Parameter;
import java.util.EnumSet;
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
        return new Made(priority, Set.copyOf(kinds), factory, Role.ORDINARY);
    }

    /**
     * Offers a module that is only there to be faster than those below. While its priority parameter has its default
     * value, the stack {@linkplain CollModule#bypass bypasses} it for each call that a module below {@linkplain
     * CollModule#insists insists} on. A user who changes the priority has asked for this module, and gets it.
     */
    static Offer accelerator(
            CollQuery query, Parameter<Integer> priority, Set<Kind> kinds, Function<CollContext, CollModule> factory) {
        // The ranks have compared the value, but not whether it was set.
        int value = query.parameters().get(priority);
        return new Made(
                value, Set.copyOf(kinds), factory, value == priority.defaultValue() ? Role.ACCELERATOR : Role.ORDINARY);
    }

    /**
     * Offers a module that sees every collective of the program. It is left out of the stacks of other modules'
     * {@linkplain CollContext#subgroup subgroups}, whose calls the program did not make.
     */
    static Offer observer(int priority, Function<CollContext, CollModule> factory) {
        return new Made(priority, Set.copyOf(EnumSet.allOf(Kind.class)), factory, Role.OBSERVER);
    }

    /** Declines, with a reason for {@code tutti explain} and the verbose log. */
    static Offer decline(String reason) {
        return new Declined(reason);
    }

    /** Which calls the stack keeps away from a module, although it has the highest priority for them. */
    enum Role {
        /** None. */
        ORDINARY,
        /** Those that a module below insists on; see {@link Offer#accelerator}. */
        ACCELERATOR,
        /** Those of subgroups; see {@link Offer#observer}. */
        OBSERVER
    }

    /**
     * An offer to serve.
     *
     * @param priority its place in the stack; ties break by name
     * @param kinds the collectives that it provides
     * @param factory makes its module
     * @param role which calls the stack keeps away from it
     */
    record Made(int priority, Set<Kind> kinds, Function<CollContext, CollModule> factory, Role role) implements Offer {}

    /**
     * A refusal.
     *
     * @param reason why
     */
    record Declined(String reason) implements Offer {}
}
