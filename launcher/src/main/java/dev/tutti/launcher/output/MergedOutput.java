package dev.tutti.launcher.output;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Merges many sources into one stream, in which no line holds bytes of two of them.
 *
 * <p>The start of a line is held back until its end comes. If that takes long, as with a prompt, it is shown alone, and
 * its source becomes the <i>owner</i> of the stream. Other sources' lines are then set aside, and the sources go on. If
 * the owner's line does not end in time, it is cut short.
 *
 * <p>Time is counted in calls of {@link #tick}, so that none passes while the sources are kept from writing.
 */
final class MergedOutput {
    static final int TICK_MILLIS = 20;

    /** How long finished lines wait for the end of the owner's. */
    static final int LINE_END_TICKS = 2000 / TICK_MILLIS;

    /** A longer line is passed on in pieces. No more than this is set aside, either. */
    static final int LONGEST_LINE = 16 << 20;

    /** A write of this size is a full buffer that happens to end within a line, and not a prompt. */
    private static final int BULK = 4096;

    private static final byte[] NEWLINE = {'\n'};

    private final ByteSink out;
    private final Consumer<MergedOutput> needsTicks;

    /** The sources that hold the start of a line, the oldest first. */
    private final Set<Source> holding = new LinkedHashSet<>();

    private final GrowingBuffer setAside = new GrowingBuffer();
    private final GrowingBuffer tagged = new GrowingBuffer();
    private @Nullable Source owner;
    private long setAsideAt;
    private long now;
    private boolean ticking;

    /** The listener must then call {@link #tick} until that returns false. */
    MergedOutput(ByteSink out, Consumer<MergedOutput> needsTicks) {
        this.out = out;
        this.needsTicks = needsTicks;
    }

    /** Lets {@link #TICK_MILLIS} pass. Returns whether anything is still held back. */
    synchronized boolean tick() {
        now++;
        if (setAside.size() > 0 && now - setAsideAt >= LINE_END_TICKS) {
            cutShort();
        }
        for (Source source : new ArrayList<>(holding)) {
            if (source.isDue() && !source.mustWait()) {
                source.passOnHeld();
            }
        }
        notifyAll();
        ticking = setAside.size() > 0 || !holding.isEmpty();
        return ticking;
    }

    private void startTicks() {
        if (!ticking) {
            ticking = true;
            needsTicks.accept(this);
        }
    }

    private void cutShort() {
        if (owner != null) {
            out.write(NEWLINE, 0, 1);
            endLine();
        }
    }

    private void endLine() {
        owner = null;
        setAside.moveTo(out);
        notifyAll();
    }

    /** One writer. */
    final class Source {
        private final byte[] tag;
        private final int delayTicks;
        private final GrowingBuffer held = new GrowingBuffer();
        private long heldAt;
        private boolean ended;

        /** The length of its unfinished line, shown or not. */
        private long lineLength;

        /** Whether that line has a carriage return. It is then a progress bar, which has no end to wait for. */
        private boolean redraws;

        private boolean wroteBulk;

        /**
         * @param tag what starts each of its lines
         * @param delayMillis how long the start of a line waits for its end, before it is shown alone
         */
        Source(byte[] tag, int delayMillis) {
            this.tag = tag;
            delayTicks = delayMillis / TICK_MILLIS;
        }

        /** Waits only while another source is passing on a line that is too long to hold. */
        void write(byte[] bytes, int offset, int length) throws InterruptedException {
            int end = offset + length;
            int linesEnd = end;
            boolean hasReturn = false;
            while (linesEnd > offset && bytes[linesEnd - 1] != '\n') {
                hasReturn |= bytes[--linesEnd] == '\r';
            }
            synchronized (MergedOutput.this) {
                if (linesEnd > offset) {
                    held.write(bytes, offset, linesEnd - offset);
                    passOnLines();
                    lineLength = 0;
                    redraws = false;
                }
                if (linesEnd < end) {
                    wroteBulk = length >= BULK;
                    // A full buffer may also end in the middle of a CRLF.
                    redraws |= hasReturn && !(wroteBulk && bytes[end - 1] == '\r');
                    hold(bytes, linesEnd, end - linesEnd);
                }
            }
        }

        /** Says that no more will come. An unfinished line gets its end only if another line follows it. */
        void end() throws InterruptedException {
            synchronized (MergedOutput.this) {
                ended = true;
                if (held.size() > 0 && mustWait()) {
                    held.write(NEWLINE, 0, 1);
                    passOnLines();
                } else if (held.size() > 0) {
                    passOnHeld();
                }
                if (owner == this && setAside.size() > 0) {
                    cutShort();
                }
                MergedOutput.this.notifyAll();
            }
        }

        private void hold(byte[] bytes, int offset, int length) throws InterruptedException {
            held.write(bytes, offset, length);
            lineLength += length;
            if (owner == this || ended || held.size() >= LONGEST_LINE) {
                awaitLongLine();
                passOnHeld();
            } else if (holding.add(this)) {
                heldAt = now;
                startTicks();
            }
        }

        private void passOnLines() throws InterruptedException {
            holding.remove(this);
            if (mustWait() && !ownerRedraws() && setAside.size() + held.size() <= LONGEST_LINE) {
                if (setAside.size() == 0) {
                    setAsideAt = now;
                    startTicks();
                }
                moveHeldTo(setAside);
            } else {
                awaitLongLine();
                passOnHeld();
            }
        }

        private void passOnHeld() {
            if (held.size() == 0) {
                return;
            }
            if (owner != this) {
                cutShort();
            }
            boolean endsLine = held.array()[held.size() - 1] == '\n';
            moveHeldTo(out);
            if (endsLine) {
                endLine();
            } else {
                owner = this;
            }
        }

        private void awaitLongLine() throws InterruptedException {
            long deadline = now + LINE_END_TICKS;
            while (mustWait() && !ownerRedraws() && ownerIsLong() && now < deadline) {
                startTicks();
                MergedOutput.this.wait();
            }
        }

        private boolean isDue() {
            return now - heldAt >= delayTicks && (redraws || (!wroteBulk && held.size() < BULK));
        }

        private boolean mustWait() {
            return owner != null && owner != this && !owner.ended;
        }

        private boolean ownerRedraws() {
            return owner != null && owner.redraws;
        }

        private boolean ownerIsLong() {
            return owner != null && owner.lineLength >= LONGEST_LINE;
        }

        /** Puts the tag before each line that starts in what it holds. */
        private void moveHeldTo(ByteSink sink) {
            holding.remove(this);
            if (tag.length == 0) {
                held.moveTo(sink);
                return;
            }
            byte[] bytes = held.array();
            int start = 0;
            for (int end = 1; end <= held.size(); end++) {
                if (bytes[end - 1] == '\n' || end == held.size()) {
                    if (start > 0 || owner != this) {
                        tagged.write(tag, 0, tag.length);
                    }
                    tagged.write(bytes, start, end - start);
                    start = end;
                }
            }
            held.clear();
            tagged.moveTo(sink);
        }
    }
}
