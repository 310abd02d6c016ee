package dev.tutti.runtime.progress;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class CallbackQueueTest {
    private final CallbackQueue queue = new CallbackQueue();
    private long turns;
    private int ended;

    @Test
    void tasksThatEndInOrderOneARoundCostABoundedNumberOfTurnsEach() {
        int tasks = 100_000;
        int[] round = {0};
        for (int task = 0; task < tasks; task++) {
            int own = task;
            queue.add(() -> {
                turns++;
                return own > round[0];
            });
        }
        for (; !queue.isEmpty(); round[0]++) {
            queue.advance(false);
        }
        assertThat(round[0]).isEqualTo(tasks);
        assertThat(turns).isLessThanOrEqualTo(48L * tasks);
    }

    @Test
    void everyTaskOfALongQueueGetsItsTurnAndTheNewestOneInEachRound() {
        int[] seen = new int[1_000];
        for (int task = 0; task < seen.length; task++) {
            int own = task;
            queue.add(() -> ++seen[own] > 0);
        }
        for (int round = 0; round < 64; round++) {
            queue.advance(false);
        }
        assertThat(Arrays.stream(seen).min()).hasValue(1);
        assertThat(seen[seen.length - 1]).isGreaterThanOrEqualTo(64);

        Arrays.fill(seen, 0);
        queue.advance(true);
        assertThat(seen).containsOnly(1);
    }

    @Test
    void aTaskMayAddAndAdvanceOthers() {
        boolean[] inside = {false};
        queue.add(() -> {
            if (inside[0]) {
                return true;
            }
            inside[0] = true;
            for (int task = 0; task < 20; task++) {
                queue.add(() -> ++ended < 0);
                queue.advance(false);
            }
            return false;
        });
        queue.advance(false);
        assertThat(ended).isEqualTo(20);
        assertThat(queue.isEmpty()).isTrue();
    }
}
