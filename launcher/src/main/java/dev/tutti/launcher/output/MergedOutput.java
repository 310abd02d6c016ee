package dev.tutti.launcher.output;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One of the launcher's output streams. Many sources write to it, and no line holds bytes of two of them. */
final class MergedOutput {
    private final OutputStream out;
    private final Duration lineEndTimeout;
    private final Consumer<IOException> whenBroken;

    /** The source whose line has been begun and not ended. */
    private @Nullable Source owner;

    private boolean broken;

    /** The timeout is how long finished lines wait for another source's unfinished one, before they end it. */
    MergedOutput(OutputStream out, Duration lineEndTimeout, Consumer<IOException> whenBroken) {
        this.out = out;
        this.lineEndTimeout = lineEndTimeout;
        this.whenBroken = whenBroken;
    }

    /** One writer, with the tag that starts each of its lines. */
    final class Source {
        private final byte[] tag;
        private boolean ended;

        Source(byte[] tag) {
            this.tag = tag;
        }

        void write(byte[] bytes, int length) throws InterruptedException {
            synchronized (MergedOutput.this) {
                long deadline = System.nanoTime() + lineEndTimeout.toNanos();
                while (mustWait() && deadline - System.nanoTime() > 0) {
                    TimeUnit.NANOSECONDS.timedWait(MergedOutput.this, deadline - System.nanoTime());
                }
                emit(bytes, length);
            }
        }

        /** Writes, unless that would cut another source's line short. */
        boolean offer(byte[] bytes, int length) {
            synchronized (MergedOutput.this) {
                if (mustWait()) {
                    return false;
                }
                emit(bytes, length);
                return true;
            }
        }

        /** Says that no more will come. An unfinished line gets its end only if another line follows it. */
        void end() {
            synchronized (MergedOutput.this) {
                ended = true;
                MergedOutput.this.notifyAll();
            }
        }

        private boolean mustWait() {
            return owner != null && owner != this && !owner.ended;
        }

        private void emit(byte[] bytes, int length) {
            if (length == 0 || broken) {
                return;
            }
            try {
                if (owner != null && owner != this) {
                    out.write('\n');
                }
                if (tag.length == 0) {
                    out.write(bytes, 0, length);
                } else {
                    tagged(bytes, length).writeTo(out);
                }
            } catch (IOException e) {
                broken = true;
                whenBroken.accept(e);
            }
            owner = broken || bytes[length - 1] == '\n' ? null : this;
            MergedOutput.this.notifyAll();
        }

        private ByteArrayOutputStream tagged(byte[] bytes, int length) {
            ByteArrayOutputStream lines = new ByteArrayOutputStream();
            int start = 0;
            for (int end = 1; end <= length; end++) {
                if (bytes[end - 1] == '\n' || end == length) {
                    if (start > 0 || owner != this) {
                        lines.writeBytes(tag);
                    }
                    lines.write(bytes, start, end - start);
                    start = end;
                }
            }
            return lines;
        }
    }
}
