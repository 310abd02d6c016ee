package dev.tutti.testkit.run;

import dev.tutti.testkit.model.Case;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What went wrong in a job.
 *
 * @param batch the cases that were in flight together; usually one
 */
public record CaseFailure(
        List<Case> batch, String problem, @Nullable Throwable cause) {}
