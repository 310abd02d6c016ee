package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Codec;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Mistakes that no message reveals. Each job waits for over a second, so those of a test run side by side. */
@Timeout(120)
class StalledMistakeTest {
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Mistake(int ranks, Tutti.RankAction program, String... words) {}

    private static final List<Mistake> MISTAKES = List.of(
            new Mistake(2, StalledMistakeTest::scanAgainstAllreduce, "scan(1 x INT, SUM)", "allreduce(1 x INT, SUM)"),
            new Mistake(2, StalledMistakeTest::dupAgainstBarrier, "barrier", "a communicator's constructor"),
            new Mistake(2, StalledMistakeTest::exchangeAgainstAllreduce, "exchange", "allreduce(1 x INT, SUM)"),
            new Mistake(2, world -> world.reduce(1, Op.SUM, world.rank()), "root"),
            new Mistake(2, world -> poll(idupAgainstBarrier(world)), "barrier", "constructor"),
            new Mistake(2, world -> eachAsRoot(world).await(), "reduce", "root"),
            new Mistake(3, StalledMistakeTest::whileAThirdRankIsAway, "root"),
            new Mistake(2, world -> closedBefore(world, Communicator::barrier), "Rank 1 closed", "called barrier"),
            new Mistake(
                    2,
                    world -> closedBefore(world, copy -> copy.recv(Data.empty(), 1, 5)),
                    "tag 5",
                    "rank 1 has closed that communicator"));

    @BothTransports
    void ranksThatNeverSeeEachOthersMessagesGetAnError(String transport) throws Exception {
        Jobs.together(MISTAKES.size(), number -> {
            Mistake mistake = MISTAKES.get(number);
            assertThatThrownBy(() -> Jobs.over(transport).execute(mistake.ranks(), mistake.program()))
                    .as("mistake %d", number)
                    .isInstanceOf(TuttiException.class)
                    .hasMessageContainingAll(mistake.words())
                    .hasMessageNotContaining("job_timeout");
        });
    }

    @Test
    void aPeerThatClosesAfterItsPartIsNoMistake() {
        List<Integer> values = Jobs.over("tcp").run(3, world -> {
            int value;
            try (Communicator copy = world.dup()) {
                if (world.rank() == 2) {
                    Thread.sleep(2_500);
                }
                value = copy.reduce(1, Op.SUM, 0);
            }
            return world.bcast(value, 0);
        });
        assertThat(values).containsExactly(3, 3, 3);
    }

    private static void scanAgainstAllreduce(Communicator world) {
        int _ = world.rank() == 1 ? world.scan(1, Op.SUM) : world.allreduce(1, Op.SUM);
    }

    private static void exchangeAgainstAllreduce(Communicator world) {
        if (world.rank() == 1) {
            world.exchange(Codec.INT, Map.of(0, 1));
        } else {
            world.allreduce(1, Op.SUM);
        }
    }

    private static void dupAgainstBarrier(Communicator world) {
        world.barrier();
        if (world.rank() == 1) {
            world.dup().close();
        } else {
            world.barrier();
        }
    }

    private static Request idupAgainstBarrier(Communicator world) {
        return world.rank() == 1 ? world.idup().request() : world.start(Collective.barrier());
    }

    private static Request eachAsRoot(Communicator world) {
        return world.start(Collective.reduce(Data.of(new int[1]), Data.of(new int[1]), Op.SUM, world.rank()));
    }

    private static void poll(Request request) {
        while (!request.test()) {
            Thread.onSpinWait();
        }
    }

    private static void whileAThirdRankIsAway(Communicator world) throws InterruptedException {
        if (world.rank() == 2) {
            assertThat(new CountDownLatch(1).await(100, TimeUnit.SECONDS)).isTrue();
        } else {
            int _ = world.reduce(1, Op.SUM, world.rank());
        }
    }

    private static void closedBefore(Communicator world, Tutti.RankAction call) throws Exception {
        Communicator copy = world.dup();
        if (world.rank() == 1) {
            copy.close();
        } else {
            call.run(copy);
        }
        world.barrier();
    }
}
