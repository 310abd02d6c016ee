package dev.tutti.launcher.rank;

import dev.tutti.CommunicatorFailedException;
import dev.tutti.RankFailedException;
import dev.tutti.launcher.UsageException;
import dev.tutti.launcher.program.Dialect;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * What a rank's main method threw.
 *
 * @param peer the rank whose failure or absence caused this one, or {@link #NO_PEER}
 * @param summary the rest of a sentence that starts "rank 2 failed: "
 */
public record FailureReport(int peer, String summary, String stackTrace) {
    public static final int NO_PEER = -1;

    /** Chains of causes can be circular. */
    private static final int MOST_CAUSES = 32;

    static FailureReport of(Throwable thrown) {
        if (thrown instanceof UsageException) {
            return new FailureReport(NO_PEER, Objects.toString(thrown.getMessage()), "");
        }
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        Throwable shown = thrown.getMessage() == null && thrown.getCause() != null ? thrown.getCause() : thrown;
        boolean mismatch = causes(thrown).stream().anyMatch(Dialect::isMismatch);
        String advice = mismatch ? "\n" + Dialect.ofThisRank().other().advice() : "";
        return new FailureReport(peerOf(thrown), shown + advice, trace.toString());
    }

    private static List<Throwable> causes(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MOST_CAUSES)
                .toList();
    }

    private static int peerOf(Throwable thrown) {
        for (Throwable cause : causes(thrown)) {
            if (cause instanceof RankFailedException lost) {
                return lost.rank();
            } else if (cause instanceof CommunicatorFailedException broken) {
                return broken.rank();
            }
        }
        return NO_PEER;
    }
}
