package dev.tutti.launcher.job;

import java.util.List;
import java.util.stream.Collectors;

/** The outcome of a job whose ranks all ran to their ends. It has succeeded if there are survivors, and they all have. */
record Losses(int status, String report) {
    static Losses of(List<Ending> endings, List<Integer> departures) {
        List<Ending> survivors =
                endings.stream().filter(ending -> !ending.wasLost()).toList();
        String lost = endings.stream()
                .filter(Ending::wasLost)
                .map(ending -> "tutti: rank " + ending.rank() + " " + ending.how() + "\n")
                .collect(Collectors.joining());
        if (survivors.isEmpty()) {
            return new Losses(endings.getFirst().status(), lost);
        }
        if (survivors.stream().noneMatch(Ending::failed)) {
            return new Losses(0, lost);
        }
        Blame blame = Blame.of(survivors, departures);
        return new Losses(blame.cause().status(), lost + blame.summary());
    }
}
