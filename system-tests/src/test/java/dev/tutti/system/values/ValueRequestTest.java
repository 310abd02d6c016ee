package dev.tutti.system.values;

import static dev.tutti.Communicator.ANY_SOURCE;
import static dev.tutti.Communicator.ANY_TAG;
import static dev.tutti.Communicator.NULL_RANK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.Codec;
import dev.tutti.Data;
import dev.tutti.RankFailedException;
import dev.tutti.Request;
import dev.tutti.Tutti;
import dev.tutti.ValueRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueRequestTest {
    private record Task(int id, String text) {}

    private static final Codec<Task> TASKS = Codec.record(Task.class);

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp"})
    void valuesOfAnyLengthArriveInOrderAmongBuffers(String transport) {
        job().set("transport", transport).execute(2, world -> {
            int peer = 1 - world.rank();
            Task small = new Task(1, "");
            Task large = new Task(2, "ab".repeat(300_000));
            int[] between = new int[1];
            // The first three are posted before their messages come, and the last after.
            ValueRequest<Task> first = world.irecv(TASKS, peer, 0);
            Request buffer = world.irecv(Data.of(between), peer, 0);
            ValueRequest<Task> second = world.irecv(TASKS, ANY_SOURCE, ANY_TAG);
            world.barrier();
            List<Request> sent = List.of(
                    world.isend(TASKS, large, peer, 0),
                    world.isend(Codec.array(int[].class), new int[] {7}, peer, 0),
                    world.isend(TASKS, small, peer, 5),
                    world.isend(TASKS, large, peer, 0));
            world.probe(peer, 0);
            assertThat(world.irecv(TASKS, peer, 0).value()).isEqualTo(large);
            Request.awaitAll(first, buffer, second);
            Request.awaitAll(sent);
            assertThat(first.value()).isEqualTo(large).isSameAs(first.value());
            assertThat(between).containsExactly(7);
            assertThat(second.value()).isEqualTo(small);
            assertThat(second.await().tag()).isEqualTo(5);
        });
    }

    @Test
    void aValueThatIsDecodedAsNullIsNotDecodedAgain() {
        Codec<String> codec = Codec.STRING.convert(text -> text, text -> text.equals("none") ? null : text);
        Tutti.builder().set("job_timeout", "60s").execute(1, world -> {
            ValueRequest<String> request = world.irecv(codec, 0, 0);
            world.send(codec, "none", 0, 0);
            assertThat(request.value()).isNull();
            assertThat(request.value()).isNull();
        });
    }

    @Test
    void awaitAnyAndFuturesGiveTheValueThatHasCome() {
        job().execute(3, world -> {
            if (world.rank() > 0) {
                world.send(TASKS, world.recv(TASKS, 0, 0), 0, 1);
                return;
            }
            List<ValueRequest<Task>> answers = List.of(world.irecv(TASKS, 1, 1), world.irecv(TASKS, 2, 1));
            world.send(TASKS, new Task(2, "two"), 2, 0);
            assertThat(Request.awaitAny(answers)).isEqualTo(1);
            assertThat(answers.get(1).value()).isEqualTo(new Task(2, "two"));

            CompletableFuture<Task> last = answers.getFirst()
                    .future()
                    .thenApply(_ -> answers.getFirst().value());
            world.send(TASKS, new Task(1, "one"), 1, 0);
            assertThat(last.get()).isEqualTo(new Task(1, "one"));
        });
    }

    @Test
    void aValueMayBeChangedAsSoonAsItsSendHasStarted() {
        job().execute(1, world -> {
            Codec<List<String>> codec = Codec.list(Codec.STRING);
            List<String> words = new ArrayList<>(List.of("a".repeat(2_000_000)));
            Request sent = world.isend(codec, words, 0, 0);
            words.clear();
            assertThat(world.irecv(codec, 0, 0).value()).hasSize(1);
            sent.await();
        });
    }

    @Test
    void aReceiveThatHasNoValueSaysWhy() {
        record Result(int id, String text) {}
        job().execute(2, world -> {
            if (world.rank() == 1) {
                world.send("text", 0, 0);
                world.send(Codec.record(Result.class), new Result(1, ""), 0, 0);
                return;
            }
            assertThatThrownBy(world.irecv(TASKS, 1, 0)::await).hasMessageContainingAll("Codec.STRING", "Codec.record");
            assertThatThrownBy(world.irecv(TASKS, 1, 0)::value).hasMessageContainingAll("rank 1", "Result", "Task");
            assertThatThrownBy(world.irecv(TASKS, 1, 0)::value).isInstanceOf(RankFailedException.class);

            ValueRequest<Task> cancelled = world.irecv(TASKS, 0, 0);
            assertThat(cancelled.cancel()).isTrue();
            assertThatThrownBy(cancelled::value).hasMessageContaining("cancelled");
            assertThat(world.irecv(Codec.list(TASKS), NULL_RANK, 0).value()).isEmpty();
        });
    }

    private static Tutti.Builder job() {
        return Tutti.builder().set("job_timeout", "60s");
    }
}
