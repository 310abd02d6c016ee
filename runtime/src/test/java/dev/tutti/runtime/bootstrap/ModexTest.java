package dev.tutti.runtime.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.runtime.Mutations;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ModexTest {
    private static final List<String> KEYS = List.of("shm", "tcp", "");

    @Test
    void eachRankHasTheValuesThatItPublishedAndNoOthers() throws ProtocolException {
        Random random = new Random(1);
        for (int trial = 0; trial < 200; trial++) {
            List<Map<String, byte[]>> published = randomValues(1 + random.nextInt(12), random);
            Modex all = new Modex(merge(published), published.size());
            for (String key : KEYS) {
                assertThat(all.optional(key).toArray())
                        .isEqualTo(published.stream().map(own -> own.get(key)).toArray());
            }
        }
    }

    @Test
    void aValueThatAllMustHaveNamesTheRankThatLacksIt() throws ProtocolException {
        Modex all = new Modex(merge(List.of(Map.of("host", new byte[1]), Map.of())), 2);

        assertThatThrownBy(() -> all.required("host")).hasMessageStartingWith("Rank 1 did not publish its host.");
    }

    @Test
    void aSpoiltEncodingIsRefusedOrHoldsNoMoreThanCame() throws ProtocolException {
        Random random = new Random(3);
        byte[] valid = merge(randomValues(6, random));
        int refused = 0;
        for (int trial = 0; trial < 10_000; trial++) {
            byte[] bytes = Mutations.of(valid, random);
            try {
                Modex all = new Modex(bytes, 6);
                assertThat(all.keys().stream().flatMap(key -> all.optional(key).stream()))
                        .allMatch(value -> value == null || value.length < bytes.length);
            } catch (ProtocolException _) {
                refused++;
            }
        }
        assertThat(refused).isBetween(500, 9_900);
    }

    /** There are few different values, so that they repeat. */
    private static List<Map<String, byte[]>> randomValues(int size, Random random) {
        List<Map<String, byte[]>> published = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            published.add(new HashMap<>());
            for (String key : KEYS) {
                if (random.nextInt(4) > 0) {
                    published.getLast().put(key, new byte[5 * random.nextInt(3)]);
                }
            }
        }
        return published;
    }

    private static byte[] merge(List<Map<String, byte[]>> published) throws ProtocolException {
        List<Modex> byRank = new ArrayList<>();
        for (Map<String, byte[]> own : published) {
            byRank.add(new Modex(Modex.encode(own), 1));
        }
        return Modex.merge(byRank);
    }
}
