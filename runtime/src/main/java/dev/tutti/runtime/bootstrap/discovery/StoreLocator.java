package dev.tutti.runtime.bootstrap.discovery;

import dev.tutti.Bootstrap;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.BootstrapClient;
import dev.tutti.runtime.bootstrap.JoinSettings;
import dev.tutti.runtime.bootstrap.discovery.ExchangeEntry.State;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.progress.WaitTimeout;
import java.io.IOException;
import java.net.ProtocolException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Locates a job through one key of a framework's store. An earlier job with the same secret had the same key, so an
 * entry may be stale: one that is marked complete, or at which nobody listens, is read again until rank 0 replaces it.
 */
final class StoreLocator extends ExchangeLocator {
    private static final long LONGEST_PAUSE_MILLIS = 500;

    private final Bootstrap.Store store;

    /** Why the last entry that was read is of no use, or empty if there was none. */
    private String unusable = "";

    StoreLocator(Bootstrap job, Bootstrap.Store store) {
        super(job);
        this.store = store;
    }

    @Override
    void publish(ExchangeEntry entry, WaitTimeout timeout) {
        WaitTimeout.Wait wait = timeout.begin(() -> "the store to take the key " + key);
        var _ = ExchangeCall.run(job, "the store's put of " + key, wait, () -> {
            store.put(key, entry.encode());
            return true;
        });
    }

    @Override
    BootstrapClient find(JoinSettings settings) {
        WaitTimeout.Wait wait = settings.timeout().begin(this::awaited);
        for (long pause = 5; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            byte[] bytes =
                    ExchangeCall.<byte @Nullable []>run(job, "the store's get of " + key, wait, () -> store.get(key));
            BootstrapClient client = bytes == null ? null : tryEntry(bytes, settings);
            if (client != null) {
                return client;
            }
            Threads.pause(pause);
            wait.check();
        }
    }

    /** No rank's join returns before the mark is in the store, so none can take this entry for its next job's. */
    @Override
    public BootstrapClient join(JoinSettings settings) {
        BootstrapClient client = connect(settings);
        WaitTimeout timeout = settings.timeout();
        try {
            var _ = client.layout(timeout);
            if (job.rank() == 0) {
                publish(entry(State.COMPLETE, 0, ""), timeout);
            }
        } catch (ExchangeCall.FailedException e) {
            LoggerFactory.getLogger(StoreLocator.class)
                    .warn(
                            "The store refused to replace {}, so give the next job another secret: {}",
                            key,
                            String.valueOf(e.getCause()));
        } catch (TuttiException e) {
            client.fail("could not join: " + e.getMessage());
            throw e;
        }
        return client;
    }

    /** Returns null if the entry may be stale. */
    private @Nullable BootstrapClient tryEntry(byte[] bytes, JoinSettings settings) {
        ExchangeEntry entry = ExchangeEntry.decode(bytes)
                .orElseThrow(() -> cannotJoin("the value of " + key + " is not from this version of Tutti. The store's"
                        + " get must return the bytes that were put, or null while there are none."));
        if (entry.state() == State.COMPLETE) {
            unusable = "All ranks of that job have joined";
            return null;
        }
        if (entry.state() == State.FAILED) {
            warnOnce("Its rank 0 could not listen. " + entry.detail());
            return null;
        }
        try {
            return joinAt(entry, settings);
        } catch (TuttiException e) {
            if (e.getCause() instanceof ProtocolException refusal) {
                throw new TuttiException(
                        e.getMessage() + " If the store's " + key + " is another job's, give each job its own secret.",
                        refusal);
            }
            if (!(e.getCause() instanceof IOException)) {
                throw e;
            }
            warnOnce(String.valueOf(e.getMessage()));
            return null;
        }
    }

    private void warnOnce(String reason) {
        String sentence = reason.endsWith(".") ? reason.substring(0, reason.length() - 1) : reason;
        if (!sentence.equals(unusable)) {
            unusable = sentence;
            LoggerFactory.getLogger(StoreLocator.class).warn("Rank {} waits for {}.", job.rank(), awaited());
        }
    }

    private String awaited() {
        return unusable.isEmpty()
                ? "rank 0 to put " + key + " into the store (the key differs if its secret does)"
                : "rank 0 to replace " + key + " in the store, which may be an earlier job's. " + unusable;
    }
}
