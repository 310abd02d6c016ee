package dev.tutti.testkit.run;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tutti.Collective.Kind;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.AlgorithmComponent;
import dev.tutti.coll.CollComponent;
import dev.tutti.testkit.check.Checker;
import dev.tutti.testkit.check.SampleCalls;
import dev.tutti.testkit.check.WrongScheduleException;
import dev.tutti.testkit.model.Case;
import dev.tutti.testkit.model.Case.Form;
import dev.tutti.testkit.model.Cases;
import dev.tutti.testkit.model.CommunicatorKind;
import dev.tutti.testkit.model.SeededRandom;
import dev.tutti.testkit.run.CoverageRecorder.Scenario;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** The tests for a whole stack, for one component, or for algorithms. */
public final class Suite {
    private static final int MOST_RANKS = 9;
    private static final int MOST_SYMBOLIC_RANKS = 64;
    private static final int IN_FLIGHT = 24;
    private static final String MANY = "many calls in flight";

    private Suite() {}

    /** Returns the tests of whatever the parameters select. */
    public static List<DynamicTest> ofStack(JobSetup setup) {
        return tests(setup, everyScenario(), _ -> {});
    }

    /** Returns the tests of what a component offers, which it learns by making every kind of communicator. */
    public static List<DynamicTest> of(CollComponent component, JobSetup plain) {
        CoverageRecorder coverage = new CoverageRecorder();
        JobSetup setup = plain.with(coverage.watch(component));
        Optional<CaseFailure> broken = IntStream.rangeClosed(1, MOST_RANKS)
                .boxed()
                .flatMap(ranks -> setup.attempt(oneCallOnEachCommunicator(ranks, setup.seed())).stream())
                .findFirst();
        List<Scenario> scenarios =
                everyScenario().stream().filter(coverage.offered::contains).toList();
        List<DynamicTest> tests = new ArrayList<>();
        tests.add(dynamicTest("joins communicators of 1 to " + MOST_RANKS + " ranks", () -> {
            if (broken.isPresent()) {
                throw setup.report(broken.get());
            }
            if (scenarios.isEmpty()) {
                throw neverSelected(
                        component.name(),
                        coverage.refusals.isEmpty()
                                ? "it made no offer. Does the parameter coll leave it out?"
                                : "it always declined, as " + String.join("; ", coverage.refusals) + ".");
            }
        }));
        tests.addAll(tests(setup, scenarios, ran -> requireServed(component, ran, coverage)));
        return tests;
    }

    /** Returns the tests of a component's algorithms, each forced in {@code tuned}. */
    public static List<DynamicTest> of(AlgorithmComponent component, JobSetup plain) {
        if (component.algorithms().isEmpty()) {
            throw neverSelected(component.name(), "it has no algorithms.");
        }
        List<DynamicTest> tests = new ArrayList<>();
        for (Algorithm algorithm : component.algorithms()) {
            String name = algorithm.kind() + " " + algorithm.name();
            CoverageRecorder coverage = new CoverageRecorder();
            JobSetup setup = plain.with(coverage.watch(component))
                    .set("coll_tuned_" + algorithm.kind() + "_algorithm", algorithm.name());
            List<Scenario> scenarios = everyScenario().stream()
                    .filter(scenario ->
                            scenario.kind() == algorithm.kind() && scenario.communicator() != CommunicatorKind.INTER)
                    .toList();
            tests.add(dynamicTest(name + ", on symbols", () -> checkSymbolically(algorithm)));
            tests.add(dynamicTest(name + ", in jobs", () -> {
                sweep(setup, scenarios);
                if (coverage.served.stream().noneMatch(scenario -> scenario.kind() == algorithm.kind())) {
                    throw neverSelected(
                            name,
                            coverage.refusals.isEmpty()
                                    ? "tuned got no call. Do the parameters put another component ahead of it?"
                                    : "it always had an obstacle: " + String.join("; ", coverage.refusals) + ".");
                }
            }));
            tests.add(dynamicTest(name + ", " + MANY, () -> inFlight(setup, scenarios)));
        }
        return tests;
    }

    /** Runs so many random cases of one kind in one job. */
    public static void sample(JobSetup setup, Kind kind, int ranks, int count) {
        Cases cases =
                new Cases(kind, ranks, Cases.communicatorKinds(kind, ranks).getFirst(), setup.seed());
        Stream<Case> longer = Stream.of(cases.ofBytes(3_000), cases.ofBytes(Cases.LONG_BYTES));
        setup.require(Stream.concat(Stream.generate(cases::any).limit(count), longer)
                .map(List::of)
                .toList());
    }

    /** From two ranks, as tuned leaves a group of one to others. */
    private static void checkSymbolically(Algorithm algorithm) {
        try {
            for (int ranks = 2; ranks <= MOST_SYMBOLIC_RANKS; ranks++) {
                Checker.check(algorithm, ranks, SampleCalls.CYCLE);
            }
        } catch (WrongScheduleException e) {
            throw new AssertionError(e.getMessage(), e);
        }
    }

    private static List<DynamicTest> tests(
            JobSetup setup, List<Scenario> scenarios, Consumer<List<Scenario>> afterSweep) {
        List<DynamicTest> tests = new ArrayList<>();
        for (Kind kind : scenarios.stream().map(Scenario::kind).distinct().toList()) {
            List<Scenario> ofKind = scenarios.stream()
                    .filter(scenario -> scenario.kind() == kind)
                    .toList();
            tests.add(dynamicTest(kind.toString(), () -> {
                sweep(setup, ofKind);
                afterSweep.accept(ofKind);
            }));
        }
        if (!scenarios.isEmpty()) {
            tests.add(dynamicTest(MANY, () -> inFlight(setup, scenarios)));
        }
        return tests;
    }

    private static void sweep(JobSetup setup, List<Scenario> scenarios) {
        for (List<Scenario> job : byRanks(scenarios)) {
            setup.require(job.stream()
                    .flatMap(scenario -> cases(scenario, setup.seed()).sweep().stream())
                    .map(List::of)
                    .toList());
        }
    }

    /** Mixes kinds, forms and communicators in one batch. */
    private static void inFlight(JobSetup setup, List<Scenario> scenarios) {
        for (List<Scenario> job : byRanks(scenarios)) {
            List<Case> batch = new ArrayList<>();
            for (int i = 0; i < Math.max(IN_FLIGHT, job.size()); i++) {
                Cases cases = cases(job.get(i % job.size()), SeededRandom.mix(setup.seed(), i));
                Case test = i % 12 == 5 ? cases.ofBytes(Cases.LONG_BYTES) : cases.any();
                batch.add(test.form() == Form.BLOCKING && i % 4 != 0 ? test.withForm(Form.NON_BLOCKING) : test);
            }
            Collections.shuffle(batch, new Random(setup.seed()));
            setup.require(List.of(batch));
        }
    }

    /** A group of one belongs to {@code self}, unless the component serves no other. */
    private static void requireServed(CollComponent component, List<Scenario> scenarios, CoverageRecorder coverage) {
        boolean servesMore = scenarios.stream().anyMatch(scenario -> scenario.ranks() > 1);
        for (Scenario scenario : scenarios) {
            if (!coverage.served.contains(scenario) && (scenario.ranks() > 1 || !servesMore)) {
                throw neverSelected(
                        component.name(),
                        "it offers " + scenario.kind() + " on " + scenario.ranks() + " ranks"
                                + (scenario.communicator() == CommunicatorKind.INTER ? " in two groups" : "")
                                + ", but another component took every call. Raise its priority, or leave the other out with the parameter coll.");
            }
        }
    }

    private static AssertionError neverSelected(String name, String why) {
        return new AssertionError(name + " was never selected: " + why);
    }

    private static List<List<Case>> oneCallOnEachCommunicator(int ranks, long seed) {
        return Stream.of(Kind.BARRIER, Kind.NEIGHBOR_ALLGATHER)
                .flatMap(kind -> Cases.communicatorKinds(kind, ranks).stream()
                        .map(communicator -> new Scenario(kind, ranks, communicator)))
                .map(scenario -> List.of(cases(scenario, seed).any().withCount(0)))
                .toList();
    }

    private static List<Scenario> everyScenario() {
        List<Scenario> scenarios = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            for (int ranks = 1; ranks <= MOST_RANKS; ranks++) {
                for (CommunicatorKind communicator : Cases.communicatorKinds(kind, ranks)) {
                    scenarios.add(new Scenario(kind, ranks, communicator));
                }
            }
        }
        return scenarios;
    }

    private static Collection<List<Scenario>> byRanks(List<Scenario> scenarios) {
        return scenarios.stream()
                .collect(Collectors.groupingBy(Scenario::ranks, TreeMap::new, Collectors.toList()))
                .values();
    }

    private static Cases cases(Scenario scenario, long seed) {
        return new Cases(scenario.kind(), scenario.ranks(), scenario.communicator(), seed);
    }
}
