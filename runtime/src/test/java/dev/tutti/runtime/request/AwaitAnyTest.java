package dev.tutti.runtime.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Request;
import dev.tutti.Status;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.AsyncOperation;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitTimeout;
import java.io.IOException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.RandomAccess;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class AwaitAnyTest {
    private final Selector selector;
    private final ProgressEngine engine;
    private final Counted list = new Counted();

    AwaitAnyTest() throws IOException {
        selector = Selector.open();
        engine = new ProgressEngine(selector, new WaitTimeout(0, Duration.ofSeconds(10), Duration.ofDays(1)));
    }

    @AfterEach
    void close() throws IOException {
        selector.close();
    }

    private final class Step extends AsyncOperation<Step> {
        Step() {
            super(AwaitAnyTest.this.engine);
            begin();
        }

        void restart() {
            begin();
        }

        @Override
        public void abort(TuttiException cause) {
            end(cause);
        }

        @Override
        public String describe() {
            return "a step";
        }
    }

    /** Counts the reads of its elements. */
    private static final class Counted extends AbstractList<OperationRequest> implements RandomAccess {
        final List<OperationRequest> requests = new ArrayList<>();
        long reads;

        @Override
        public OperationRequest get(int index) {
            reads++;
            return requests.get(index);
        }

        @Override
        public int size() {
            return requests.size();
        }
    }

    @Test
    void aLoopOverALongListReadsAFewRequestsInEachCall() {
        int count = 100_000;
        List<Integer> order = fill(count);
        for (int index : order) {
            OperationRequest next = list.requests.get(index);
            engine.post(() -> end(next));
            assertThat(Request.awaitAny(list)).isEqualTo(index);
        }
        assertThat(Request.awaitAny(list)).isEqualTo(Request.NONE);
        assertThat(list.reads).isLessThan(10L * count);
    }

    @Test
    void soDoesALoopThatReplacesEachRequestThatHasEnded() {
        int count = 10_000;
        for (int index : fill(count)) {
            for (int again = 0; again < 3; again++) {
                end(list.requests.get(index));
                assertThat(Request.awaitAny(list)).isEqualTo(index);
                list.requests.set(index, running());
            }
        }
        assertThat(list.reads).isLessThan(30L * count);
    }

    @Test
    void howeverTheListChangesEachEndedRequestInItIsReturnedOnce() {
        for (int seed = 0; seed < 50; seed++) {
            Random random = new Random(seed);
            List<OperationRequest> requests = list.requests;
            requests.clear();
            fill(40);
            Set<OperationRequest> awaited = new HashSet<>();
            for (int step = 0; step < 1000 && !requests.isEmpty(); step++) {
                int at = random.nextInt(requests.size());
                switch (random.nextInt(10)) {
                    case 0 -> requests.set(at, running());
                    case 1 -> requests.add(random.nextBoolean() ? at : requests.size(), running());
                    case 2 -> requests.remove(at);
                    case 3 -> Collections.swap(requests, 0, at);
                    case 4, 5, 6 -> end(requests.get(at));
                    default -> {
                        if (requests.stream().anyMatch(r -> r.operation.ready() && !awaited.contains(r))) {
                            OperationRequest returned = requests.get(Request.awaitAny(list));
                            assertThat(returned.operation.ready() && awaited.add(returned))
                                    .isTrue();
                        }
                    }
                }
            }
            requests.forEach(AwaitAnyTest::end);
            for (int index = Request.awaitAny(list); index != Request.NONE; index = Request.awaitAny(list)) {
                assertThat(awaited.add(requests.get(index))).isTrue();
            }
            assertThat(awaited).containsAll(requests);
        }
    }

    @Test
    void aPersistentRequestIsReturnedOnceForEachRunAndItsFutureStillCompletes() throws Exception {
        fill(100);
        Step step = new Step();
        RestartableRequest repeated = new RestartableRequest(engine, step, step::restart, () -> {}, () -> null);
        list.requests.set(50, repeated);
        for (int run = 0; run < 3; run++) {
            CompletableFuture<Status> future = repeated.start().future();
            engine.post(() -> end(repeated));
            assertThat(Request.awaitAny(list)).isEqualTo(50);
            assertThat(future.get(10, TimeUnit.SECONDS)).isEqualTo(Status.EMPTY);
        }
    }

    @Test
    void threadsThatShareAListEachGetOtherRequests() throws Exception {
        List<Integer> order = fill(2000);
        List<OperationRequest> requests = List.copyOf(list.requests);
        List<Integer> returned = Collections.synchronizedList(new ArrayList<>());
        Runnable loop = () -> {
            for (int index = Request.awaitAny(requests); index != Request.NONE; index = Request.awaitAny(requests)) {
                returned.add(index);
            }
        };
        List<Thread> threads =
                List.of(Thread.ofPlatform().start(loop), Thread.ofPlatform().start(loop));
        for (int index : order) {
            engine.enter();
            end(requests.get(index));
            engine.exit();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assertThat(returned.stream().sorted())
                .containsExactlyElementsOf(order.stream().sorted().toList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void drainingALongListBySomeDoesNotReadItInEachCall(boolean wait) {
        int count = 100_000;
        for (int index : fill(count)) {
            OperationRequest next = list.requests.get(index);
            engine.post(() -> end(next));
            assertThat(some(wait)).containsExactly(index);
            next.await();
        }
        assertThat(some(wait)).isEmpty();
        // The list is also read as time passes, so the bound allows for a slow machine. The square is 100 times more.
        assertThat(list.reads).isLessThan(1000L * count);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void someNamesExactlyTheEndedRequestsWhileThoseReturnedAreReplacedOrRemoved(boolean wait) {
        Random random = new Random(1);
        List<OperationRequest> requests = list.requests;
        fill(2 * WatchedList.SHORTEST_FOR_SOME);
        for (int step = 0; step < 3000; step++) {
            end(requests.get(random.nextInt(requests.size())));
            int[] expected = endedAndNotAwaited();
            if (wait && expected.length == 0) {
                continue;
            }
            assertThat(some(wait)).containsExactly(expected);
            for (int i = expected.length - 1; i >= 0; i--) {
                int index = expected[i];
                int change = random.nextInt(6);
                if (change > 0) {
                    requests.get(index).await();
                }
                switch (change) {
                    case 1 -> requests.set(index, running());
                    case 2 -> requests.set(index, ended());
                    case 3 -> {
                        Collections.swap(requests, index, requests.size() - 1);
                        requests.removeLast();
                    }
                    case 4 -> requests.remove(index);
                    default -> {}
                }
            }
            if (random.nextInt(3) == 0) {
                requests.add(random.nextBoolean() ? running() : ended());
            }
        }
    }

    @Test
    void someNamesARequestAtEachOfItsIndexes() {
        fill(WatchedList.SHORTEST_FOR_SOME);
        assertThat(some(false)).isEmpty();
        list.requests.add(list.requests.get(5));
        end(list.requests.get(5));
        assertThat(some(false)).containsExactly(5, WatchedList.SHORTEST_FOR_SOME);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void someFindsARequestThatWasPutAnywhere(boolean wait) {
        fill(WatchedList.SHORTEST_FOR_SOME);
        assertThat(some(false)).isEmpty();
        list.requests.set(500, ended());
        int[] found = some(wait);
        while (!wait && found.length == 0) {
            found = some(false);
        }
        assertThat(found).containsExactly(500);
    }

    @Test
    void oneAwaitedRequestMayStandInForAllThatAreDone() {
        int count = 20_000;
        OperationRequest standIn = ended();
        standIn.await();
        for (int index : fill(count)) {
            end(list.requests.get(index));
            assertThat(some(true)).containsExactly(index);
            list.requests.set(index, standIn).await();
        }
        assertThat(list.reads).isLessThan(1000L * count);
    }

    @Test
    void twoListsThatBeginWithTheSameRequestAreNotConfused() {
        OperationRequest standIn = ended();
        standIn.await();
        fill(WatchedList.SHORTEST_FOR_SOME);
        list.requests.set(0, standIn);
        List<OperationRequest> other = new ArrayList<>(Collections.nCopies(list.size(), standIn));
        other.set(700, ended());
        for (int round = 0; round < 100; round++) {
            assertThat(Request.testSome(list)).isEmpty();
            assertThat(Request.testSome(other)).containsExactly(700);
        }
    }

    private int[] some(boolean wait) {
        return wait ? Request.awaitSome(list) : Request.testSome(list);
    }

    private int[] endedAndNotAwaited() {
        return IntStream.range(0, list.size())
                .filter(index -> list.requests.get(index).operation.ready() && !list.requests.get(index).awaited)
                .toArray();
    }

    private OperationRequest ended() {
        OperationRequest request = running();
        end(request);
        return request;
    }

    /** Adds running requests, and returns their indexes in a random order. */
    private List<Integer> fill(int count) {
        List<Integer> order = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            list.requests.add(running());
            order.add(index);
        }
        Collections.shuffle(order, new Random(count));
        return order;
    }

    private OperationRequest running() {
        return new OperationRequest(engine, new Step());
    }

    private static void end(OperationRequest request) {
        if (!request.operation.ready()) {
            request.operation.abort(null);
        }
    }
}
