package dev.tutti.runtime.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.TuttiException;
import dev.tutti.runtime.Mutations;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class RankAddressFuzzTest {
    @Test
    void aSpoiltAddressIsRefusedOrHoldsNoMoreThanCame() {
        Random random = new Random(3);
        byte[] valid =
                new RankAddress("node1", new TreeMap<>(Map.of("shm", new byte[20], "tcp", new byte[9]))).encode();
        int refused = 0;
        for (int trial = 0; trial < 20_000; trial++) {
            byte[] bytes = Mutations.of(valid, random);
            try {
                assertThat(RankAddress.decode(bytes).encode()).hasSizeLessThanOrEqualTo(2 * bytes.length);
            } catch (TuttiException e) {
                assertThat(e).hasMessageContaining("malformed");
                refused++;
            }
        }
        assertThat(refused).isBetween(1_000, 19_000);
    }
}
