package dev.tutti.runtime.bootstrap;

import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.ControlChannel.Kind;
import dev.tutti.runtime.bootstrap.ControlChannel.Note;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.progress.RankList;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.runtime.status.FinalLogs;
import dev.tutti.transport.Secret;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A seat at a meeting that is reached over TCP. */
public final class ProcessBootstrap implements BootstrapClient {
    /** How long a rank 0 that could not join goes on serving, so that the others hear why. */
    private static final long APOLOGY_MILLIS = 5_000;

    /** How long the serving rank's close waits for the others before it leaves its server to a thread. */
    private static final long LAST_RANK_MILLIS = 1_000;

    private final Rendezvous rendezvous;
    private final boolean launched;
    private final @Nullable CoordinatorServer server;
    private final Admission admission;
    private final HeartbeatTimeouts silence;
    private final CoordinatorClient attendance;
    private boolean gathered;

    private ProcessBootstrap(
            Rendezvous rendezvous,
            boolean launched,
            @Nullable CoordinatorServer server,
            Admission admission,
            HeartbeatTimeouts silence) {
        this.rendezvous = rendezvous;
        this.launched = launched;
        this.server = server;
        this.admission = admission;
        this.silence = silence;
        attendance = new CoordinatorClient(rank(), launched, admission.wire(), silence);
    }

    /**
     * Takes a seat, once the server is there.
     *
     * @param launched whether a launcher serves the meeting, rather than rank 0
     */
    public static BootstrapClient join(Rendezvous rendezvous, boolean launched, WaitTimeout timeout, HeartbeatTimeouts silence) {
        CoordinatorAddress location = CoordinatorAddress.parse(rendezvous.address());
        if (rendezvous.rank() == 0 && !launched) {
            return serve(
                    rendezvous,
                    new CoordinatorServer(location.toServe(), rendezvous.size(), rendezvous.secret()),
                    timeout,
                    silence);
        }
        return new ProcessBootstrap(
                rendezvous, launched, null, Admission.seek(rendezvous, location, !launched, timeout), silence);
    }

    /** Takes rank 0's seat at its own server, which is closed with the meeting. */
    public static BootstrapClient serve(Rendezvous rendezvous, CoordinatorServer server, WaitTimeout timeout, HeartbeatTimeouts silence) {
        server.arbiter().requireQuorum();
        server.startHelper("tutti-status-keeper", new RankStatusSocket(server));
        try {
            return new ProcessBootstrap(
                    rendezvous,
                    false,
                    server,
                    Admission.seek(rendezvous, server.fromThisHost(), true, timeout),
                    silence);
        } catch (TuttiException e) {
            server.close();
            throw e;
        }
    }

    /** Takes a seat at a meeting that rank 0 has said that it serves, so that a refusal is final. */
    public static BootstrapClient attend(Rendezvous rendezvous, WaitTimeout timeout, HeartbeatTimeouts silence) {
        return new ProcessBootstrap(
                rendezvous,
                false,
                null,
                Admission.seek(rendezvous, CoordinatorAddress.parse(rendezvous.address()), false, timeout),
                silence);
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
    public List<byte[]> allgather(byte[] mine, WaitTimeout timeout) {
        if (!gathered && !launched && size() > 1) {
            attendance.rely(Succession.prepare(rendezvous, silence, admission.wire(), own -> round(own, timeout)));
        }
        gathered = true;
        return round(mine, timeout);
    }

    @Override
    public void listen(JobListener departures) {
        attendance.inbox().listen(departures);
    }

    @Override
    public void accuse(int rank, String reason) {
        attendance.insist(Note.ofText(Kind.ACCUSE, rank, reason));
    }

    @Override
    public void toMonitor(byte[] message) {
        attendance.send(new Note(Kind.STATUS, rank(), List.of(message)));
    }

    @Override
    public Optional<TuttiException> leave(long[] framesSent, FinalLogs logs) {
        attendance.insist(new Note(Kind.FINAL_LOGS, rank(), List.of(logs.encode())));
        go(Note.ofNumbers(Kind.LEAVE, rank(), framesSent));
        return attendance.inbox().finalVerdict(size());
    }

    @Override
    public void fail(String how) {
        go(Note.ofText(Kind.FAILED, rank(), how));
    }

    private List<byte[]> round(byte[] mine, WaitTimeout timeout) {
        admission.wire().send(new Note(Kind.GIVE, rank(), List.of(mine)));
        return attendance.inbox().awaitRound(timeout, () -> awaited() + " to join at " + rendezvous.address());
    }

    private String awaited() {
        List<Integer> absent = server == null ? List.of() : server.table().absent();
        return absent.isEmpty() ? attendance.missing().orElse("all " + size() + " ranks") : RankList.of(absent);
    }

    // A rank that fails after the start hands the meeting on at once.
    private void go(Note last) {
        Optional<CoordinatorServer> taken = attendance.end(last);
        boolean linger = last.type() == Kind.LEAVE;
        long millis = linger ? LAST_RANK_MILLIS : gathered ? 0 : APOLOGY_MILLIS;
        if (taken.isPresent()) {
            taken.get().closeWhenEmpty(millis, linger);
        }
        if (server != null) {
            server.closeWhenEmpty(millis, linger);
        }
    }
}
