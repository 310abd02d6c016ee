package dev.tutti.runtime.bootstrap.spawn;

import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.spawn.SpawnCodec.Answer;
import dev.tutti.runtime.bootstrap.spawn.SpawnCodec.Question;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.progress.WaitTimeout;
import java.net.ProtocolException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Asks the launcher for more ranks, over a rank's connection to its coordinator. Several threads may ask at once. */
public final class SpawnClient implements ProcessManager {
    private static final long CHECK_MILLIS = 100;

    private final int rank;
    private final Consumer<ControlMessage> coordinator;
    private final BooleanSupplier finished;
    private final AtomicInteger asked = new AtomicInteger();
    private final Map<Integer, CompletableFuture<Answer>> awaited = new ConcurrentHashMap<>();

    /** {@code finished} tells whether the rank is out of the job. */
    public SpawnClient(int rank, Consumer<ControlMessage> coordinator, BooleanSupplier finished) {
        this.rank = rank;
        this.coordinator = coordinator;
        this.finished = finished;
    }

    @Override
    public Invitation spawn(SpawnRequest request, WaitTimeout timeout) {
        int id = asked.incrementAndGet();
        byte[] question = SpawnCodec.encode(new Question(id, request));
        if (question.length > ControlMessage.MAX_BODY) {
            throw new TuttiException("Cannot start more ranks: their command lines have over " + ControlMessage.MAX_BODY
                    + " bytes. Send them their data in a message.");
        }
        CompletableFuture<Answer> answer = new CompletableFuture<>();
        awaited.put(id, answer);
        try {
            coordinator.accept(new ControlMessage(Kind.SPAWN, rank, question));
            return await(answer, timeout.begin(() -> "the launcher to start more ranks"));
        } catch (RuntimeException e) {
            var _ = answer.thenAccept(this::cancel);
            throw e;
        }
    }

    /** Takes the launcher's answer. */
    public void answered(byte[] body) throws ProtocolException {
        Answer answer = SpawnCodec.answer(body);
        CompletableFuture<Answer> waiting = awaited.remove(answer.id());
        if (waiting != null) {
            waiting.complete(answer);
        }
    }

    private Invitation await(CompletableFuture<Answer> future, WaitTimeout.Wait wait) {
        Answer answer;
        while ((answer = poll(future)) == null) {
            if (finished.getAsBoolean()) {
                throw new TuttiException(
                        "Cannot start more ranks: this one is out of the job, or its launcher has gone.");
            }
            wait.check();
        }
        Invitation invitation = answer.invitation();
        if (invitation == null) {
            throw new TuttiException("Cannot start more ranks: " + answer.refusal());
        }
        return invitation;
    }

    private static @Nullable Answer poll(CompletableFuture<Answer> future) {
        try {
            return future.get(CHECK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return null;
        } catch (TimeoutException | ExecutionException _) {
            return null;
        }
    }

    /** The newcomers would otherwise wait for a rank that has given up. */
    private void cancel(Answer unwanted) {
        Invitation invitation = unwanted.invitation();
        if (invitation != null) {
            coordinator.accept(ControlMessage.ofText(Kind.SPAWN_CANCELLED, rank, invitation.key()));
        }
    }
}
