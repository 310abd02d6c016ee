package dev.tutti.runtime.bootstrap;

import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.ControlChannel.Kind;
import dev.tutti.runtime.bootstrap.ControlChannel.Note;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.transport.Secret;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;

/** A rank's connection to its rendezvous, on which both ends have proved the secret. */
record Admission(ControlChannel wire, Secret secret, InetAddress localAddress) {
    /** How long the only address may take to connect. */
    private static final int CONNECT_MILLIS = 2_000;

    /** How long each of several addresses may take to greet, at first and at most; some may lead nowhere. */
    private static final int FIRST_TRY_MILLIS = 250;

    private static final int LAST_TRY_MILLIS = 16_000;
    private static final int GREETING_MILLIS = 200;
    private static final int VERDICT_MILLIS = 60_000;

    /** A server that is flooded by strangers may hang up on a rank that has yet to prove itself. */
    private static final int MOST_HANG_UPS = 16;

    private static final class HangUpException extends IOException {
        private static final long serialVersionUID = 1;

        HangUpException(IOException cause) {
            super("the connection was closed before the job's secret was proved", cause);
        }
    }

    /** Connects; with {@code retry}, it waits for a server that has not started yet, or whose name is not known yet. */
    static Admission seek(Rendezvous rendezvous, CoordinatorAddress location, boolean retry, WaitTimeout timeout) {
        WaitTimeout.Wait wait = timeout.begin(() -> "the rendezvous at " + rendezvous.address() + " to answer");
        int hangUps = 0;
        for (int millis = FIRST_TRY_MILLIS; ; millis = Math.min(2 * millis, retry ? CONNECT_MILLIS : LAST_TRY_MILLIS)) {
            List<IOException> failures = new ArrayList<>();
            try {
                List<InetSocketAddress> candidates = location.resolve();
                for (InetSocketAddress candidate : candidates) {
                    try {
                        return admit(candidate, candidates.size() == 1 ? 0 : millis, rendezvous, wait);
                    } catch (IOException e) {
                        failures.add(e);
                    }
                    wait.check();
                }
            } catch (IOException e) {
                failures.add(e);
            }
            boolean slow = millis < (retry ? CONNECT_MILLIS : LAST_TRY_MILLIS)
                    && failures.stream().anyMatch(SocketTimeoutException.class::isInstance);
            boolean refused = failures.stream().anyMatch(ProtocolException.class::isInstance);
            boolean crowded =
                    failures.stream().anyMatch(HangUpException.class::isInstance) && ++hangUps < MOST_HANG_UPS;
            if (!slow && !crowded && (refused || !retry)) {
                List<String> reasons = failures.stream()
                        .map(IOException::getMessage)
                        .distinct()
                        .toList();
                throw new TuttiException(
                        "Cannot join the job as " + rendezvous + ": " + String.join("; ", reasons) + ".",
                        failures.getFirst());
            }
            Threads.pause(50);
            wait.check();
        }
    }

    /** A limit of 0 is for the only address, whose greeting is awaited for as long as the rank's patience lasts. */
    private static Admission admit(
            InetSocketAddress address, int limitMillis, Rendezvous rendezvous, WaitTimeout.Wait wait)
            throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.connect(address, limitMillis == 0 ? CONNECT_MILLIS : limitMillis);
            if (socket.getLocalSocketAddress().equals(socket.getRemoteSocketAddress())) {
                throw new IOException("TCP connected the socket to itself, as it may when nobody listens");
            }
            Admission admission = new Admission(
                    new ControlChannel(socket, rendezvous.size()), new Secret(rendezvous.secret()), socket.getLocalAddress());
            try {
                admission.awaitGreeting(limitMillis, wait);
                admission.prove(rendezvous.rank(), rendezvous.size());
            } catch (EOFException | SocketException e) {
                throw new HangUpException(e);
            }
            return admission;
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    private void awaitGreeting(int limitMillis, WaitTimeout.Wait wait) throws IOException {
        wire.setTimeout(GREETING_MILLIS);
        for (long waited = GREETING_MILLIS; ; waited += GREETING_MILLIS) {
            try {
                wire.in.mark(1);
                if (wire.in.read() < 0) {
                    throw new EOFException();
                }
                wire.in.reset();
                return;
            } catch (SocketTimeoutException e) {
                if (limitMillis > 0 && waited >= limitMillis) {
                    throw e;
                }
                wait.check();
            }
        }
    }

    private void prove(int rank, int size) throws IOException {
        wire.setTimeout(VERDICT_MILLIS);
        if (wire.in.readInt() != ControlChannel.MAGIC || wire.in.readInt() != ControlChannel.VERSION) {
            throw new ProtocolException("what listens there is not a rendezvous of this version of Tutti");
        }
        byte[] proof = secret.prove(ControlChannel.purpose("rank", rank, size), wire.read(Secret.LENGTH));
        byte[] challenge = Secret.challenge();
        wire.out.writeInt(rank);
        wire.out.writeInt(size);
        wire.out.write(challenge);
        wire.out.write(proof);
        wire.out.flush();
        Note verdict = wire.receive();
        if (verdict.type() == Kind.REFUSED) {
            throw new ProtocolException(verdict.text());
        }
        if (!secret.accepts(
                ControlChannel.purpose("server", rank, size), challenge, verdict.parts().getFirst())) {
            throw new ProtocolException("what listens there does not know the job's secret");
        }
        wire.setTimeout(0);
    }
}
