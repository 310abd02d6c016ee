package dev.tutti.runtime.progress;

import java.util.Collection;
import java.util.stream.Collectors;

/** Formats the ranks that a call waits for, as in "rank 3" or "ranks 0, 1, 4 and more". */
public final class RankList {
    private static final int MOST_NAMED = 16;

    private RankList() {}

    /** Takes their numbers, or whatever else names them. */
    public static String of(Collection<?> ranks) {
        return of(ranks, MOST_NAMED);
    }

    /** Names at most so many. */
    public static String of(Collection<?> ranks, int most) {
        String named = ranks.stream().limit(most).map(String::valueOf).collect(Collectors.joining(", "));
        return (ranks.size() == 1 ? "rank " : "ranks ") + named + (ranks.size() > most ? " and more" : "");
    }
}
