package dev.tutti.testkit;

import dev.tutti.mca.Component;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The conformance suite, for a plugin's test to extend.
 *
 * {@snippet :
 * class MyComponentTest extends CollConformance {
 *     @Override
 *     protected Component component() {
 *         return new MyComponent();
 *     }
 * }
 * }
 *
 * <p>Each collective that the component offers runs on 1 to 9 ranks against a sequential model: with every root and
 * call form, in place, with every predefined type and each op on it, with short and long blocks of random datatypes on
 * and off the heap, on topologies and intercommunicators, and with many calls in flight. A wrong value, a write outside
 * the result, an exception or a hang fails the test with the smallest case that shows it. So does a component that gets
 * no calls of a collective that it offers, or hands all of them down.
 *
 * <p>If the component has a parameter {@code algorithm}, or one such as {@code bcast_algorithm}, each of its choices is
 * forced in turn, unless {@link #parameters} sets it.
 */
public abstract class CollConformance {
    /** For subclasses. */
    protected CollConformance() {}

    /**
     * Returns a {@link dev.tutti.coll.CollComponent}, or an {@link dev.tutti.coll.AlgorithmComponent}, whose algorithms
     * are checked symbolically and then forced in {@code tuned}. It may be on the class path too.
     */
    protected abstract Component component();

    /** Returns the parameters of every job, such as the priority that switches an interposer on. */
    protected Map<String, String> parameters() {
        return Map.of();
    }

    /**
     * Returns the relative error that a lossy component may add to each floating-point result, such as 0.01; by default
     * none. Integers and the indexes of pairs must still be exact, and an allreduce must give all ranks the same bits.
     * With a tolerance, the floats and doubles that are sent have magnitudes from 0.5 to 2, and those of one sum have one
     * sign.
     */
    protected double tolerance() {
        return 0;
    }

    /**
     * Returns whether the component only watches calls, and so may always return the task of the modules below. One that
     * wraps that task, or is an {@linkplain dev.tutti.coll.Offer#observer observer}, need not say so.
     */
    protected boolean interposer() {
        return false;
    }

    /** Returns the seed from which all cases follow. */
    protected long seed() {
        return Conformance.SEED;
    }

    /** Returns how long a job may go without finishing a call on any rank, before it counts as hung. */
    protected Duration patience() {
        return Conformance.PATIENCE;
    }

    /** Returns the tests. */
    @TestFactory
    public final List<DynamicTest> conforms() {
        Conformance suite = Conformance.of(component())
                .seed(seed())
                .patience(patience())
                .tolerance(tolerance())
                .interposer(interposer());
        for (Map.Entry<String, String> parameter : parameters().entrySet()) {
            suite = suite.set(parameter.getKey(), parameter.getValue());
        }
        return suite.tests();
    }
}
