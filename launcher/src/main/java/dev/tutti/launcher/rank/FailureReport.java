package dev.tutti.launcher.rank;

import dev.tutti.BadArgumentException;
import dev.tutti.CommunicatorFailedException;
import dev.tutti.ConfigurationException;
import dev.tutti.RankFailedException;
import dev.tutti.TuttiException;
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
 * @param peer the rank whose failure or absence caused this one, or one of the negative constants
 * @param summary the rest of a sentence that starts "rank 2 failed: "
 */
public record FailureReport(int peer, String summary, String stackTrace) {
    public static final int NO_PEER = -1;

    /** A deadlock or a disagreement, which any rank may have caused. */
    public static final int ANY_PEER = -2;

    /** The rank's own exception, after which closing a file, a window or the job failed too. It came first. */
    public static final int BEFORE_PEERS = -3;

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
        String advice = mismatch ? "\n" + Dialect.onClassPath().other().advice() : "";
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
        if (causes(thrown).stream().anyMatch(FailureReport::involvesPeers)) {
            return ANY_PEER;
        }
        boolean closingFailed = causes(thrown).stream()
                .flatMap(cause -> Stream.of(cause.getSuppressed()))
                .flatMap(suppressed -> causes(suppressed).stream())
                .anyMatch(FailureReport::involvesPeers);
        return closingFailed ? BEFORE_PEERS : NO_PEER;
    }

    private static boolean involvesPeers(Throwable thrown) {
        return thrown instanceof TuttiException
                && !(thrown instanceof BadArgumentException || thrown instanceof ConfigurationException);
    }
}
