package dev.tutti.runtime.messaging;

import static dev.tutti.Communicator.ANY_SOURCE;
import static dev.tutti.Communicator.ANY_TAG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.TuttiException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The test plays ranks 1 to 3, whose empty messages carry a number as their signature. */
class MatchingTest {
    private final Selector selector;
    private final List<Integer> accused = new ArrayList<>();
    private final LoneRank rank;

    MatchingTest() throws IOException {
        selector = Selector.open();
        rank = LoneRank.of(selector, 4, accused::add);
    }

    @AfterEach
    void close() throws IOException {
        selector.close();
    }

    private record Message(MatchingContext matching, int source, int tag, long number) {}

    private class Noting extends Receive {
        final MatchingContext matching;
        final int source;
        final int wanted;
        long number = -1;

        Noting(MatchingContext matching, int source, int wanted) {
            super(rank.engine());
            this.matching = matching;
            this.source = source;
            this.wanted = wanted;
        }

        Noting start() {
            matching.receive(this, source, 0, wanted);
            return this;
        }

        boolean fits(Message message) {
            return message.matching == matching
                    && (source == ANY_SOURCE || source == message.source)
                    && (wanted == ANY_TAG || wanted == message.tag);
        }

        @Override
        protected TuttiException checkEnvelope(long messageLength, long signature) {
            number = signature;
            return null;
        }

        @Override
        public String describe() {
            return "a message";
        }
    }

    @Test
    void messagesAndReceivesPairUpAsInTwoPlainLists() {
        for (int seed = 0; seed < 30; seed++) {
            Random random = new Random(seed);
            int tags = 1 << (seed % 8);
            List<MatchingContext> contexts = List.of(open(), open());
            List<Noting> posted = new ArrayList<>();
            List<Message> kept = new ArrayList<>();
            for (int step = 0; step < 4000; step++) {
                MatchingContext matching = contexts.get(random.nextInt(2));
                int source = 1 + random.nextInt(3);
                int tag = random.nextInt(tags);
                if (random.nextInt(30) == 0 && !posted.isEmpty()) {
                    assertThat(posted.remove(random.nextInt(posted.size())).cancel())
                            .isTrue();
                } else if (random.nextInt(10) < (step / 1000 % 3 == 0 ? 9 : 1)) {
                    Noting receive = new Noting(
                                    matching,
                                    random.nextInt(5) == 0 ? ANY_SOURCE : source,
                                    random.nextInt(20) == 0 ? ANY_TAG : tag)
                            .start();
                    Message due =
                            kept.stream().filter(receive::fits).findFirst().orElse(null);
                    assertThat(receive.number).isEqualTo(due == null ? -1 : due.number);
                    boolean _ = due == null ? posted.add(receive) : kept.remove(due);
                } else {
                    Message message = new Message(matching, source, tag, step);
                    deliver(message, 0);
                    Noting due = posted.stream()
                            .filter(receive -> receive.fits(message))
                            .findFirst()
                            .orElse(null);
                    if (due == null) {
                        kept.add(message);
                    } else {
                        assertThat(due.number).isEqualTo(step);
                        posted.remove(due);
                    }
                }
            }
            assertThat(posted).noneMatch(Receive::ready);
            contexts.getFirst().close();
            assertThat(posted).allMatch(receive -> receive.ready() == (receive.matching == contexts.getFirst()));
            contexts.getLast().close();
        }
        assertThat(accused).isEmpty();
    }

    @Test
    void aTickInspectsOnlyTheOldestCollectiveMessageOfEachPeerAndContext() {
        List<Long> inspected = new ArrayList<>();
        MatchingContext.Listener listener = new MatchingContext.Listener() {
            @Override
            public void revoked(Revocation revocation) {}

            @Override
            public void memberDied(TuttiException death) {}

            @Override
            public void inspect(UnexpectedMessage unexpected) {
                inspected.add(unexpected.signature());
            }
        };
        MatchingContext other = open();
        rank.matching().listen(listener);
        other.listen(listener);
        for (int i = 0; i < 1000; i++) {
            deliver(new Message(rank.matching(), 1, i, 1000 + i), 2);
            deliver(new Message(rank.matching(), 2, i, 2000 + i), 2);
            deliver(new Message(other, 1, i, 3000 + i), 2);
            deliver(new Message(other, 1, i, 4000 + i), 0);
        }

        rank.messages().tick();

        assertThat(inspected).containsExactlyInAnyOrder(1000L, 2000L, 3000L);
    }

    @Test
    void aFrameLostForLackOfMemoryFailsThisRankAndNoLaterMessageTakesItsPlace() {
        new Noting(rank.matching(), 1, 0) {
            @Override
            protected TuttiException checkEnvelope(long messageLength, long signature) {
                throw new OutOfMemoryError("Java heap space");
            }
        }.start();
        Noting next = new Noting(rank.matching(), 1, 0).start();

        deliver(new Message(rank.matching(), 1, 0, 1), 0);
        deliver(new Message(rank.matching(), 1, 0, 2), 0);
        rank.messages().tick();

        assertThat(next.number).isEqualTo(-1);
        assertThat(accused).isEmpty();
        assertThatThrownBy(rank.engine()::checkRunning).hasMessageStartingWith("Rank 0 was out of memory");
    }

    private MatchingContext open() {
        MatchingContext matching = rank.messages().openContext();
        matching.connect(new int[] {0, 1, 2, 3}, new long[4], 0);
        return matching;
    }

    private void deliver(Message message, int layer) {
        long context = Frame.context(message.matching.id(), layer);
        long word1 = Frame.word1(Frame.EAGER, 0, message.tag);
        rank.messages().deliver(message.source, context, word1, message.number, MemorySegment.NULL, 0, 0);
    }
}
