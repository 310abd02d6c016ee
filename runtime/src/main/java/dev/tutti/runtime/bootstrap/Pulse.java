package dev.tutti.runtime.bootstrap;

import dev.tutti.runtime.bootstrap.ControlChannel.Kind;
import dev.tutti.runtime.bootstrap.ControlChannel.Note;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.membership.Uptime;
import java.io.IOException;

/** A rank's heartbeat, which the server echoes. It runs on the thread that reads the connection, between two reads. */
final class Pulse implements ControlChannel.Idler {
    /** The server has not answered for too long. */
    static final class SilenceException extends IOException {
        private static final long serialVersionUID = 1;

        SilenceException(long millis) {
            super("no answer for " + millis + " ms");
        }
    }

    private final ControlChannel wire;
    private final HeartbeatTimeouts silence;
    private final Runnable onTick;
    private final Note beat;
    private final Uptime uptime = new Uptime();
    private long quiet;
    private long untilBeat;
    private long untilTrusted;

    Pulse(ControlChannel wire, int rank, HeartbeatTimeouts silence, Runnable onTick) {
        this.wire = wire;
        this.silence = silence;
        this.onTick = onTick;
        beat = Note.ofNumbers(Kind.BEAT, rank, silence.limit());
    }

    @Override
    public int beforeRead() throws SilenceException {
        if (uptime.sinceLap() >= silence.tick()) {
            long lap = uptime.lap(silence);
            quiet += lap;
            untilBeat -= lap;
            untilTrusted = uptime.away() > silence.limit() / 2 ? silence.answer() : untilTrusted - lap;
            try {
                onTick.run();
            } catch (OutOfMemoryError _) {
                // The heartbeat must go on while the program's heap is full.
            }
        }
        if (quiet >= silence.overdue()) {
            throw new SilenceException(quiet);
        }
        if (untilBeat <= 0) {
            untilBeat = silence.beat();
            wire.send(beat);
        }
        return (int) Math.max(1, silence.tick() - uptime.sinceLap());
    }

    @Override
    public void heard() {
        quiet = 0;
    }

    /** Returns whether this process has just been stopped for so long that the others may have given it up. */
    boolean overslept() {
        return untilTrusted > 0 || uptime.sinceLap() > silence.limit() / 2;
    }
}
