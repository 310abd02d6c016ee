package dev.tutti.tools;

import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Does what {@link Needs} says. */
final class ToolCondition implements ExecutionCondition {
    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        Optional<String> obstacle = context.getElement().map(test -> test.getAnnotation(Needs.class)).stream()
                .flatMap(needs -> Stream.of(needs.value()))
                .flatMap(tool -> tool.obstacle().stream())
                .findFirst();
        if (obstacle.isEmpty()) {
            return ConditionEvaluationResult.enabled("Its tools are here.");
        }
        String test = context.getRequiredTestClass().getSimpleName()
                + context.getTestMethod().map(method -> "." + method.getName()).orElse("");
        if (Boolean.getBoolean("tools.required")) {
            throw new IllegalStateException(test + " must run, by -Dtools.required, but " + obstacle.get());
        }
        // Maven counts skipped tests, but does not show the reason.
        System.err.println("Skipped " + test + ": " + obstacle.get());
        return ConditionEvaluationResult.disabled(obstacle.get());
    }
}
