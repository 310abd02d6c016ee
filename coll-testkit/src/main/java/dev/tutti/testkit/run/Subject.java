package dev.tutti.testkit.run;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.CollComponent;
import dev.tutti.testkit.model.Case;
import dev.tutti.testkit.model.CommunicatorKind;
import dev.tutti.testkit.run.CoverageRecorder.Scenario;
import java.util.List;

/**
 * The component or algorithm under test, with the settings that give it the calls and the record of those it took.
 *
 * @param isAlgorithm whether it is one algorithm that is forced in {@code tuned}
 */
record Subject(String name, boolean isAlgorithm, JobSetup setup, CoverageRecorder coverage) {
    static Subject of(CollComponent component, JobSetup plain, boolean interposer) {
        CoverageRecorder coverage = new CoverageRecorder(interposer);
        return new Subject(component.name(), false, plain.with(coverage.watch(component)), coverage);
    }

    /** It leaves out the components above tuned, which could take the calls that tuned has planned. */
    static Subject of(AlgorithmComponent component, Algorithm algorithm, JobSetup plain) {
        CoverageRecorder coverage = new CoverageRecorder(false);
        JobSetup setup = plain.with(coverage.watch(component, algorithm))
                .set("coll", plain.parameters().getOrDefault("coll", "tuned,basic,self,inter"))
                .set("coll_tuned_" + algorithm.kind() + "_algorithm", algorithm.name());
        return new Subject(algorithm.kind() + " " + algorithm.name(), true, setup, coverage);
    }

    /** Fails if another component took every call of a scenario. */
    void requireServed(List<Scenario> scenarios) {
        boolean servesMore = scenarios.stream().anyMatch(scenario -> scenario.ranks() > 1);
        for (Scenario scenario : scenarios) {
            // A group of one belongs to self, unless the component serves no other.
            if (!coverage.served.contains(scenario) && (scenario.ranks() > 1 || !servesMore)) {
                throw neverSelected(
                        name,
                        "it offers " + scenario.kind() + " on " + scenario.ranks() + " ranks"
                                + (scenario.communicator() == CommunicatorKind.INTER ? " in two groups" : "")
                                + ", but another component took every call. Raise its priority, or leave the other out with the parameter coll.");
            }
        }
    }

    /**
     * Returns those that it took of some cases of one kind, and fails if there are none. Empty calls prove nothing, and
     * nor does a group of one if it was given larger ones.
     */
    List<Case> requireTaken(List<Case> ran) {
        Kind kind = ran.getFirst().kind();
        boolean servesMore = ran.stream().anyMatch(test -> test.ranks() > 1);
        List<Case> taken = ran.stream()
                .filter(test -> test.ranks() > 1 || !servesMore)
                .filter(test -> test.count() > 0 || kind == Kind.BARRIER)
                .filter(coverage.taken::contains)
                .toList();
        if (!taken.isEmpty()) {
            return taken;
        }
        if (isAlgorithm) {
            throw neverSelected(
                    name,
                    coverage.refusals.isEmpty()
                            ? "tuned got no call. Do the parameters put another component ahead of it?"
                            : "it always had an obstacle: " + String.join("; ", coverage.refusals) + ".");
        }
        if (coverage.served.stream().noneMatch(scenario -> scenario.kind() == kind)) {
            throw neverCalled();
        }
        throw new AssertionError(("%s never took a call: it handed every %s down, so only other components were tested."
                        + " Set parameters that make it take short calls, or offer only the collectives that it takes."
                        + " If it only watches calls, declare it an interposer in the test.\nParameters %s.")
                .formatted(name, kind, setup.parameters()));
    }

    /** Returns the failure of a component whose module got no call. */
    AssertionError neverCalled() {
        if (!coverage.offered.isEmpty()) {
            return neverSelected(
                    name, "it does not offer this collective here, or another component has a higher priority.");
        }
        return neverSelected(
                name,
                coverage.refusals.isEmpty()
                        ? "it made no offer. Does the parameter coll leave it out?"
                        : "it always declined, as " + String.join("; ", coverage.refusals) + ".");
    }

    static AssertionError neverSelected(String name, String why) {
        return new AssertionError(name + " was never selected: " + why);
    }
}
