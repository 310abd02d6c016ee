package mpi;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.INT;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class RequestsTest extends Ranked {
    private final IntBuffer in = MPI.newIntBuffer(3);

    private Request[] receivesAroundANullOne() throws MPIException {
        return new Request[] {
            world.iRecv(in, 1, INT, rank, 0), MPI.REQUEST_NULL, world.iRecv(MPI.slice(in, 2), 1, INT, rank, 2)
        };
    }

    private void deliver(int tag) throws MPIException {
        world.sSend(new int[] {10 + tag}, 1, INT, rank, tag);
    }

    @Test
    void aNullRequestHasEndedWithAnEmptyStatus() throws Exception {
        for (Status status :
                List.of(MPI.REQUEST_NULL.waitStatus(), MPI.REQUEST_NULL.testStatus(), MPI.REQUEST_NULL.getStatus())) {
            assertThat(List.of(status.getSource(), status.getTag(), status.getCount(INT)))
                    .containsExactly(ANY_SOURCE, ANY_TAG, 0);
            assertThat(status.isCancelled()).isFalse();
        }
        fails(MPI.ERR_REQUEST, MPI.REQUEST_NULL::cancel);
        for (Request[] none : new Request[][] {{}, {MPI.REQUEST_NULL, null}}) {
            assertThat(List.of(
                            Request.waitAny(none),
                            Request.testAny(none),
                            Request.testAnyStatus(none).getIndex()))
                    .containsOnly(UNDEFINED);
            assertThat(Request.waitSome(none)).isNull();
            assertThat(Request.testSome(none)).isNull();
            assertThat(Request.testAll(none)).isTrue();
            assertThat(Request.waitAllStatus(none)).hasSameSizeAs(none);
        }
    }

    @Test
    void anyGivesOneRequestAtATime() throws Exception {
        Request[] requests = receivesAroundANullOne();
        assertThat(Request.testAny(requests)).isEqualTo(UNDEFINED);
        assertThat(Request.testAnyStatus(requests)).isNull();
        deliver(2);
        assertThat(requests[2].getStatus().getTag()).isEqualTo(2);
        assertThat(requests[2].isNull()).isFalse();
        Status status = Request.waitAnyStatus(requests);
        assertThat(List.of(status.getIndex(), status.getTag())).containsExactly(2, 2);
        assertThat(requests[2].isNull()).isTrue();
        assertThat(requests[0].getStatus()).isNull();
        deliver(0);
        assertThat(Request.testAny(requests)).isZero();
        assertThat(contents(in)).containsExactly(10, 0, 12);
    }

    @Test
    void someGivesAllThatHaveEnded() throws Exception {
        Request[] requests = receivesAroundANullOne();
        assertThat(Request.testSome(requests)).isEmpty();
        deliver(0);
        deliver(2);
        assertThat(Request.waitSome(requests)).containsExactly(0, 2);
        requests = receivesAroundANullOne();
        deliver(2);
        assertThat(Request.testSomeStatus(requests)).extracting(Status::getTag).containsExactly(2);
        deliver(0);
        assertThat(Request.waitSomeStatus(requests))
                .extracting(Status::getIndex)
                .containsExactly(0);
    }

    @Test
    void testAllChangesNothingUntilAllHaveEnded() throws Exception {
        Request[] requests = receivesAroundANullOne();
        deliver(0);
        assertThat(Request.testAll(requests)).isFalse();
        assertThat(requests[0].isNull()).isFalse();
        deliver(2);
        assertThat(Request.testAllStatus(requests)).extracting(Status::getTag).containsExactly(0, ANY_TAG, 2);
        assertThat(requests).allMatch(Request::isNull);
    }

    @Test
    void aFailureAmongManyIsInStatusAndLeavesTheOthersPending() throws Exception {
        Request[] requests = receivesAroundANullOne();
        world.send(new int[2], 2, INT, rank, 2);
        fails(MPI.ERR_IN_STATUS, () -> Request.waitAll(requests));
        assertThat(requests).extracting(Request::isNull).containsExactly(false, true, true);
        world.send(new int[2], 2, INT, rank, 0);
        fails(MPI.ERR_TRUNCATE, () -> Request.waitAny(requests));
    }

    @Test
    void aStatusTellsWhetherCancellingCameInTime() throws Exception {
        Request[] requests = receivesAroundANullOne();
        requests[1] = world.isSend(direct(1), 1, INT, next, 7);
        deliver(0);
        for (Request request : requests) {
            request.cancel();
        }
        Status[] statuses = Request.waitAllStatus(requests);
        assertThat(List.of(statuses[0].isCancelled(), statuses[1].isCancelled(), statuses[2].isCancelled()))
                .containsExactly(false, true, true);
    }

    @Test
    void aReceiveCancelledFromAnotherThreadSaysSo() throws Exception {
        for (int round = 0; round < 100; round++) {
            Request receive = world.iRecv(in, 1, INT, ANY_SOURCE, 5);
            FutureTask<Void> cancel = new FutureTask<>(() -> {
                Thread.sleep(1);
                receive.cancel();
                return null;
            });
            Thread.ofPlatform().start(cancel);
            assertThat(receive.waitStatus().isCancelled()).isTrue();
            cancel.get();
        }
    }

    @Test
    void persistentRequestsOfEveryModeRunAgain() throws Exception {
        IntBuffer out = direct(0);
        Prequest receive = world.recvInit(in, 1, INT, previous, 0);
        assertThat(receive.waitStatus().getSource()).isEqualTo(ANY_SOURCE);
        for (Prequest send : List.of(
                world.sendInit(out, 1, INT, next, 0),
                world.sSendInit(out, 1, INT, next, 0),
                world.bSendInit(out, 1, INT, next, 0),
                world.rSendInit(out, 1, INT, next, 0))) {
            Prequest[] both = {receive, send};
            for (int round = 0; round < 3; round++) {
                out.put(0, 10 * round + rank);
                Prequest.startAll(both);
                assertThat(Request.waitAny(both) + Request.waitAny(both)).isEqualTo(1);
                assertThat(in.get(0)).isEqualTo(10 * round + previous);
            }
            assertThat(Request.waitAny(both)).isEqualTo(UNDEFINED);
            assertThat(send.isNull()).isFalse();
            send.free();
            fails(MPI.ERR_REQUEST, send::start);
        }
        receive.start();
        fails(MPI.ERR_REQUEST, receive::start);
        receive.cancel();
        assertThat(receive.waitStatus().isCancelled()).isTrue();
    }

    @Test
    void whatIsPendingOutlivesItsRequestDatatypeAndCommunicator() throws Exception {
        Intracomm copy = world.dup();
        Datatype all = committed(Datatype.createContiguous(LONG, INT));
        IntBuffer received = MPI.newIntBuffer(LONG);
        Prequest receive = copy.recvInit(received, 1, all, previous, 0);
        copy.iSend(direct(ints(LONG, i -> i + rank)), 1, all, next, 0).free();
        Request barrier = copy.iBarrier();
        all.free();
        copy.free();
        world.barrier();
        receive.start();
        Request.waitAll(new Request[] {receive, barrier});
        receive.free();
        assertThat(Arrays.mismatch(contents(received), ints(LONG, i -> i + previous)))
                .isEqualTo(-1);
        fails(MPI.ERR_COMM, copy::barrier);
    }

    @Test
    void aRequestMayBeFreedAfterItsWaitAndItsCommunicatorStaysOpen() throws MPIException {
        Intracomm copy = world.dup();
        Request request = copy.iBarrier();
        request.waitFor();
        request.free();
        request.free();
        MPI.REQUEST_NULL.free();
        assertThat(request.isNull()).isTrue();
        assertThat(sum(copy, 1)).isEqualTo(SIZE);
        copy.free();
    }
}
