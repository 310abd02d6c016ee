package dev.tutti.tools.simulate;

import dev.tutti.tools.cost.ModelCall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the algorithms do on one call.
 *
 * @param timed the fastest first
 * @param tuned what tuned chooses, or null if it would not get the call
 * @param hierarchical that component's schedule, if it has one for the call. No rule can name it, so it is not ranked.
 */
public record Ranking(
        ModelCall call,
        List<Timed> timed,
        List<Excluded> excluded,
        @Nullable Variant tuned,
        @Nullable Timed hierarchical) {
    /** One variant's time, or why it has none. */
    sealed interface Outcome {}

    public record Timed(Variant variant, double nanos) implements Outcome {}

    public record Excluded(Variant variant, String reason) implements Outcome {}

    /** Returns a time over the best one. */
    double ratio(Timed entry) {
        double best = timed.getFirst().nanos();
        return entry.nanos() == best ? 1 : entry.nanos() / best;
    }
}
