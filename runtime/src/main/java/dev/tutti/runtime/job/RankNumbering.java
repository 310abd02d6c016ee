package dev.tutti.runtime.job;

import dev.tutti.runtime.job.Roster.Entry;
import dev.tutti.runtime.membership.RankNumbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives each process that this rank shares a domain with the number by which the program knows it. For a process of this
 * job that is its own number. One of another job gets a number that holds on this rank alone.
 */
final class RankNumbering {
    /** The first number of the ranks of other jobs. */
    static final int FOREIGN = 1_000_000_000;

    private static final class Known {
        final int number;
        int domains;

        Known(int number) {
            this.number = number;
        }
    }

    private final Map<Entry, Known> known = new HashMap<>();
    private final Set<Integer> taken = new HashSet<>();
    private int nextFree;
    private int nextForeign = FOREIGN;

    /** Returns a number above those of all ranks of the job that this one has heard of in a later domain. */
    synchronized int nextFree() {
        return nextFree;
    }

    /** Numbers the ranks of a domain, which keep their numbers until it is {@linkplain #release released}. */
    synchronized RankNumbers hold(Roster roster, int ownRank) {
        String job = roster.entries().get(ownRank).job();
        boolean oneJob = roster.entries().stream().allMatch(entry -> entry.job().equals(job));
        List<Integer> numbers = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Entry entry : roster.entries()) {
            Known process = known.computeIfAbsent(entry, _ -> new Known(choose(entry, job)));
            process.domains++;
            numbers.add(process.number);
            names.add(entry.number() + (oneJob ? "" : " of job " + entry.job()));
        }
        return new RankNumbers(numbers, names);
    }

    synchronized void release(Roster roster) {
        for (Entry entry : roster.entries()) {
            Known process = known.get(entry);
            if (process != null && --process.domains == 0) {
                known.remove(entry);
                taken.remove(process.number);
            }
        }
    }

    private int choose(Entry entry, String job) {
        if (!entry.job().equals(job) || !taken.add(entry.number())) {
            return nextForeign++;
        }
        nextFree = Math.max(nextFree, entry.number() + 1);
        return entry.number();
    }
}
