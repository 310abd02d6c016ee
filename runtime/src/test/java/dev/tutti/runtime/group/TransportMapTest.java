package dev.tutti.runtime.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.TuttiException;
import dev.tutti.runtime.Mutations;
import dev.tutti.transport.Transport;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Compares the map with a model that keeps a bit for each pair, on jobs in which reach is not even symmetric. */
class TransportMapTest {
    private static final List<String> NAMES = List.of("shm", "verbs", "tcp");

    private final Random random = new Random(1);

    /** By rank: its transports, the best first, and whom each reaches. */
    private final List<List<String>> orders = new ArrayList<>();

    private final List<Map<String, BitSet>> reached = new ArrayList<>();

    @Test
    void pairsAndGroupsGetTheTransportThatWorksBothWaysAndTheLowerRankPrefers() {
        int withCommon = 0;
        for (int trial = 0; trial < 2_000; trial++) {
            int size = 2 + random.nextInt(7);
            TransportMap map = randomJob(size);
            int[] group = random.ints(0, size)
                    .distinct()
                    .limit(random.nextInt(2, size + 1))
                    .toArray();
            Set<Optional<String>> used = new HashSet<>();
            for (int one : group) {
                for (int other : group) {
                    assertThat(map.between(one, other)).isEqualTo(between(one, other));
                    if (one != other) {
                        used.add(between(one, other).stream().findFirst());
                    }
                }
            }
            Optional<String> expected = used.size() == 1 ? used.iterator().next() : Optional.empty();
            Optional<TransportMap.CommonTransport> common = map.common(group);
            assertThat(common.map(TransportMap.CommonTransport::transport))
                    .isEqualTo(expected.map(map.transports()::get));
            if (common.isPresent()) {
                boolean allEven = Arrays.stream(group).allMatch(rank -> rank % 2 == 0);
                assertThat(common.get().attributes()).isEqualTo(allEven ? Set.of("all", "even") : Set.of("all"));
                withCommon++;
            }
        }
        assertThat(withCommon).isBetween(200, 1_800);
    }

    @Test
    void aSpoiltReachIsRefusedOrStaysWithinTheJob() {
        byte[] valid = Reach.encode(1, BitSet.valueOf(new long[] {0b1101101}), Set.of("all"));
        int refused = 0;
        for (int trial = 0; trial < 5_000; trial++) {
            try {
                assertThat(new Reach(Mutations.of(valid, random), 8).contains(8))
                        .isFalse();
            } catch (TuttiException e) {
                assertThat(e).hasMessageContaining("malformed");
                refused++;
            }
        }
        assertThat(refused).isBetween(250, 4_900);
    }

    private List<String> between(int one, int other) {
        return orders.get(Math.min(one, other)).stream()
                .filter(name ->
                        reached.get(one).getOrDefault(name, new BitSet()).get(other))
                .filter(name ->
                        reached.get(other).getOrDefault(name, new BitSet()).get(one))
                .toList();
    }

    private TransportMap randomJob(int size) {
        orders.clear();
        reached.clear();
        Map<String, List<Reach>> reaches = new HashMap<>();
        Map<String, Transport> transports = new HashMap<>();
        for (String name : NAMES) {
            reaches.put(name, Arrays.asList(new Reach[size]));
            transports.put(name, new IdleTransport(new byte[0], _ -> true));
        }
        int[] percent = random.ints(NAMES.size(), 0, 160).toArray();
        for (int rank = 0; rank < size; rank++) {
            List<String> order = new ArrayList<>(NAMES);
            if (random.nextInt(6) == 0) {
                Collections.shuffle(order, random);
                order.subList(random.nextInt(1, 4), 3).clear();
            }
            orders.add(order);
            reached.add(new HashMap<>());
            for (String name : order) {
                BitSet ranks = new BitSet();
                IntStream.range(0, size)
                        .filter(_ -> random.nextInt(100) < percent[NAMES.indexOf(name)])
                        .forEach(ranks::set);
                ranks.set(rank);
                reached.getLast().put(name, ranks);
                Set<String> attributes = rank % 2 == 0 ? Set.of("all", "even") : Set.of("all");
                reaches.get(name).set(rank, new Reach(Reach.encode(order.indexOf(name), ranks, attributes), size));
            }
        }
        return new TransportMap(Collections.nCopies(size, "host"), reaches, transports);
    }
}
