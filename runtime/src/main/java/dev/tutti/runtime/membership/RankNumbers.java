package dev.tutti.runtime.membership;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The numbers in the job of a domain's ranks. The protocols count the ranks of a domain from 0, but the program sees a
 * process under one number in all of its domains.
 */
public final class RankNumbers {
    /** For the domain that a job begins with, whose ranks are their own numbers. */
    public static final RankNumbers FIRST_DOMAIN = new RankNumbers(List.of(), List.of());

    private final List<Integer> numbers;
    private final List<String> names;
    private final Map<Integer, Integer> ranks = new HashMap<>();

    /** Both lists are by rank. A name follows the word "rank" in messages. */
    public RankNumbers(List<Integer> numbers, List<String> names) {
        this.numbers = List.copyOf(numbers);
        this.names = List.copyOf(names);
        for (int rank = 0; rank < numbers.size(); rank++) {
            ranks.put(numbers.get(rank), rank);
        }
    }

    public boolean isFirstDomain() {
        return numbers.isEmpty();
    }

    public int number(int rank) {
        return rank >= 0 && rank < numbers.size() ? numbers.get(rank) : rank;
    }

    public String name(int rank) {
        return rank >= 0 && rank < names.size() ? names.get(rank) : Integer.toString(rank);
    }

    /** Returns the rank that has a number. If none has, the result is no rank of the domain. */
    public int rankOf(int number) {
        return isFirstDomain() ? number : ranks.getOrDefault(number, -1);
    }
}
