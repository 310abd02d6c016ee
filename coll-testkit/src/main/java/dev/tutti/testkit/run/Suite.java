package dev.tutti.testkit.run;

import static dev.tutti.testkit.model.Cases.MOST_RANKS;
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
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** The tests for a whole stack, for one component, or for algorithms. */
public final class Suite {
    private static final int MOST_SYMBOLIC_RANKS = 64;
    private static final int IN_FLIGHT = 24;
    private static final String MANY = "many calls in flight";

    private Suite() {}

    /** Returns the tests of whatever the parameters select. */
    public static List<DynamicTest> ofStack(JobSetup setup) {
        List<DynamicTest> tests = new ArrayList<>();
        byKind(everyScenario())
                .forEach((kind, scenarios) -> tests.add(dynamicTest(kind.toString(), () -> sweep(setup, scenarios))));
        tests.add(dynamicTest(MANY, () -> inFlight(setup, everyScenario())));
        return tests;
    }

    /**
     * Returns the tests of what a component offers, which it learns by making every kind of communicator. If it has
     * algorithms of its own, each is forced in turn.
     *
     * @param interposer whether it may hand every call down
     */
    public static List<DynamicTest> of(CollComponent component, JobSetup plain, boolean interposer) {
        Subject subject = Subject.of(component, plain, interposer);
        JobSetup setup = subject.setup();
        Optional<CaseFailure> broken = joinEveryCommunicator(setup);
        List<Scenario> scenarios = everyScenario().stream()
                .filter(subject.coverage().offered::contains)
                .toList();
        List<DynamicTest> tests = new ArrayList<>();
        tests.add(dynamicTest("joins communicators of 1 to " + MOST_RANKS + " ranks", () -> {
            if (broken.isPresent()) {
                throw setup.report(broken.get());
            }
            if (scenarios.isEmpty()) {
                throw subject.neverCalled();
            }
        }));
        byKind(scenarios).forEach((kind, ofKind) -> {
            tests.add(dynamicTest(kind.toString(), () -> sweep(subject, ofKind)));
            for (AlgorithmParameter algorithm : AlgorithmParameter.alternatives(component, kind, plain)) {
                Subject forced = Subject.of(component, algorithm.forcedIn(plain), interposer);
                tests.add(dynamicTest(kind + " with " + algorithm, () -> {
                    sweep(forced, ofKind);
                    inFlight(forced.setup(), ofKind);
                }));
            }
        });
        if (!scenarios.isEmpty()) {
            tests.add(dynamicTest(MANY, () -> inFlight(setup, scenarios)));
        }
        return tests;
    }

    /** Returns the tests of a component's algorithms, each forced in {@code tuned}. */
    public static List<DynamicTest> of(AlgorithmComponent component, JobSetup plain) {
        if (component.algorithms().isEmpty()) {
            throw Subject.neverSelected(component.name(), "it has no algorithms.");
        }
        List<DynamicTest> tests = new ArrayList<>();
        for (Algorithm algorithm : component.algorithms()) {
            Subject subject = Subject.of(component, algorithm, plain);
            List<Scenario> scenarios = everyScenario().stream()
                    .filter(scenario ->
                            scenario.kind() == algorithm.kind() && scenario.communicator() != CommunicatorKind.INTER)
                    .toList();
            tests.add(dynamicTest(
                    subject.name() + ", on symbols", () -> checkSymbolically(configured(algorithm, subject))));
            tests.add(dynamicTest(subject.name() + ", in jobs", () -> sweep(subject, scenarios)));
            tests.add(dynamicTest(subject.name() + ", " + MANY, () -> inFlight(subject.setup(), scenarios)));
        }
        return tests;
    }

    /** Runs so many random cases of one kind, in one job for each algorithm of the component if there is one. */
    public static void sample(JobSetup setup, boolean interposer, Kind kind, int ranks, int count) {
        Cases cases =
                new Cases(kind, ranks, Cases.communicatorKinds(kind, ranks).getFirst(), setup.seed());
        Stream<Case> longer = Stream.of(cases.ofBytes(3_000), cases.ofBytes(Cases.LONG_BYTES));
        List<Case> sample =
                Stream.concat(Stream.generate(cases::any).limit(count), longer).toList();
        if (setup.components().isEmpty()) {
            setup.requireEach(sample);
            return;
        }
        for (Subject subject : subjects(setup, interposer, kind)) {
            subject.setup().requireEach(sample);
            subject.requireTaken(sample);
        }
    }

    private static List<Subject> subjects(JobSetup setup, boolean interposer, Kind kind) {
        if (setup.components().getFirst() instanceof CollComponent component) {
            Stream<JobSetup> forced = AlgorithmParameter.alternatives(component, kind, setup).stream()
                    .map(algorithm -> algorithm.forcedIn(setup));
            return Stream.concat(Stream.of(setup), forced)
                    .map(each -> Subject.of(component, each, interposer))
                    .toList();
        }
        AlgorithmComponent component = (AlgorithmComponent) setup.components().getFirst();
        List<Subject> subjects = component.algorithms().stream()
                .filter(algorithm -> algorithm.kind() == kind)
                .map(algorithm -> Subject.of(component, algorithm, setup))
                .toList();
        if (subjects.isEmpty()) {
            throw Subject.neverSelected(component.name(), "it has no algorithm for " + kind + ".");
        }
        return subjects;
    }

    /** Returns the algorithm with the test's parameters, which only a job resolves. "In jobs" reports if that fails. */
    private static Algorithm configured(Algorithm algorithm, Subject subject) {
        Cases cases = new Cases(
                algorithm.kind(),
                2,
                Cases.communicatorKinds(algorithm.kind(), 2).getFirst(),
                0);
        Optional<CaseFailure> _ = subject.setup().attempt(List.of(List.of(cases.any())));
        return Objects.requireNonNullElse(subject.coverage().configured.get(), algorithm);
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

    /** Sweeps the scenarios of one kind, and then gives the subject each type and op that it has not yet taken. */
    private static void sweep(Subject subject, List<Scenario> scenarios) {
        List<Case> ran = sweep(subject.setup(), scenarios);
        if (!subject.isAlgorithm()) {
            // With another algorithm forced, the component may decline what it offered at first.
            subject.requireServed(scenarios.stream()
                    .filter(subject.coverage().offered::contains)
                    .toList());
        }
        List<Case> taken = subject.requireTaken(ran);
        if (ran.getFirst().kind() != Kind.BARRIER) {
            subject.setup().requireEach(Cases.missingFrom(taken));
        }
    }

    /** Returns the cases that it ran. */
    private static List<Case> sweep(JobSetup setup, List<Scenario> scenarios) {
        List<Case> ran = new ArrayList<>();
        for (List<Scenario> job : byRanks(scenarios)) {
            List<Case> cases = job.stream()
                    .flatMap(scenario -> cases(scenario, setup.seed()).sweep().stream())
                    .toList();
            setup.requireEach(cases);
            ran.addAll(cases);
        }
        return ran;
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

    private static Optional<CaseFailure> joinEveryCommunicator(JobSetup setup) {
        return IntStream.rangeClosed(1, MOST_RANKS)
                .boxed()
                .flatMap(ranks -> setup.attempt(oneCallOnEachCommunicator(ranks, setup.seed())).stream())
                .findFirst();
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

    private static Map<Kind, List<Scenario>> byKind(List<Scenario> scenarios) {
        return scenarios.stream().collect(Collectors.groupingBy(Scenario::kind, TreeMap::new, Collectors.toList()));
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
