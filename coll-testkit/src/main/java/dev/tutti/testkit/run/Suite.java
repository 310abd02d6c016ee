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
import dev.tutti.testkit.run.CoverageRecorder.Post;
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
    public static List<DynamicTest> ofStack(JobSetup bench) {
        return tests(bench, everyPost(), _ -> {});
    }

    /** Returns the tests of what a component offers, which it learns by making every kind of communicator. */
    public static List<DynamicTest> of(CollComponent component, JobSetup plain) {
        CoverageRecorder witness = new CoverageRecorder();
        JobSetup bench = plain.with(witness.watch(component));
        Optional<CaseFailure> broken = IntStream.rangeClosed(1, MOST_RANKS)
                .boxed()
                .flatMap(ranks -> bench.attempt(survey(ranks, bench.seed())).stream())
                .findFirst();
        List<Post> posts =
                everyPost().stream().filter(witness.offered::contains).toList();
        List<DynamicTest> tests = new ArrayList<>();
        tests.add(dynamicTest("joins communicators of 1 to " + MOST_RANKS + " ranks", () -> {
            if (broken.isPresent()) {
                throw bench.report(broken.get());
            }
            if (posts.isEmpty()) {
                throw neverSelected(
                        component.name(),
                        witness.refusals.isEmpty()
                                ? "it made no offer. Does the parameter coll leave it out?"
                                : "it always declined, as " + String.join("; ", witness.refusals) + ".");
            }
        }));
        tests.addAll(tests(bench, posts, ran -> requireServed(component, ran, witness)));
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
            CoverageRecorder witness = new CoverageRecorder();
            JobSetup bench = plain.with(witness.watch(component))
                    .set("coll_tuned_" + algorithm.kind() + "_algorithm", algorithm.name());
            List<Post> posts = everyPost().stream()
                    .filter(post -> post.kind() == algorithm.kind() && post.wiring() != CommunicatorKind.INTER)
                    .toList();
            tests.add(dynamicTest(name + ", on symbols", () -> checkSymbolically(algorithm)));
            tests.add(dynamicTest(name + ", in jobs", () -> {
                sweep(bench, posts);
                if (witness.served.stream().noneMatch(post -> post.kind() == algorithm.kind())) {
                    throw neverSelected(
                            name,
                            witness.refusals.isEmpty()
                                    ? "tuned got no call. Do the parameters put another component ahead of it?"
                                    : "it always had an obstacle: " + String.join("; ", witness.refusals) + ".");
                }
            }));
            tests.add(dynamicTest(name + ", " + MANY, () -> inFlight(bench, posts)));
        }
        return tests;
    }

    /** Runs so many random cases of one kind in one job. */
    public static void sample(JobSetup bench, Kind kind, int ranks, int count) {
        Cases cases = new Cases(kind, ranks, Cases.wirings(kind, ranks).getFirst(), bench.seed());
        Stream<Case> longer = Stream.of(cases.ofBytes(3_000), cases.ofBytes(Cases.LONG_BYTES));
        bench.require(Stream.concat(Stream.generate(cases::any).limit(count), longer)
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

    private static List<DynamicTest> tests(JobSetup bench, List<Post> posts, Consumer<List<Post>> afterSweep) {
        List<DynamicTest> tests = new ArrayList<>();
        for (Kind kind : posts.stream().map(Post::kind).distinct().toList()) {
            List<Post> ofKind =
                    posts.stream().filter(post -> post.kind() == kind).toList();
            tests.add(dynamicTest(kind.toString(), () -> {
                sweep(bench, ofKind);
                afterSweep.accept(ofKind);
            }));
        }
        if (!posts.isEmpty()) {
            tests.add(dynamicTest(MANY, () -> inFlight(bench, posts)));
        }
        return tests;
    }

    private static void sweep(JobSetup bench, List<Post> posts) {
        for (List<Post> job : byRanks(posts)) {
            bench.require(job.stream()
                    .flatMap(post -> cases(post, bench.seed()).sweep().stream())
                    .map(List::of)
                    .toList());
        }
    }

    /** Mixes kinds, forms and communicators in one batch. */
    private static void inFlight(JobSetup bench, List<Post> posts) {
        for (List<Post> job : byRanks(posts)) {
            List<Case> batch = new ArrayList<>();
            for (int i = 0; i < Math.max(IN_FLIGHT, job.size()); i++) {
                Cases cases = cases(job.get(i % job.size()), SeededRandom.mix(bench.seed(), i));
                Case test = i % 12 == 5 ? cases.ofBytes(Cases.LONG_BYTES) : cases.any();
                batch.add(test.form() == Form.BLOCKING && i % 4 != 0 ? test.withForm(Form.NON_BLOCKING) : test);
            }
            Collections.shuffle(batch, new Random(bench.seed()));
            bench.require(List.of(batch));
        }
    }

    /** A group of one belongs to {@code self}, unless the component serves no other. */
    private static void requireServed(CollComponent component, List<Post> posts, CoverageRecorder witness) {
        boolean servesMore = posts.stream().anyMatch(post -> post.ranks() > 1);
        for (Post post : posts) {
            if (!witness.served.contains(post) && (post.ranks() > 1 || !servesMore)) {
                throw neverSelected(
                        component.name(),
                        "it offers " + post.kind() + " on " + post.ranks() + " ranks"
                                + (post.wiring() == CommunicatorKind.INTER ? " in two groups" : "")
                                + ", but another component took every call. Raise its priority, or leave the other out with the parameter coll.");
            }
        }
    }

    private static AssertionError neverSelected(String name, String why) {
        return new AssertionError(name + " was never selected: " + why);
    }

    private static List<List<Case>> survey(int ranks, long seed) {
        return Stream.of(Kind.BARRIER, Kind.NEIGHBOR_ALLGATHER)
                .flatMap(kind -> Cases.wirings(kind, ranks).stream().map(wiring -> new Post(kind, ranks, wiring)))
                .map(post -> List.of(cases(post, seed).any().withCount(0)))
                .toList();
    }

    private static List<Post> everyPost() {
        List<Post> posts = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            for (int ranks = 1; ranks <= MOST_RANKS; ranks++) {
                for (CommunicatorKind wiring : Cases.wirings(kind, ranks)) {
                    posts.add(new Post(kind, ranks, wiring));
                }
            }
        }
        return posts;
    }

    private static Collection<List<Post>> byRanks(List<Post> posts) {
        return posts.stream()
                .collect(Collectors.groupingBy(Post::ranks, TreeMap::new, Collectors.toList()))
                .values();
    }

    private static Cases cases(Post post, long seed) {
        return new Cases(post.kind(), post.ranks(), post.wiring(), seed);
    }
}
