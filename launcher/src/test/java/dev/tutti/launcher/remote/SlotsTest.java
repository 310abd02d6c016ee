package dev.tutti.launcher.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.launcher.placement.Node;
import dev.tutti.launcher.remote.Slots.Slot;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SlotsTest {
    private final Slots slots = new Slots(
            List.of(new Node("login", 0, 9), new Node("a", 2, 3), new Node("b", 2, 4), new Node("spare", 4, 5)),
            List.of("a", "b", "b"));

    @Test
    void aDeadRanksSlotIsTakenFirstThenFreeOnesThenTheLeastLoadedHost() {
        slots.release(1);
        assertThat(slots.place(3, 8, _ -> false))
                .extracting(slot -> slot.host() + slot.place())
                .containsExactly("b0", "a1", "spare0", "spare1", "spare2", "spare3", "spare4", "a2");
    }

    @Test
    void aHostIsDividedAmongItsFirstRanksOrItsSlotsUnlessItHasMore() {
        slots.release(1);
        assertThat(List.of(slots.sharers("a"), slots.sharers("b"), slots.sharers("spare")))
                .containsExactly(1, 2, 4);
        var _ = slots.place(3, 2, _ -> false);
        assertThat(slots.sharers("a")).isEqualTo(2);
    }

    @Test
    void aLostHostGetsNoRankAndACallThatDoesNotFitTakesNoSlot() {
        slots.release(0);
        assertThatThrownBy(() -> slots.place(3, 8, "a"::equals)).hasMessageContaining("room for 7 more, and not 8");
        assertThat(slots.place(11, 1, "a"::equals)).containsExactly(new Slot("spare", 0));
    }

    @Test
    void aHostWhoseDeadAreNotReportedComesLast() throws InterruptedException {
        slots.awaitDead(rank -> rank == 0, 1);
        assertThat(slots.place(3, 8, _ -> false)).last().isEqualTo(new Slot("a", 1));
    }
}
