package dev.tutti.system.rdma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.testkit.Conformance;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the component {@code rdma} does that needs no device. {@link CollectivesOnDevice} has the rest. */
class EmulatedRdmaTest {
    private final EmulatedRdma rdma = new EmulatedRdma(Set.of());

    @ParameterizedTest
    @CsvSource({"BCAST, 3", "ALLREDUCE, 2", "ALLGATHERV, 3"})
    void conforms(Kind kind, int ranks) {
        Conformance.of(rdma).set("coll_emulated_slot_size", "4KiB").sample(kind, ranks, 15);

        assertThat(rdma.writes).hasPositiveValue();
        assertThat(rdma.registered).isEmpty();
    }

    @Test
    void whatIsWrittenToSlotsCountsAsSent() {
        assertThat(Tutti.builder().component(rdma).run(2, world -> {
                    world.bcast(Data.of(new int[1]), 0);
                    long before = world.job().metrics().bytesSent().get("shm");
                    long writes = rdma.writes.get();
                    world.allreduce(Data.of(new int[100]), Op.SUM);
                    assertThat(rdma.writes).hasValueGreaterThan(writes);
                    return world.job().metrics().bytesSent().get("shm") - before;
                }))
                .containsOnly(400L);
    }

    @Test
    void ifOneRankCannotRegisterMemoryAllUseMessagesAndFreeTheirs() {
        EmulatedRdma scarce = new EmulatedRdma(Set.of(1));

        Tutti.builder().component(scarce).execute(3, world -> {
            assertThat(world.allreduce(world.rank(), Op.SUM)).isEqualTo(3);
            assertThat(scarce.registered).isEmpty();
        });

        assertThat(scarce.writes).hasValue(0);
    }

    @ParameterizedTest
    @CsvSource({"60, false", "61, true"})
    void aForcedAlgorithmGoesToTunedUnlessThePriorityWasChanged(String priority, boolean written) {
        assertThat(Tutti.builder()
                        .component(rdma)
                        .set("coll_tuned_allreduce_algorithm", "recursive_doubling")
                        .set("coll_emulated_priority", priority)
                        .run(2, world -> world.allreduce(1, Op.SUM)))
                .containsOnly(2);

        assertThat(rdma.writes.get() > 0).isEqualTo(written);
    }

    @Test
    void unequalSizesInTheFirstCallAreNamed() {
        assertThatThrownBy(() -> Tutti.builder()
                        .component(rdma)
                        .execute(3, world -> world.allreduce(Data.of(new int[world.rank() == 1 ? 90 : 100]), Op.SUM)))
                .isInstanceOf(TuttiException.class)
                .hasMessageContainingAll("(100 x INT)", "(90 x INT)");
    }
}
