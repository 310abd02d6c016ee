package dev.tutti.runtime.bootstrap;

import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.ControlChannel.Kind;
import dev.tutti.runtime.bootstrap.ControlChannel.Note;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.status.FinalLogs;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The thread that keeps a rank at its meeting: it beats, hears the verdicts, and follows the meeting when that moves. */
final class CoordinatorClient {
    /** How long a rank that goes waits for a server to have read its last note. */
    private static final long FAREWELL_MILLIS = 5_000;

    private static final long MISSING_MILLIS = 1_000;

    private final int rank;
    private final boolean launched;
    private final HeartbeatTimeouts silence;
    private final RankInbox inbox;
    private final Thread reader;

    /** What every server must hear. Guarded by this, as are the changes of {@link #wire}. */
    private final List<Note> standing = new ArrayList<>();

    private volatile ControlChannel wire;
    private volatile @Nullable Succession succession;
    private volatile boolean ended;
    private volatile @Nullable CompletableFuture<String> missing;

    CoordinatorClient(int rank, boolean launched, ControlChannel first, HeartbeatTimeouts silence) {
        this.rank = rank;
        this.launched = launched;
        this.silence = silence;
        wire = first;
        inbox = new RankInbox(rank, () -> wire.send(Note.ofText(Kind.SUMMONS, rank, "")));
        reader = Thread.ofPlatform().daemon().name("tutti-rendezvous-" + rank).start(this::attend);
    }

    RankInbox inbox() {
        return inbox;
    }

    void rely(Succession prepared) {
        succession = prepared;
    }

    /** Sends a note to this server, and to any that succeeds it. */
    synchronized void insist(Note note) {
        standing.add(note);
        wire.send(note);
    }

    /** Sends a note to this server only. */
    void send(Note note) {
        wire.send(note);
    }

    /** Asks the server whom the round waits for, and returns their names if it answers in time. */
    Optional<String> missing() {
        CompletableFuture<String> answer = new CompletableFuture<>();
        missing = answer;
        send(Note.ofText(Kind.MISSING, rank, ""));
        long end = System.nanoTime() + MISSING_MILLIS * 1_000_000;
        while (!answer.isDone() && end - System.nanoTime() > 0) {
            Threads.pause(1);
        }
        return Optional.of(answer.getNow("")).filter(names -> !names.isEmpty());
    }

    /** Says the last note, and returns this rank's spare server if that has come into use. */
    Optional<CoordinatorServer> end(Note last) {
        insist(last);
        Threads.join(reader, FAREWELL_MILLIS);
        synchronized (this) {
            ended = true;
            wire.close();
        }
        reader.interrupt();
        Threads.join(reader);
        Succession next = succession;
        return next == null ? Optional.empty() : next.resign();
    }

    private void attend() {
        boolean seated = true;
        while (seated) {
            ControlChannel current = wire;
            Pulse pulse = new Pulse(current, rank, silence, inbox::tick);
            current.whileReading(pulse);
            try {
                while (actOnceThereIsRoom(current, current.receive())) {
                    pulse.heard();
                }
                return;
            } catch (IOException e) {
                if (e instanceof Pulse.SilenceException) {
                    current.send(Note.ofText(Kind.DESERT, rank, ""));
                }
                current.close();
                seated = !ended && moveOn(e, pulse.overslept());
            }
        }
    }

    private boolean actOnceThereIsRoom(ControlChannel current, Note note) throws IOException {
        while (true) {
            try {
                return act(note);
            } catch (OutOfMemoryError _) {
                current.awaitMemory();
            }
        }
    }

    /** Returns whether this rank is still in the job. */
    private boolean act(Note note) throws ProtocolException {
        switch (note.type()) {
            case BEAT -> {}
            case GATHERED -> inbox.gathered(note.parts());
            case BROKEN -> inbox.broken(note.rank(), note.text());
            case SUMMONS -> inbox.summoned();
            case STATUS -> inbox.fromMonitor(note.parts().getFirst());
            case DIFFERED -> inbox.differed(new FinalLogs.Difference(-1, note.text()));
            case SKIPPED -> inbox.differed(new FinalLogs.Difference(note.rank(), note.text()));
            case MISSING -> {
                CompletableFuture<String> asked = missing;
                if (asked != null) {
                    asked.complete(note.text());
                }
            }
            case LEFT -> {
                long[] numbers = note.numbers(2);
                left(note.rank(), numbers[0], numbers[1]);
                return note.rank() != rank;
            }
            case FAILED -> {
                failed(note.rank(), note.text());
                return note.rank() != rank;
            }
            case ADJOURNED -> {
                inbox.adjourned(note.rank(), note.text());
                return false;
            }
            default -> throw new ProtocolException("a note of type " + note.type());
        }
        return true;
    }

    private void left(int other, long frames, long checksum) {
        inbox.left(other, frames, checksum);
        Succession next = succession;
        if (next != null) {
            next.table().leave(other, new long[0]);
        }
    }

    private void failed(int other, String how) {
        Succession next = succession;
        // A successor that has missed a rank's goodbye takes it for dead.
        if (next != null
                && other != rank
                && next.table().isGone(other)
                && next.table().failure(other).isEmpty()) {
            return;
        }
        inbox.failed(other, how);
        if (next != null) {
            next.table().fail(other, how);
        }
    }

    /** Returns whether it has found another server. */
    private boolean moveOn(IOException cause, boolean overslept) {
        boolean silent = cause instanceof Pulse.SilenceException;
        String how = silent ? silence.exceeded() : Coordinator.DIED;
        Succession next = succession;
        if (launched) {
            inbox.aborted(
                    new TuttiException("The job is over: its launcher " + (silent ? how : "has gone") + ".", cause));
            return false;
        }
        inbox.broken(0, how);
        if (next == null) {
            return false;
        }
        if (overslept) {
            // The verdict may have been lost, and the others have finished since.
            failed(rank, silence.exceeded());
            return false;
        }
        Optional<Admission> admission = next.next(silent, dead -> failed(dead, Coordinator.DIED));
        admission.ifPresentOrElse(
                found -> resume(found.wire(), next.table()),
                () -> inbox.failed(rank, next.table().failure(rank).orElse("has lost the rendezvous")));
        return admission.isPresent();
    }

    // The last server may have died between telling one rank and the next, so each passes on what it has heard.
    private void resume(ControlChannel found, Coordinator known) {
        for (int other : known.departures()) {
            found.send(known.failure(other)
                    .map(how -> Note.ofText(Kind.KNOWN_FAILED, other, how))
                    .orElseGet(() -> Note.ofText(Kind.KNOWN_LEFT, other, "")));
        }
        synchronized (this) {
            wire = found;
            standing.forEach(found::send);
            if (ended) {
                found.close();
            }
        }
    }
}
