package dev.tutti.runtime.progress;

import dev.tutti.jit.NotInlined;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The engine's registered callbacks, the oldest first.
 *
 * <p>The cost of a round is bounded. In a long queue it calls only the oldest callbacks, which mostly end first; the
 * newest, among which is any blocking call; and the next few of the rest in turn.
 */
final class CallbackQueue {
    private static final int BATCH = 16;

    /** The callbacks lie from {@code first} up to {@code end}, with null in the place of each that has ended. */
    private @Nullable ProgressCallback[] callbacks = new ProgressCallback[8];

    private int first;
    private int end;
    private int count;
    private int nextInTurn;

    /** A callback may start, test or await others, so rounds nest. Only the outermost compacts the array. */
    private int depth;

    boolean isEmpty() {
        return count == 0;
    }

    boolean isAdvancing() {
        return depth > 0;
    }

    @Nullable
    ProgressCallback oldest() {
        return first < end ? callbacks[first] : null;
    }

    void add(ProgressCallback callback) {
        if (end == callbacks.length) {
            callbacks = Arrays.copyOf(callbacks, 2 * end);
        }
        callbacks[end++] = callback;
        count++;
    }

    /** Makes one round, over all callbacks or over a bounded number. */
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
            ProgressCallback callback = callbacks[i];
            // A nested round may have seen its end first.
            if (callback != null && !callback.advance() && callbacks[i] != null) {
                callbacks[i] = null;
                count--;
            }
        }
    }

    @NotInlined
    private void closeGaps() {
        while (first < end && callbacks[first] == null) {
            first++;
        }
        if (2 * count <= end) {
            int kept = 0;
            for (int i = first; i < end; i++) {
                ProgressCallback callback = callbacks[i];
                callbacks[i] = null;
                if (callback != null) {
                    callbacks[kept++] = callback;
                }
            }
            first = 0;
            end = kept;
        }
    }
}
