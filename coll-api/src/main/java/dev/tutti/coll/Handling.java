package dev.tutti.coll;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a component would do with a call, and why, for {@code tutti explain}. Each note is one line. */
public final class Handling {
    private final boolean handsDown;
    private final boolean insists;
    private final @Nullable Algorithm algorithm;
    private final Options options;
    private final List<String> notes;

    private Handling(
            boolean handsDown, boolean insists, @Nullable Algorithm algorithm, Options options, List<String> notes) {
        this.handsDown = handsDown;
        this.insists = insists;
        this.algorithm = algorithm;
        this.options = options;
        this.notes = List.copyOf(notes);
    }

    /** Says that it would run an algorithm's schedule, which Tutti then measures. */
    public static Handling scheduled(Algorithm algorithm, Options options, List<String> notes) {
        return new Handling(false, false, algorithm, options, notes);
    }

    /** Says that it would carry the call out in a way of its own. */
    public static Handling direct(String... notes) {
        return new Handling(false, false, null, Options.DEFAULT, List.of(notes));
    }

    /** Says that it would hand the call to the modules below. */
    public static Handling handedDown(String... notes) {
        return new Handling(true, false, null, Options.DEFAULT, List.of(notes));
    }

    /** Adds that its module would {@linkplain CollModule#insists insist} on the call. */
    public Handling insisting() {
        return new Handling(handsDown, true, algorithm, options, notes);
    }

    /** Returns whether it is {@link #insisting}. */
    public boolean isInsisting() {
        return insists;
    }

    /** Returns whether the modules below get the call. */
    public boolean handsDown() {
        return handsDown;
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
}
