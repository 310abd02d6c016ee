package dev.tutti.runtime.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.BadArgumentException;
import dev.tutti.Communicator;
import dev.tutti.TuttiException;
import dev.tutti.runtime.communicator.JoinSupport;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The collective steps by which a communicator's ranks prepare a {@link DomainJoin}. What fails on one rank throws on
 * all, and leaves the communicator usable.
 *
 * @param call the name of the program's call, which all ranks must be in
 */
record JoinSteps(Communicator members, String call) {
    private static final String DONE = "+";
    private static final String FAILED = "-";

    /** Runs something on each rank, and returns the ranks' results as text. */
    List<String> onAll(Supplier<?> work) {
        RuntimeException failure = null;
        String mine;
        try {
            mine = DONE + work.get();
        } catch (RuntimeException e) {
            if (members.job() instanceof RankJob job && job.isClosed()) {
                // Another thread is ending this rank. The others are to see its loss, as in any call.
                throw e;
            }
            failure = e;
            mine = FAILED + (e instanceof TuttiException ? e.getMessage() : e);
        }
        return results(new JoinSupport(members).allgather((call + " " + mine).getBytes(UTF_8)), failure);
    }

    /** Runs something on the root, and returns its result as text. */
    String onRoot(int root, Supplier<?> work) {
        List<String> all = onAll(() -> {
            if (root < 0 || root >= members.size()) {
                throw new BadArgumentException("root", root + " is not from 0 to " + (members.size() - 1) + ".");
            }
            return root + " " + (members.rank() == root ? work.get() : "");
        });
        requireEqual("root", all.stream().map(each -> each.split(" ", 2)[0]).toList());
        return all.get(root).split(" ", 2)[1];
    }

    /** Throws if the ranks' values of an argument differ. */
    void requireEqual(String argument, List<String> values) {
        for (int rank = 1; rank < values.size(); rank++) {
            if (!values.get(rank).equals(values.getFirst())) {
                throw new BadArgumentException(
                        argument,
                        "is " + values.getFirst() + " on rank 0 and " + values.get(rank) + " on rank " + rank
                                + ". All ranks must give " + call + " the same.");
            }
        }
    }

    private List<String> results(List<byte[]> gathered, @Nullable RuntimeException own) {
        if (own != null) {
            throw own;
        }
        List<String> results = new ArrayList<>();
        for (byte[] bytes : gathered) {
            String text = new String(bytes, UTF_8);
            if (text.startsWith(call + " " + FAILED)) {
                throw new TuttiException(
                        call + " has failed on rank " + results.size() + ": " + text.substring(call.length() + 2));
            } else if (!text.startsWith(call + " " + DONE)) {
                throw new TuttiException("Rank " + members.rank() + " called " + call + " where rank " + results.size()
                        + " did not. All ranks must make the same collective calls in the same order.");
            }
            results.add(text.substring(call.length() + 2));
        }
        return results;
    }
}
