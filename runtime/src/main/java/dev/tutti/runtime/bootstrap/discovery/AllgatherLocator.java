package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.Bootstrap;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.discovery.ExchangeEntry.State;
import dev.tutti.runtime.progress.WaitTimeout;
import java.util.ArrayList;
import java.util.List;

/** Locates a job through one call of a framework's allgather. Every rank checks every entry, so all fail alike. */
final class AllgatherLocator extends ExchangeLocator {
    private final Bootstrap.Allgather allgather;

    AllgatherLocator(Bootstrap job, Bootstrap.Allgather allgather) {
        super(job);
        this.allgather = allgather;
    }

    @Override
    void publish(ExchangeEntry entry, WaitTimeout timeout) {
        var _ = exchange(entry, timeout);
    }

    @Override
    BootstrapClient find(JoinSettings settings) {
        return joinAt(exchange(entry(State.JOINING, 0, ""), settings.timeout()), settings);
    }

    /** Returns rank 0's entry. */
    private ExchangeEntry exchange(ExchangeEntry mine, WaitTimeout timeout) {
        WaitTimeout.Wait wait = timeout.begin(() -> "the bootstrap's allgather to return");
        List<byte[]> all = ExchangeCall.run(job, "the allgather", wait, () -> allgather.allgather(mine.encode()));
        if (all == null || all.size() != job.size()) {
            throw cannotJoin("the allgather returned " + (all == null ? "null" : all.size() + " entries")
                    + ". It must return one for each rank.");
        }
        List<ExchangeEntry> entries = new ArrayList<>();
        for (byte[] bytes : all) {
            entries.add(check(entries.size(), bytes));
        }
        if (entries.get(job.rank()).port() != mine.port()) {
            throw cannotJoin("the allgather returned another entry than this rank gave. Is it an earlier job's?");
        }
        return entries.getFirst();
    }

    private ExchangeEntry check(int index, byte[] bytes) {
        ExchangeEntry entry = ExchangeEntry.decode(bytes)
                .orElseThrow(() -> cannotJoin("entry " + index + " of the allgather is not from this version of Tutti."
                        + " It must return each rank's bytes unchanged."));
        if (entry.rank() != index || entry.size() != job.size()) {
            throw cannotJoin("entry " + index + " of the allgather is from rank " + entry.rank() + " of " + entry.size()
                    + ". Give each rank its place in the allgather as its number, and all the same size.");
        }
        if (!entry.key().equals(key)) {
            throw cannotJoin("rank " + index + " has another secret. Give every rank the same.");
        }
        return entry;
    }
}
