package dev.tutti.runtime.messaging;

import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitTimeout;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Rank 0 of a job whose other ranks the test plays, with one matching context of them all. */
public record LoneRank(ProgressEngine engine, MessageLayer messages, MatchingContext matching) {
    /** {@code accused} hears of each peer that the rank gives up. */
    public static LoneRank of(Selector selector, int size, IntConsumer accused) {
        return of(selector, size, accused, new Sink());
    }

    /** {@code sink} is the endpoint of every peer. */
    static LoneRank of(Selector selector, int size, IntConsumer accused, Sink sink) {
        ProgressEngine engine =
                new ProgressEngine(selector, new WaitTimeout(0, Duration.ofSeconds(60), Duration.ofDays(1)));
        MessageLayer messages = new MessageLayer(engine, 0, size, (peer, _) -> accused.accept(peer), engine::shutDown);
        messages.wire(List.of(), _ -> sink);
        MatchingContext matching = messages.openContext();
        matching.connect(IntStream.range(0, size).toArray(), new long[size], 0);
        return new LoneRank(engine, messages, matching);
    }
}
