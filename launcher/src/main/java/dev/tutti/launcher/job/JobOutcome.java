package dev.tutti.launcher.job;

import java.util.List;
import java.util.stream.Collectors;

/** The outcome of a job whose ranks all ran to their ends. It has succeeded if there are survivors, and they all have. */
record JobOutcome(int status, String report) {
    static JobOutcome of(List<RankExit> endings, List<Integer> departures) {
        List<RankExit> survivors =
                endings.stream().filter(ending -> !ending.wasLost()).toList();
        String lost = endings.stream()
                .filter(RankExit::wasLost)
                .map(ending -> "tutti: rank " + ending.rank() + " " + ending.how() + "\n")
                .collect(Collectors.joining());
        if (survivors.isEmpty()) {
            return new JobOutcome(endings.getFirst().status(), lost);
        }
        if (survivors.stream().noneMatch(RankExit::failed)) {
            return new JobOutcome(0, lost);
        }
        RootCause blame = RootCause.of(survivors, departures);
        return new JobOutcome(blame.cause().status(), lost + blame.summary());
    }
}
