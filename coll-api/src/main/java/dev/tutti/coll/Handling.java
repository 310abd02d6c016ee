package dev.tutti.coll;

import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a component would do with a call, and why, for {@code tutti explain}. Each note is one line. */
public final class Handling {
    private enum Trait {
        HANDS_DOWN,

        YIELDS,
        INSISTS
    }

    private final Set<Trait> traits;
    private final @Nullable Algorithm algorithm;
    private final Options options;
    private final List<String> notes;

    private Handling(Set<Trait> traits, @Nullable Algorithm algorithm, Options options, List<String> notes) {
        this.traits = traits;
        this.algorithm = algorithm;
        this.options = options;
        this.notes = List.copyOf(notes);
    }

    /** Says that it would run an algorithm's schedule, which Tutti then measures. */
    public static Handling scheduled(Algorithm algorithm, Options options, List<String> notes) {
        return new Handling(Set.of(), algorithm, options, notes);
    }

    /** Says that it would carry the call out in a way of its own. */
    public static Handling direct(String... notes) {
        return new Handling(Set.of(), null, Options.DEFAULT, List.of(notes));
    }

    /** Says that it would hand the call to the modules below. */
    public static Handling handedDown(String... notes) {
        return new Handling(Set.of(Trait.HANDS_DOWN), null, Options.DEFAULT, List.of(notes));
    }

    /** Adds that it hands the call down if a module below {@linkplain CollModule#insists insists}. */
    public Handling yielding() {
        return with(Trait.YIELDS);
    }

    /** Adds that its module would {@linkplain CollModule#insists insist} on the call. */
    public Handling insisting() {
        return with(Trait.INSISTS);
    }

    /** Returns whether it is {@link #yielding}. */
    public boolean isYielding() {
        return traits.contains(Trait.YIELDS);
    }

    /** Returns whether it is {@link #insisting}. */
    public boolean isInsisting() {
        return traits.contains(Trait.INSISTS);
    }

    /** Returns whether the modules below get the call. */
    public boolean handsDown() {
        return traits.contains(Trait.HANDS_DOWN);
    }

    /** Returns the algorithm, if a schedule is run. */
    public Optional<Algorithm> algorithm() {
        return Optional.ofNullable(algorithm);
    }

    /** Returns the algorithm's settings. */
    public Options options() {
        return options;
    }

    /** Returns the reasons. */
    public List<String> notes() {
        return notes;
    }

    private Handling with(Trait trait) {
        Set<Trait> more = EnumSet.of(trait);
        more.addAll(traits);
        return new Handling(more, algorithm, options, notes);
    }
}
