package dev.tutti.testkit;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.CollComponent;
import dev.tutti.mca.Component;
import dev.tutti.testkit.run.JobSetup;
import dev.tutti.testkit.run.Suite;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;

/** The suite as an immutable value, for tests that need more than {@link CollConformance}: several settings, say. */
public final class Conformance {
    static final long SEED = 1;
    static final Duration PATIENCE = Duration.ofSeconds(20);

    private final JobSetup setup;
    private final boolean interposer;

    private Conformance(JobSetup setup, boolean interposer) {
        this.setup = setup;
        this.interposer = interposer;
    }

    /** Returns the suite for what a {@link CollComponent} offers, or for an {@link AlgorithmComponent}'s algorithms. */
    public static Conformance of(Component component) {
        if (component instanceof CollComponent || component instanceof AlgorithmComponent) {
            return new Conformance(ofStack().setup.with(component), false);
        }
        throw new IllegalArgumentException(component.name() + " is neither a CollComponent nor an AlgorithmComponent.");
    }

    /** Returns the suite for all collectives, by whichever components the parameters select. */
    public static Conformance ofStack() {
        return new Conformance(new JobSetup(List.of(), Map.of(), SEED, 0, PATIENCE), false);
    }

    /** Sets a parameter of every job. */
    public Conformance set(String name, String value) {
        return new Conformance(setup.set(name, value), interposer);
    }

    /** Sets the seed from which all cases follow. */
    public Conformance seed(long seed) {
        return new Conformance(
                new JobSetup(setup.components(), setup.parameters(), seed, setup.tolerance(), setup.patience()),
                interposer);
    }

    /** Sets how long a job may go without finishing a call on any rank, before it counts as hung. */
    public Conformance patience(Duration patience) {
        return new Conformance(
                new JobSetup(setup.components(), setup.parameters(), setup.seed(), setup.tolerance(), patience),
                interposer);
    }

    /**
     * Sets the {@linkplain CollConformance#tolerance relative error} that a lossy component's results may have.
     *
     * @throws IllegalArgumentException unless it is at least 0 and below 1
     */
    public Conformance tolerance(double tolerance) {
        if (Double.isNaN(tolerance) || tolerance < 0 || tolerance >= 1) {
            throw new IllegalArgumentException(
                    "The tolerance is a relative error, at least 0 and below 1, such as 0.01. It cannot be " + tolerance
                            + ".");
        }
        return new Conformance(
                new JobSetup(setup.components(), setup.parameters(), setup.seed(), tolerance, setup.patience()),
                interposer);
    }

    /** Sets whether the component {@linkplain CollConformance#interposer only watches calls}. */
    public Conformance interposer(boolean interposer) {
        return new Conformance(setup, interposer);
    }

    /** Returns the tests, for a {@code @TestFactory}: one for each collective, and one with many calls in flight. */
    public List<DynamicTest> tests() {
        if (setup.components().isEmpty()) {
            return Suite.ofStack(setup);
        }
        return setup.components().getFirst() instanceof CollComponent component
                ? Suite.of(component, setup, interposer)
                : Suite.of((AlgorithmComponent) setup.components().getFirst(), setup);
    }

    /**
     * Runs so many short random cases of one collective, and two long ones, in one job of any size. Like {@link
     * #tests}, it forces each of a component's algorithms in turn, and fails if one takes none of the cases.
     *
     * @throws AssertionError with the smallest failing case
     */
    public void sample(Kind kind, int ranks, int cases) {
        Suite.sample(setup, interposer, kind, ranks, cases);
    }
}
