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
 * call form, in place, with short and long blocks of random datatypes on and off the heap, with ops that do not commute,
 * on topologies and intercommunicators, and with many calls in flight. A wrong value, a write outside the result, an
 * exception or a hang fails the test with the smallest case that shows it. So does a component that gets no calls.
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
        Conformance suite = Conformance.of(component()).seed(seed()).patience(patience());
        for (Map.Entry<String, String> parameter : parameters().entrySet()) {
            suite = suite.set(parameter.getKey(), parameter.getValue());
        }
        return suite.tests();
    }
}
