package dev.tutti.runtime.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.Modex;
import dev.tutti.runtime.progress.WaitTimeout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Who is in a later domain, and why it is made. Its ranks swap this before anything else.
 *
 * @param entries by rank
 */
record Roster(Plan plan, List<Entry> entries) {
    private static final String PLAN = "plan";
    private static final String ENTRY = "entry";

    /** What the ranks make of the domain. */
    enum Kind {
        /** One communicator of all. */
        GROWN,
        /** An intercommunicator, and a world for the second group. */
        SPAWNED,
        /** An intercommunicator of two groups that were running. */
        CONNECTED
    }

    /**
     * What the domain's rank 0 tells the others.
     *
     * @param firstGroup how many ranks the group of rank 0 has
     * @param firstNumber the number in the job of the first newcomer
     * @param launched whether the job's address is its launcher's
     * @param address the {@linkplain RankJob#address job's address}, since any newcomer may come to admit others
     */
    record Plan(Kind kind, int firstGroup, int firstNumber, boolean launched, String address) {}

    /**
     * A process.
     *
     * @param job its job's id
     * @param number its number there
     * @param nonce tells apart newcomers that got one number, since parts of a job without a launcher admit independently
     */
    record Entry(String job, int number, long nonce) {}

    /** A newcomer has no entry or plan yet, and gives only its nonce. */
    static Roster exchange(
            BootstrapClient bootstrap, @Nullable Plan plan, @Nullable Entry own, long nonce, WaitTimeout timeout) {
        Map<String, byte[]> mine = new HashMap<>();
        mine.put(ENTRY, own == null ? words(nonce) : words(nonce, own.job(), own.number()));
        if (plan != null && bootstrap.rank() == 0) {
            mine.put(PLAN, words(plan.kind(), plan.firstGroup(), plan.firstNumber(), plan.launched(), plan.address()));
        }
        Modex all = bootstrap.exchange(mine, timeout);
        try {
            return decode(all);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new TuttiException("A rank has described itself in a way that this version cannot read.", e);
        }
    }

    private static Roster decode(Modex all) {
        String[] told = words(all.optional(PLAN).getFirst());
        Plan plan = new Plan(
                Kind.valueOf(told[0]),
                Integer.parseInt(told[1]),
                Integer.parseInt(told[2]),
                Boolean.parseBoolean(told[3]),
                String.join(" ", List.of(told).subList(4, told.length)));
        List<Entry> entries = new ArrayList<>();
        for (byte[] bytes : all.required(ENTRY)) {
            String[] words = words(bytes);
            long nonce = Long.parseLong(words[0]);
            entries.add(
                    words.length > 1
                            ? new Entry(words[1], Integer.parseInt(words[2]), nonce)
                            : new Entry(
                                    entries.get(0).job(),
                                    plan.firstNumber() + entries.size() - plan.firstGroup(),
                                    nonce));
        }
        if (plan.firstGroup() < 1 || plan.firstGroup() >= entries.size()) {
            throw new IllegalArgumentException("a first group of " + plan.firstGroup());
        }
        return new Roster(plan, entries);
    }

    private static byte[] words(Object... values) {
        return String.join(" ", List.of(values).stream().map(String::valueOf).toList())
                .getBytes(UTF_8);
    }

    private static String[] words(byte @Nullable [] bytes) {
        return bytes == null ? new String[0] : new String(bytes, UTF_8).split(" ", -1);
    }
}
