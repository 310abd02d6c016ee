package dev.tutti.runtime.rendezvous;

import dev.tutti.RankFailedException;
import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.Patience;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.rendezvous.Wire.Note;
import dev.tutti.runtime.rendezvous.Wire.Type;
import dev.tutti.transport.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A seat at a meeting that is reached over TCP. */
public final class ProcessMeeting implements Meeting {
    /** How long a rank that goes waits for the server to have read its last note. */
    private static final long FAREWELL_MILLIS = 5_000;

    /** How long rank 0's close waits for the others before it leaves its server to a thread. */
    private static final long LAST_RANK_MILLIS = 1_000;

    private final Rendezvous rendezvous;
    private final boolean launched;
    private final @Nullable RendezvousServer server;
    private final Admission admission;
    private final Wire wire;
    private final Inbox inbox = new Inbox();
    private final Thread reader;
    private volatile boolean going;

    private ProcessMeeting(
            Rendezvous rendezvous, boolean launched, @Nullable RendezvousServer server, Admission admission) {
        this.rendezvous = rendezvous;
        this.launched = launched;
        this.server = server;
        this.admission = admission;
        wire = admission.wire();
        reader = Thread.ofPlatform().daemon().name("tutti-rendezvous-" + rank()).start(this::read);
    }

    /**
     * Takes a seat, once the server is there.
     *
     * @param launched whether a launcher serves the meeting, rather than rank 0
     */
    public static Meeting join(Rendezvous rendezvous, boolean launched, Patience patience) {
        Location location = Location.parse(rendezvous.address());
        if (rendezvous.rank() == 0 && !launched) {
            return serve(
                    rendezvous,
                    new RendezvousServer(location.toServe(), rendezvous.size(), rendezvous.secret()),
                    patience);
        }
        return new ProcessMeeting(
                rendezvous, launched, null, Admission.seek(rendezvous, location, !launched, patience));
    }

    /** Takes rank 0's seat at its own server, which is closed with the meeting. */
    public static Meeting serve(Rendezvous rendezvous, RendezvousServer server, Patience patience) {
        try {
            return new ProcessMeeting(
                    rendezvous, false, server, Admission.seek(rendezvous, server.fromThisHost(), true, patience));
        } catch (TuttiException e) {
            server.close();
            throw e;
        }
    }

    /** Takes a seat at a meeting that rank 0 has said that it serves, so that a refusal is final. */
    public static Meeting attend(Rendezvous rendezvous, Patience patience) {
        return new ProcessMeeting(
                rendezvous,
                false,
                null,
                Admission.seek(rendezvous, Location.parse(rendezvous.address()), false, patience));
    }

    @Override
    public int rank() {
        return rendezvous.rank();
    }

    @Override
    public int size() {
        return rendezvous.size();
    }

    @Override
    public Secret secret() {
        return admission.secret();
    }

    @Override
    public InetAddress localAddress() {
        return admission.localAddress();
    }

    @Override
    public List<byte[]> allgather(byte[] mine, Patience patience) {
        wire.send(new Note(Type.GIVE, rank(), List.of(mine)));
        return inbox.awaitRound(patience, "all " + size() + " ranks to join at " + rendezvous.address());
    }

    @Override
    public void listen(Departures departures) {
        inbox.listen(departures);
    }

    @Override
    public void leave(long[] framesSent) {
        go(Note.ofNumbers(Type.LEAVE, rank(), framesSent), true);
    }

    @Override
    public void fail(String how) {
        go(Note.ofText(Type.FAILED, rank(), how), false);
    }

    private void go(Note last, boolean jobGoesOn) {
        going = true;
        wire.send(last);
        // The server closes first: closing here with notes unread would reset the connection and lose the last one.
        Threads.join(reader, FAREWELL_MILLIS);
        wire.close();
        Threads.join(reader);
        if (server != null) {
            server.closeWhenEmpty(jobGoesOn ? LAST_RANK_MILLIS : FAREWELL_MILLIS, jobGoesOn);
        }
    }

    private void read() {
        try {
            while (true) {
                Note note = wire.receive();
                switch (note.type()) {
                    case GATHERED -> inbox.gathered(note.parts());
                    case BROKEN -> inbox.broken(note.rank(), note.text());
                    case LEFT -> inbox.left(note.rank(), note.numbers(1)[0]);
                    case FAILED -> inbox.failed(note.rank(), note.text());
                    default -> throw new ProtocolException("a note of type " + note.type());
                }
            }
        } catch (IOException e) {
            if (!going) {
                serverLost(e);
            }
        }
    }

    private void serverLost(IOException cause) {
        if (launched) {
            inbox.aborted(new TuttiException("The job is over: its launcher has gone.", cause));
        } else if (rank() == 0) {
            inbox.aborted(new RankFailedException(0, "Rank 0 has lost its own rendezvous: " + cause));
        } else {
            String how = "has died, or exited without closing its job";
            inbox.broken(0, how);
            inbox.failed(0, how);
        }
    }
}
