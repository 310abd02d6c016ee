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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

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
