package dev.tutti.runtime.messaging;

import dev.tutti.BadArgumentException;
import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressEngine;
import org.jspecify.annotations.Nullable;

/**
 * A rank's sends in buffered mode. Each sends a copy, and goes on after the program's request has ended. As an {@link
 * Awaited}, this is ready when none is pending.
 */
public final class BufferedSends implements Awaited {
    private static final long LONGEST = Integer.MAX_VALUE - 8;

    private final ProgressEngine engine;
    private int pending;
    private @Nullable TuttiException firstFailure;

    public BufferedSends(ProgressEngine engine) {
        this.engine = engine;
    }

    /** Returns a copy of the packed bytes, on the heap. */
    public static Data copy(Data data) {
        if (data.bytes() > LONGEST) {
            throw new BadArgumentException(
                    "data", "has " + data.bytes() + " B, but a message that is copied has at most " + LONGEST + ".");
        }
        Data copy = Data.of(new byte[(int) data.bytes()]);
        data.copyTo(copy);
        return copy;
    }

    /** Returns a send of a copy of the data. It counts as pending once it is started. */
    public Send sendOf(Data data) {
        Send send = new Buffered();
        send.setBuffer(copy(data), 0, data.bytes(), Primitives.withOrder(data, 0, data.bytes()));
        return send;
    }

    /** Waits for all, and throws the first failure since the last flush. */
    public void flush() {
        engine.await(this);
        TuttiException failure = takeFailure();
        if (failure != null) {
            throw Failures.here(failure);
        }
    }

    /** Returns the first failure since the last flush, once. */
    public @Nullable TuttiException takeFailure() {
        TuttiException failure = firstFailure;
        firstFailure = null;
        return failure;
    }

    @Override
    public boolean ready() {
        return pending == 0;
    }

    @Override
    public String describe() {
        return pending + " buffered messages to be received";
    }

    private final class Buffered extends Send {
        Buffered() {
            super(BufferedSends.this.engine);
        }

        @Override
        void restart() {
            super.restart();
            pending++;
        }

        @Override
        boolean outlivesCommunicator() {
            return true;
        }

        @Override
        protected void ended(@Nullable TuttiException cause) {
            pending--;
            if (firstFailure == null) {
                firstFailure = cause;
            }
        }
    }
}
