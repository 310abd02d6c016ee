package org.example.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.example.diagnostics.Ranks.checked;
import static org.example.diagnostics.Ranks.failures;
import static org.example.diagnostics.Ranks.here;
import static org.example.diagnostics.Ranks.ints;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.PersistentRequest;
import dev.tutti.Request;
import dev.tutti.SendMode;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChangedBufferTest {
    private static final String CHANGED = "changed the buffer";

    @ParameterizedTest
    @ValueSource(ints = {1, 300_000})
    void aChangeBeforeTheAwaitIsReportedWithTheLineOfTheSend(int count) {
        checked().run(2, world -> {
            int[] values = new int[count];
            if (world.rank() == 1) {
                return world.recv(Data.of(values), 0, 7);
            }
            var sent = Map.entry(here(), world.isend(Data.of(values), 1, 7));
            values[count - 1] = 1;
            return assertThatThrownBy(sent.getValue()::await)
                    .hasMessageContaining(
                            "Rank 0 of world changed the buffer of its send to rank 1 with tag 7, started at "
                                    + sent.getKey() + ",");
        });
    }

    @Test
    void everyWayOfLearningOfTheEndReportsAChangeBeforeItAndNoneAfterIt() {
        List<Consumer<Request>> ways = List.of(
                Request::await,
                request -> assertThat(request.test()).isTrue(),
                request -> request.future().join(),
                request -> Request.awaitAll(request),
                request -> Request.awaitAny(List.of(request)));
        checked().run(1, world -> {
            int[] values = new int[1];
            for (Consumer<Request> way : ways) {
                Request sound = world.isend(Data.of(values), 0, 0);
                way.accept(sound);
                values[0]++;
                sound.await();
                Request spoiled = world.isend(Data.of(values), 0, 0, SendMode.STANDARD);
                values[0]++;
                assertThatThrownBy(() -> way.accept(spoiled)).hasMessageContaining(CHANGED);
            }
            Request some = world.isend(Data.of(values), 0, 0);
            assertThat(Request.awaitSome(List.of(some))).hasSize(1);
            values[0]++;
            return some.await();
        });
    }

    @Test
    void aBufferedSendAndTheGapsOfADatatypeMayChange() {
        assertThat(failures(checked(), 1, world -> {
                    int[] values = new int[3];
                    Request buffered = world.isend(Data.of(values), 0, 0, SendMode.BUFFERED);
                    Request strided = world.isend(Data.of(values).as(1, Datatype.vector(2, 1, 2, Datatype.INT)), 0, 0);
                    values[1] = 1;
                    Request.awaitAll(buffered, strided);
                }))
                .containsOnly("");
    }

    @Test
    void eachRunOfAPersistentCallIsWatchedByItself() {
        assertThat(failures(checked(), 2, world -> {
                    int[] values = new int[1];
                    for (PersistentRequest request : List.of(
                            world.persistentSend(Data.of(values), world.rank(), 0, SendMode.STANDARD),
                            world.persistent(Collective.allreduce(Data.of(values), ints(1), Op.SUM)))) {
                        request.start();
                        values[0]++;
                        assertThatThrownBy(request::await).hasMessageContaining(CHANGED);
                        values[0]++;
                        request.start().await();
                    }
                }))
                .containsOnly("");
    }

    @Test
    void onlyTheRankThatSendsIsToldOfAChangeDuringACollective() {
        List<String> failures = failures(checked(), 2, world -> {
            int[] values = {world.rank()};
            Request pending = world.start(Collective.bcast(Data.of(values), 1));
            if (world.rank() == 1) {
                values[0]++;
            }
            pending.await();
        });
        assertThat(failures.get(0)).isEmpty();
        assertThat(failures.get(1))
                .contains("Rank 1 of world changed the buffer of its bcast, started at ChangedBufferTest.java:");
    }
}
