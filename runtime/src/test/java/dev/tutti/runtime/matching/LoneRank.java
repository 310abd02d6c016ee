package dev.tutti.runtime.matching;

import dev.tutti.runtime.progress.Engine;
import dev.tutti.runtime.progress.Patience;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Rank 0 of a job whose other ranks the test plays, with one space of them all. */
public record LoneRank(Engine engine, PostOffice office, Space space) {
    /** {@code accused} hears of each peer that the rank gives up. */
    public static LoneRank of(Selector selector, int size, IntConsumer accused) {
        Engine engine = new Engine(selector, new Patience(0, Duration.ofSeconds(60), Duration.ofDays(1)));
        PostOffice office = new PostOffice(engine, 0, size, (peer, _) -> accused.accept(peer));
        office.wire(List.of(), _ -> new Sink());
        Space space = office.openSpace();
        space.connect(IntStream.range(0, size).toArray(), new long[size], 0);
        return new LoneRank(engine, office, space);
    }
}
