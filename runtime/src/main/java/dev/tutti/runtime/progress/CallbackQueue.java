package dev.tutti.runtime.progress;

import dev.tutti.jit.NotInlined;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What the engine advances, the oldest first. Of a long queue one round takes only the oldest, which mostly end first,
 * the newest, which blocking calls are, and the next few of the rest in turn. So a round's cost is bounded.
 */
final class CallbackQueue {
    private static final int BATCH = 16;

    /** The tasks lie from {@code first} up to {@code end}, with null in the place of each that has ended. */
    private @Nullable ProgressCallback[] tasks = new ProgressCallback[8];

    private int first;
    private int end;
    private int count;
    private int nextInTurn;

    /** A task may start, test or await others, so rounds nest. Only the outermost moves tasks to other places. */
    private int depth;

    boolean isEmpty() {
        return count == 0;
    }

    boolean isAdvancing() {
        return depth > 0;
    }

    @Nullable
    ProgressCallback oldest() {
        return first < end ? tasks[first] : null;
    }

    void add(ProgressCallback task) {
        if (end == tasks.length) {
            tasks = Arrays.copyOf(tasks, 2 * end);
        }
        tasks[end++] = task;
        count++;
    }

    /** Makes one round, over all tasks or over a bounded number. */
    @NotInlined
    void advance(boolean all) {
        depth++;
        try {
            if (all || end - first <= 3 * BATCH) {
                advance(first, Integer.MAX_VALUE);
            } else {
                advanceSome();
            }
        } finally {
            if (--depth == 0 && count < end) {
                closeGaps();
            }
        }
    }

    private void advanceSome() {
        int from = nextInTurn < first + BATCH || nextInTurn >= end - BATCH ? first + BATCH : nextInTurn;
        nextInTurn = from + BATCH;
        advance(first, first + BATCH);
        advance(from, from + BATCH);
        advance(end - BATCH, end);
    }

    @NotInlined
    private void advance(int from, int to) {
        for (int i = from; i < Math.min(to, end); i++) {
            ProgressCallback task = tasks[i];
            // A nested round may have seen its end first.
            if (task != null && !task.advance() && tasks[i] != null) {
                tasks[i] = null;
                count--;
            }
        }
    }

    @NotInlined
    private void closeGaps() {
        while (first < end && tasks[first] == null) {
            first++;
        }
        if (2 * count <= end) {
            int kept = 0;
            for (int i = first; i < end; i++) {
                ProgressCallback task = tasks[i];
                tasks[i] = null;
                if (task != null) {
                    tasks[kept++] = task;
                }
            }
            first = 0;
            end = kept;
        }
    }
}
