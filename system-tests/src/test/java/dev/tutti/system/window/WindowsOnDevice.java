package dev.tutti.system.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.Window;
import dev.tutti.coll.CollComponent;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Offer;
import dev.tutti.system.window.Setup.Kind;
import dev.tutti.transport.Rdma;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

/** A few of the windows' tests over verbs, cut down for an emulated machine. */
class WindowsOnDevice {
    private static final String VERBS = "verbs";

    /** Takes part in nothing, and keeps each rank's RDMA service. */
    private record Spy(Map<Integer, Rdma> services) implements CollComponent {
        @Override
        public String name() {
            return "spy";
        }

        @Override
        public String description() {
            return "Keeps the RDMA service.";
        }

        @Override
        public Offer query(CollQuery query) {
            return Offer.of(99, Set.of(Collective.Kind.EXSCAN), context -> {
                context.service(Rdma.class).ifPresent(rdma -> services.put(context.rank(), rdma));
                return call -> context.below().prepare(call);
            });
        }
    }

    @Test
    void putsAndGetsGoByRdmaExactlyWhenTheWindowIsOffTheHeap() {
        Spy spy = new Spy(new ConcurrentHashMap<>());
        // More than the bounce slots hold at once.
        byte[] bytes = new byte[1_100_001];
        new Random(1).nextBytes(bytes);
        Setup.over(VERBS)
                .set("transport_verbs_fallback_after", "60s")
                .component(spy)
                .execute(2, world -> {
                    for (Kind kind : List.of(Kind.HEAP, Kind.NATIVE, Kind.ALLOCATED, Kind.DYNAMIC)) {
                        Setup.Exposed exposed = new Setup(VERBS, kind).expose(world, bytes.length + 3);
                        Window window = exposed.window();
                        if (world.rank() == 0) {
                            Rdma rdma = Objects.requireNonNull(spy.services.get(0));
                            window.lock(1);
                            // Accesses go by messages until the first has made the connection.
                            while (kind != Kind.HEAP && rdma.counters().bytesWritten() == 0) {
                                window.put(Data.of(new byte[1]), 1, exposed.at(1, 0));
                                window.flush(1);
                            }
                            Rdma.Counters before = rdma.counters();
                            byte[] read = new byte[bytes.length];
                            window.put(Data.of(bytes), 1, exposed.at(1, 3));
                            window.flush(1);
                            window.get(Data.of(read), 1, exposed.at(1, 3));
                            window.unlock(1);
                            long expected = kind == Kind.HEAP ? 0 : bytes.length;
                            assertThat(Arrays.mismatch(read, bytes)).isEqualTo(-1);
                            assertThat(rdma.counters().bytesWritten() - before.bytesWritten())
                                    .isEqualTo(expected);
                            assertThat(rdma.counters().bytesRead() - before.bytesRead())
                                    .isEqualTo(expected);
                        }
                        window.fence();
                        if (world.rank() == 1) {
                            assertThat(exposed.memory().asSlice(3).mismatch(MemorySegment.ofArray(bytes)))
                                    .isEqualTo(-1);
                        }
                        window.free();
                    }
                });
    }

    @Test
    void anAccessTouchesExactlyTheBytesOfItsThreeDatatypes() {
        new DatatypesTest().anAccessTouchesExactlyTheBytesOfItsThreeDatatypes(new Setup(VERBS, Kind.DYNAMIC));
    }

    @Test
    void aPassiveTargetNeedNotCall() {
        new EpochsTest().aPassiveTargetNeedNotCall(new Setup(VERBS, Kind.NATIVE));
    }

    @Test
    void updatesAndLocksHoldBetweenSharedMemoryAndVerbs() throws Exception {
        new MixedTransportsTest().updatesByMemoryAndByMessagesAreAtomicAgainstEachOther(VERBS);
        new MixedTransportsTest().locksByMemoryAndByMessagesExcludeEachOther(VERBS);
    }
}
