package dev.tutti.runtime.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.TuttiException;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.ProgressEngine;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Rank 1 tells of rank 2's death and goes. Were it gone first, the calls that wait for it would blame it instead. */
class LastWordsTest implements MatchingContext.Listener {
    private final List<String> heard = new ArrayList<>();
    private final Sink sink = new Sink();
    private final Selector selector;
    private final ProgressEngine engine;
    private final MessageLayer messages;
    private final MatchingContext matching;

    LastWordsTest() throws IOException {
        selector = Selector.open();
        LoneRank rank = LoneRank.of(selector, 3, _ -> {}, sink);
        engine = rank.engine();
        messages = rank.messages();
        matching = rank.matching();
        matching.listen(this);
    }

    @AfterEach
    void close() throws IOException {
        selector.close();
    }

    @Test
    void aFarewellThatOvertookTheRevocationCountsAfterIt() {
        messages.left(1, 1);
        deliverRevocation();

        assertRevokedAndThenGone();
    }

    @Test
    void aFarewellThatIsQueuedAheadOfTheRevocationCountsAfterIt() {
        engine.post(() -> messages.left(1, 1));
        deliverRevocation();

        assertRevokedAndThenGone();
    }

    @Test
    void aFarewellCountsAfterTheRevocationThoughTheLinkHasClosed() {
        engine.post(() -> messages.left(1, 2));
        deliverRevocation();
        messages.lost(1, "it closed the connection");

        assertRevokedAndThenGone();
    }

    @Test
    void aDeathCountsAfterTheRevocation() {
        messages.failed(1, "was killed");
        deliverRevocation();
        messages.poll();

        assertRevokedAndThenGone();
    }

    @Test
    void aDeathInSharedMemoryCountsAtTheFirstPollThatFindsNoFrame() {
        messages.failed(1, "was killed");
        assertThat(matching.lossOf(1)).isNull();
        messages.poll();

        assertThat(matching.lossOf(1)).hasMessage("Rank 1 is gone: it was killed.");
    }

    @Test
    void theDeathOfAPeerThatNeverConnectedCountsAtTheFirstPoll() {
        messages.peer(1).overNetwork = true;
        messages.failed(1, "was killed");
        messages.poll();

        assertThat(matching.lossOf(1)).hasMessage("Rank 1 is gone: it was killed.");
    }

    @Test
    void aDeathAcrossANetworkCountsAtTheEndOfItsStream() {
        messages.watchLinks(BitSet.valueOf(new long[] {0b10}), new HeartbeatTimeouts(60_000));
        sink.streamOpen = true;
        messages.failed(1, "was killed");
        messages.poll();
        assertThat(matching.lossOf(1)).isNull();
        messages.lost(1, "it closed the connection");
        messages.poll();

        assertThat(matching.lossOf(1)).hasMessage("Rank 1 is gone: it was killed.");
    }

    @Override
    public void revoked(Revocation revocation) {
        heard.add("rank " + revocation.origin() + " lost, rank 1 " + (matching.lossOf(1) == null ? "here" : "gone"));
    }

    @Override
    public void memberDied(TuttiException death) {}

    @Override
    public void inspect(UnexpectedMessage unexpected) {}

    private void deliverRevocation() {
        messages.deliver(
                1, matching.id(), Frame.word1(Frame.REVOKE, 1, 2), Revocation.AT_ONCE, MemorySegment.NULL, 0, 0);
    }

    private void assertRevokedAndThenGone() {
        engine.progress();
        messages.poll();

        assertThat(heard).containsExactly("rank 2 lost, rank 1 here");
        assertThat(matching.lossOf(1)).hasMessageStartingWith("Rank 1 is gone");
    }
}
