package dev.tutti.system.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Message;
import dev.tutti.PersistentRequest;
import dev.tutti.RankFailedException;
import dev.tutti.Request;
import dev.tutti.SendMode;
import dev.tutti.Status;
import dev.tutti.TruncationException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SendModeTest {
    /** Far above any transport's eager limit. */
    private static final int LONG = 2_000_000;

    @BothTransports
    void aBufferedSendEndsBeforeItsReceiveAndOutlivesItsCommunicator(String transport) {
        Jobs.over(transport).execute(2, world -> {
            Communicator copy = world.dup();
            byte[] bytes = PointToPointTest.pattern(LONG, 1);
            if (world.rank() == 0) {
                copy.send(Data.of(bytes), 1, 0, SendMode.BUFFERED);
                Arrays.fill(bytes, (byte) 0);
                copy.close();
            }
            world.barrier();
            if (world.rank() == 1) {
                byte[] received = new byte[LONG];
                copy.recv(Data.of(received), 0, 0);
                assertThat(Arrays.mismatch(received, bytes)).isEqualTo(-1);
            }
            world.barrier();
        });
    }

    @Test
    void aFlushReportsABufferedMessageThatNobodyWillReceive() throws Exception {
        Jobs.separately(2, _ -> Jobs.standard(), job -> {
            if (job.world().rank() == 0) {
                job.world().send(Data.of(new byte[LONG]), 1, 0, SendMode.BUFFERED);
                assertThatThrownBy(job::flush).hasMessageContaining("ank 1");
                job.flush();
            }
        });
    }

    @Test
    void persistentRequestsMoveWhatTheirBuffersHoldAtEachStart() {
        Jobs.standard().execute(2, world -> {
            int other = 1 - world.rank();
            for (SendMode mode : SendMode.values()) {
                int[] out = new int[1];
                int[] in = new int[1];
                PersistentRequest send = world.persistentSend(Data.of(out), other, 3, mode);
                try (send;
                        PersistentRequest receive = world.persistentRecv(Data.of(in), other, 3)) {
                    for (int round = 0; round < 3; round++) {
                        out[0] = 10 * round + world.rank();
                        receive.start();
                        world.barrier();
                        assertThat(Request.awaitAll(send.start(), receive))
                                .containsExactly(Status.EMPTY, new Status(other, 3, 4));
                        assertThat(in[0]).isEqualTo(10 * round + other);
                    }
                }
                assertThatThrownBy(send::start).hasMessageContaining("closed");
            }
        });
    }

    @BothTransports
    void anOfferedSendIsCancelledUnlessAMatchedProbeHasIt(String transport) {
        Jobs.over(transport).execute(2, world -> {
            if (world.rank() == 0) {
                Request unmatched = world.issend(Data.of(new int[] {1}), 1, 0);
                Request probed = world.issend(Data.of(new int[] {2}), 1, 1);
                world.barrier();
                assertThat(unmatched.cancel()).isTrue();
                assertThat(probed.cancel()).isFalse();
                world.barrier();
                Request.awaitAll(unmatched, probed);
            } else {
                Message message = world.mprobe(0, 1);
                world.barrier();
                world.barrier();
                assertThat(world.iprobe(0, 0)).isEmpty();
                int[] value = {0};
                message.recv(Data.of(value));
                assertThat(value).containsExactly(2);
            }
        });
    }

    @Test
    void sendrecvReplaceSwapsLongMessagesInOneBuffer() {
        Jobs.standard().execute(2, world -> {
            int other = 1 - world.rank();
            byte[] bytes = PointToPointTest.pattern(LONG, world.rank());
            world.sendrecvReplace(Data.of(bytes), other, 0, other, 0);
            assertThat(Arrays.mismatch(bytes, PointToPointTest.pattern(LONG, other)))
                    .isEqualTo(-1);
        });
    }

    @Test
    void awaitSomeNamesEveryEndedRequestUntilItIsAwaited() {
        Jobs.standard().execute(1, world -> {
            List<Request> requests = List.of(
                    world.irecv(Data.of(new int[1]), 0, 0),
                    world.irecv(Data.of(new int[1]), 0, 1),
                    world.irecv(Data.of(new int[1]), 0, 2));
            assertThat(Request.testSome(requests)).isEmpty();
            world.send(Data.of(new int[2]), 0, 2);
            world.ssend(Data.of(new int[1]), 0, 0);
            assertThat(Request.awaitSome(requests)).containsExactly(0, 2);
            requests.get(0).await();
            assertThat(Request.testSome(requests)).containsExactly(2);
            assertThatThrownBy(requests.get(2)::await).isInstanceOf(TruncationException.class);
            requests.get(1).cancel();
            requests.get(1).await();
            assertThat(Request.awaitSome(requests)).isEmpty();
        });
    }

    @Test
    void anAbortGivesTheOtherRanksItsReason() throws Exception {
        Jobs.separately(2, _ -> Jobs.standard(), job -> {
            if (job.world().rank() == 1) {
                job.world().recv(Data.empty(), 0, 0);
                job.abort("the input is missing");
            } else {
                job.world().send(Data.empty(), 1, 0);
                assertThatThrownBy(() -> job.world().recv(Data.empty(), 1, 0))
                        .isInstanceOf(RankFailedException.class)
                        .hasMessageContaining("the input is missing");
            }
        });
    }
}
