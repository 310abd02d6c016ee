package dev.tutti.transport.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.mca.Parameters;
import dev.tutti.transport.Secret;
import dev.tutti.transport.TransportComponent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The ranks of one job in this JVM, wired as the runtime wires them. */
public final class Ranks implements AutoCloseable {
    public static final Secret SECRET = new Secret("the job's secret");

    private final List<Rank> ranks = new ArrayList<>();

    public Ranks(TransportComponent component, Parameters parameters, int size) throws IOException {
        List<byte[]> addresses = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            ranks.add(new Rank(component, parameters, rank, size, SECRET));
            addresses.add(get(rank).transport.address());
        }
        for (Rank rank : ranks) {
            for (int peer = 0; peer < size; peer++) {
                assertThat(peer == rank.number || rank.transport.reaches(peer, addresses.get(peer)))
                        .isTrue();
            }
            for (int peer = 0; peer < size; peer++) {
                if (peer != rank.number) {
                    rank.connect(peer, addresses.get(peer));
                }
            }
        }
    }

    public Rank get(int rank) {
        return ranks.get(rank);
    }

    /** Polls all ranks in turn, on this thread. */
    public void pollUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            assertThat(Thread.interrupted()).as("the test has timed out").isFalse();
            ranks.forEach(Rank::poll);
        }
    }

    /** Sends one frame and has it delivered, on this thread. */
    public void pass(int from, int to, int length) {
        pollUntil(() -> get(from).offer(to, length));
        pollUntil(() -> get(to).received[from] == get(from).sent[to]);
    }

    public void run(Consumer<Rank> program) {
        run(Thread.ofPlatform().daemon(), program);
    }

    /** Runs the program for each rank on a thread of its own, and throws the first failure. */
    public void run(Thread.Builder threads, Consumer<Rank> program) {
        CompletionService<Rank> results = new ExecutorCompletionService<>(threads::start);
        for (Rank rank : ranks) {
            var _ = results.submit(() -> program.accept(rank), rank);
        }
        try {
            for (int i = 0; i < ranks.size(); i++) {
                results.take().get();
            }
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void close() {
        run(Rank::close);
    }
}
