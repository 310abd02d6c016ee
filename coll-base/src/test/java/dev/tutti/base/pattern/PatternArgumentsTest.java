package dev.tutti.base.pattern;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.coll.Region;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PatternArgumentsTest {
    private static final RankRing RANKS = new RankRing(1, 4);

    @Test
    void aTreeThatCouldNotReachAllRanksIsRefused() {
        assertThatThrownBy(() -> Tree.knomial(RANKS, 0, 1)).hasMessageContaining("radix must be at least 2, not 1");
        assertThatThrownBy(() -> Tree.kary(RANKS, 0, 0)).hasMessageContaining("fan-out must be at least 1, not 0");
        assertThatThrownBy(() -> Tree.chains(RANKS, 0, 0)).hasMessageContaining("fan-out must be at least 1, not 0");
        assertThatThrownBy(() -> Tree.inOrder(RANKS, 4)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> new RankRing(4, 4)).isInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void aSplitThatWouldLoseBytesIsRefused() {
        assertThatThrownBy(() -> new Split(new Region(Region.Buffer.INPUT, 0, 12), 2, 8))
                .hasMessageContaining("input[0, 12) cannot be cut into 2 parts of whole units of 8 bytes");
    }
}
