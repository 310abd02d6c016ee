package dev.tutti.tools.cost;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InternerTest {
    private static final int RANKS = 4095;

    @Test
    void keepsTheFirstOfEqualArrays() {
        Interner interner = new Interner();
        int[] first = {1, 2};
        int[] other = {2, 1};
        assertThat(interner.intern(first)).isSameAs(first);
        assertThat(interner.intern(other)).isSameAs(other);
        assertThat(interner.intern(new int[] {1, 2})).isSameAs(first);
    }

    @Test
    void theRanksOfARingWithUnevenPartsHaveHashesOfTheirOwn() {
        long hashes = IntStream.range(0, RANKS)
                .map(rank -> Interner.hash(ringWithOneLongerPart(rank)))
                .distinct()
                .count();
        assertThat(hashes).isEqualTo(RANKS);
    }

    private static int[] ringWithOneLongerPart(int rank) {
        int[] actions = new int[2 * RANKS];
        Arrays.setAll(actions, i -> Action.of(i % 2 == 0 ? Action.RECEIVE : Action.SEND, 1, i / 2 == rank ? 2 : 1));
        return actions;
    }
}
