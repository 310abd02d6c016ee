package dev.tutti.system.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.Tutti;
import dev.tutti.coll.AllOrNone;
import dev.tutti.coll.AllOrNone.Refusal;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import dev.tutti.coll.Task;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class AllOrNoneTest {
    private static final int RANKS = 4;

    private final Map<Integer, List<String>> connected = new ConcurrentHashMap<>();
    private final Map<Integer, Optional<Refusal>> verdicts = new ConcurrentHashMap<>();

    @Test
    void everyRankConnectsToAllDescriptorsWhateverTheirLengths() {
        setUp(Set.of(), Set.of());

        assertThat(verdicts.values()).containsOnly(Optional.empty());
        assertThat(connected.values()).hasSize(RANKS).containsOnly(List.of("", "1", "22", "333"));
    }

    @Test
    void ifSomeCannotAcquireAllHearTheLowestAndNoneConnects() {
        setUp(Set.of(2, 3), Set.of());

        assertThat(verdicts.values()).containsOnly(Optional.of(new Refusal(2, "rank 2 has no room")));
        assertThat(connected).isEmpty();
    }

    @Test
    void ifOneCannotConnectAllHearOfIt() {
        setUp(Set.of(), Set.of(3));

        assertThat(verdicts.values()).containsOnly(Optional.of(new Refusal(3, "rank 3 cannot map")));
    }

    private void setUp(Set<Integer> failToAcquire, Set<Integer> failToConnect) {
        Tutti.builder()
                .component(new SetUpAsBarrier(failToAcquire, failToConnect))
                .execute(RANKS, Communicator::barrier);
        assertThat(verdicts).hasSize(RANKS);
    }

    private final class SetUpAsBarrier implements CollComponent {
        private final Set<Integer> failToAcquire;
        private final Set<Integer> failToConnect;

        SetUpAsBarrier(Set<Integer> failToAcquire, Set<Integer> failToConnect) {
            this.failToAcquire = failToAcquire;
            this.failToConnect = failToConnect;
        }

        @Override
        public String name() {
            return "setup";
        }

        @Override
        public String description() {
            return "Runs a set-up for each barrier.";
        }

        @Override
        public Offer query(CollQuery query) {
            int rank = query.rank();
            return Offer.of(
                    100, Set.of(Kind.BARRIER), context -> call -> task(rank, new AllOrNone(context, call, part(rank))));
        }

        private AllOrNone.Resource part(int rank) {
            return new AllOrNone.Resource() {
                @Override
                public byte[] acquire() throws IOException {
                    if (failToAcquire.contains(rank)) {
                        throw new IOException("rank " + rank + " has no room");
                    }
                    return Integer.toString(rank).repeat(rank).getBytes(UTF_8);
                }

                @Override
                public void connect(List<byte[]> descriptors) throws IOException {
                    if (failToConnect.contains(rank)) {
                        throw new IOException("rank " + rank + " cannot map");
                    }
                    connected.put(
                            rank,
                            descriptors.stream()
                                    .map(bytes -> new String(bytes, UTF_8))
                                    .toList());
                }
            };
        }

        private Task task(int rank, AllOrNone setup) {
            return new Task() {
                @Override
                public void start() {}

                @Override
                public boolean test() {
                    return setup.test();
                }

                @Override
                public void close() {
                    verdicts.put(rank, setup.refusal());
                    setup.close();
                }
            };
        }
    }
}
