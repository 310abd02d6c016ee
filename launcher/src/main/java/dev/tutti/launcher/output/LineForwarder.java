package dev.tutti.launcher.output;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.BooleanSupplier;

/** Moves one stream of one rank to the merged output, in whole lines. */
final class LineForwarder implements Runnable {
    /** A longer line is passed on in pieces. */
    private static final int LONGEST_LINE = 16 << 20;

    /** A write of this size is a full buffer that happens to end within a line, and not a prompt. */
    private static final int BULK = 4096;

    private static final long POLL_MILLIS = 5;

    private final InputStream in;
    private final BooleanSupplier writerLives;
    private final MergedOutput.Source out;
    private final Duration promptDelay;

    private byte[] held = new byte[16 << 10];
    private int length;
    private long heldSince;

    /** When the read under way began, or 0. */
    private volatile long readingSince;

    /** The delay is how long the start of a line waits for its end, before it is shown alone. */
    LineForwarder(InputStream in, BooleanSupplier writerLives, MergedOutput.Source out, Duration promptDelay) {
        this.in = in;
        this.writerLives = writerLives;
        this.out = out;
        this.promptDelay = promptDelay;
    }

    @Override
    public void run() {
        try {
            for (int count = read(); count >= 0; count = read()) {
                passOnLines(count);
                if (count < BULK) {
                    passOnPrompt();
                }
            }
            out.write(held, length);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            out.end();
        }
    }

    /** Returns whether it has waited for input for at least this long. */
    boolean hasBeenIdleFor(Duration time) {
        long since = readingSince;
        return since != 0 && System.nanoTime() - since >= time.toNanos();
    }

    private int read() {
        if (length == held.length) {
            held = Arrays.copyOf(held, 2 * length);
        }
        readingSince = System.nanoTime();
        try {
            return in.read(held, length, held.length - length);
        } catch (IOException _) {
            return -1; // The JDK closes a pipe under its reader when the process has ended.
        } finally {
            readingSince = 0;
        }
    }

    private void passOnLines(int fresh) throws InterruptedException {
        int old = length;
        length += fresh;
        int end = length;
        while (end > old && held[end - 1] != '\n') {
            end--;
        }
        if (end == old) {
            end = length < LONGEST_LINE ? 0 : length;
        }
        if (end > 0) {
            out.write(held, end);
            length -= end;
            System.arraycopy(held, end, held, 0, length);
        }
        if (end > 0 || old == 0) {
            heldSince = System.nanoTime();
        }
    }

    private void passOnPrompt() throws InterruptedException {
        while (length > 0 && length < BULK && isSilent()) {
            if (System.nanoTime() - heldSince >= promptDelay.toNanos() && out.offer(held, length)) {
                length = 0;
            } else {
                Thread.sleep(POLL_MILLIS);
            }
        }
    }

    private boolean isSilent() {
        try {
            return in.available() == 0 && writerLives.getAsBoolean();
        } catch (IOException _) {
            return false;
        }
    }
}
