package dev.tutti.launcher.job;

import java.util.List;
import java.util.stream.Collectors;

/**
 * The outcome of a job whose ranks have all exited. It has succeeded if some rank was not lost, and all those exited
 * with 0.
 */
record JobOutcome(int status, String report) {
    static JobOutcome of(List<RankExit> exits, List<Integer> departures) {
        List<RankExit> survivors =
                exits.stream().filter(exit -> !exit.wasLost()).toList();
        String lost = exits.stream()
                .filter(RankExit::wasLost)
                .map(exit -> "tutti: rank " + exit.rank() + " " + exit.description() + "\n")
                .collect(Collectors.joining());
        if (survivors.isEmpty()) {
            return new JobOutcome(exits.getFirst().status(), lost);
        }
        if (survivors.stream().noneMatch(RankExit::failed)) {
            return new JobOutcome(0, lost);
        }
        RootCause rootCause = RootCause.of(survivors, departures);
        return new JobOutcome(rootCause.cause().status(), lost + rootCause.summary());
    }
}
