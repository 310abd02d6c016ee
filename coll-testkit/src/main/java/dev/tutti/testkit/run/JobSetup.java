package dev.tutti.testkit.run;

import dev.tutti.Tutti;
import dev.tutti.mca.Component;
import dev.tutti.testkit.model.Case;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The settings of the test jobs. It runs cases with them, and turns a failure into a report.
 *
 * @param components those to add to the ones that are discovered
 * @param tolerance the relative error that a floating-point result may have, beyond that of rounding
 */
public record JobSetup(
        List<Component> components, Map<String, String> parameters, long seed, double tolerance, Duration patience) {
    private static final Duration PATIENCE_WHILE_SHRINKING = Duration.ofSeconds(2);

    public JobSetup with(Component component) {
        return new JobSetup(List.of(component), parameters, seed, tolerance, patience);
    }

    public JobSetup set(String name, String value) {
        Map<String, String> more = new TreeMap<>(parameters);
        more.put(name, value);
        return new JobSetup(components, more, seed, tolerance, patience);
    }

    /** Runs cases one at a time, as {@link #require} does. */
    public void requireEach(List<Case> cases) {
        require(cases.stream().map(List::of).toList());
    }

    /** Runs batches, all for the same number of ranks, in one job; throws the smallest failure that it can find. */
    public void require(List<List<Case>> batches) {
        if (!batches.isEmpty()) {
            attempt(batches).ifPresent(failure -> {
                throw report(failure);
            });
        }
    }

    public Optional<CaseFailure> attempt(List<List<Case>> batches) {
        return TestJob.run(builder(), batches, tolerance, patience);
    }

    public AssertionError report(CaseFailure found) {
        Duration brief = patience.compareTo(PATIENCE_WHILE_SHRINKING) < 0 ? patience : PATIENCE_WHILE_SHRINKING;
        Optional<CaseFailure> smallest =
                Shrinker.shrink(found.batch(), batch -> TestJob.run(builder(), List.of(batch), tolerance, brief));
        CaseFailure failure = smallest.orElse(found);
        String heading = smallest.isPresent() ? "Smallest failing case" : "Fails only at times, or after other calls";
        String cases = failure.batch().stream().map(Case::toString).collect(Collectors.joining(";\n  in flight with "));
        return new AssertionError(
                "%s: %s.\n%s\nSeed %d, parameters %s%s."
                        .formatted(
                                heading,
                                cases,
                                failure.problem(),
                                seed,
                                parameters,
                                tolerance > 0 ? ", tolerance " + tolerance : ""),
                failure.cause());
    }

    private Tutti.Builder builder() {
        Tutti.Builder builder = Tutti.builder();
        for (Component component : components) {
            builder = builder.component(component);
        }
        for (Map.Entry<String, String> parameter : parameters.entrySet()) {
            builder = builder.set(parameter.getKey(), parameter.getValue());
        }
        return builder;
    }
}
