package dev.tutti.runtime.matching;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.Engine;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Rank 1 tells of rank 2's death and goes. Were it gone first, the calls that wait for it would blame it instead. */
class LastWordsTest implements Space.Listener {
    private final List<String> heard = new ArrayList<>();
    private final Selector selector;
    private final Engine engine;
    private final PostOffice office;
    private final Space space;

    LastWordsTest() throws IOException {
        selector = Selector.open();
        LoneRank rank = LoneRank.of(selector, 3, _ -> {});
        engine = rank.engine();
        office = rank.office();
        space = rank.space();
        space.listen(this);
    }

    @AfterEach
    void close() throws IOException {
        selector.close();
    }

    @Test
    void aFarewellThatOvertookTheRevocationCountsAfterIt() {
        office.left(1, 1);
        deliverRevocation();

        assertRevokedAndThenGone();
    }

    @Test
    void aFarewellThatIsQueuedAheadOfTheRevocationCountsAfterIt() {
        engine.post(() -> office.left(1, 1));
        deliverRevocation();

        assertRevokedAndThenGone();
    }

    @Test
    void aFarewellCountsAfterTheRevocationThoughTheLinkHasClosed() {
        engine.post(() -> office.left(1, 2));
        deliverRevocation();
        office.lost(1, "it closed the connection");

        assertRevokedAndThenGone();
    }

    @Test
    void aDeathWhoseGraceIsOverCountsAfterTheRevocation() throws InterruptedException {
        office.failed(1, "was killed");
        Thread.sleep(150);
        deliverRevocation();
        office.poll();

        assertRevokedAndThenGone();
    }

    @Override
    public void revoked(Revocation revocation) {
        heard.add("rank " + revocation.origin() + " lost, rank 1 " + (space.hopeless(1) == null ? "here" : "gone"));
    }

    @Override
    public void memberDied(TuttiException death) {}

    @Override
    public void inspect(Arrival arrival) {}

    private void deliverRevocation() {
        office.deliver(1, space.id(), Frame.word1(Frame.REVOKE, 1, 2), Revocation.AT_ONCE, MemorySegment.NULL, 0, 0);
    }

    private void assertRevokedAndThenGone() {
        engine.progress();
        office.poll();

        assertThat(heard).containsExactly("rank 2 lost, rank 1 here");
        assertThat(space.hopeless(1)).hasMessageStartingWith("Rank 1 is gone");
    }
}
