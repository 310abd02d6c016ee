package dev.tutti.testkit.run;

import dev.tutti.testkit.model.Arithmetic;
import dev.tutti.testkit.model.Case;
import dev.tutti.testkit.model.Case.Form;
import dev.tutti.testkit.model.Case.MemoryKind;
import dev.tutti.testkit.model.Cases;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a failing batch simpler, one choice at a time, for as long as it still fails. */
public final class Shrinker {
    private static final Duration BUDGET = Duration.ofSeconds(30);

    private Shrinker() {}

    /** Returns the smallest failure found; empty if neither the batch nor a simpler one fails in a job of its own. */
    public static Optional<CaseFailure> shrink(List<Case> batch, Function<List<Case>, Optional<CaseFailure>> attempt) {
        long start = System.nanoTime();
        Set<List<Case>> tried = new HashSet<>();
        Optional<CaseFailure> smallest = Optional.empty();
        while (true) {
            Optional<CaseFailure> smaller = simpler(
                            smallest.map(CaseFailure::batch).orElse(batch))
                    .stream()
                    .takeWhile(_ -> System.nanoTime() - start < BUDGET.toNanos())
                    .filter(tried::add)
                    .flatMap(candidate -> attempt.apply(candidate).stream())
                    .findFirst();
            if (smaller.isEmpty()) {
                return smallest.or(() -> attempt.apply(batch));
            }
            smallest = smaller;
        }
    }

    private static List<List<Case>> simpler(List<Case> batch) {
        List<List<Case>> candidates = new ArrayList<>();
        for (int ranks = 1; ranks < batch.getFirst().ranks(); ranks++) {
            int fewer = ranks;
            if (batch.stream()
                    .allMatch(
                            test -> Cases.communicatorKinds(test.kind(), fewer).contains(test.communicator()))) {
                candidates.add(batch.stream().map(test -> test.withRanks(fewer)).toList());
            }
        }
        for (int length = batch.size() / 2; length > 0; length /= 2) {
            for (int from = 0; from + length <= batch.size(); from += length) {
                List<Case> rest = new ArrayList<>(batch);
                rest.subList(from, from + length).clear();
                candidates.add(rest);
            }
        }
        for (int i = 0; i < batch.size(); i++) {
            for (Case simple : simpler(batch.get(i))) {
                List<Case> changed = new ArrayList<>(batch);
                changed.set(i, simple);
                candidates.add(changed);
            }
        }
        return candidates;
    }

    private static List<Case> simpler(Case test) {
        Stream<Case> choices = Stream.of(
                test.withForm(Form.BLOCKING),
                test.withBuffers(false, test.derived(), test.place()),
                test.withBuffers(test.inPlace(), false, test.place()),
                test.withBuffers(test.inPlace(), test.derived(), MemoryKind.HEAP),
                test.withRoot(0),
                test.withArithmetic(Arithmetic.INT_SUM),
                test.withSameBytesOf(Arithmetic.INT_SUM));
        Stream<Case> arithmetics = test.arithmetic().simpler().stream().map(test::withArithmetic);
        int count = test.count();
        IntStream halvings =
                IntStream.iterate(count / 2, step -> step > 0, step -> step / 2).map(step -> count - step);
        Stream<Case> counts = IntStream.concat(IntStream.range(0, Math.min(count, 7)), halvings)
                .mapToObj(test::withCount);
        return Stream.concat(Stream.concat(choices, arithmetics), counts)
                .filter(simple -> !simple.equals(test))
                .toList();
    }
}
