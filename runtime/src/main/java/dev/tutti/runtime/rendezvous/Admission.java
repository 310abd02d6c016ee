package dev.tutti.runtime.rendezvous;

import dev.tutti.ConfigurationException;
import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.Patience;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.runtime.rendezvous.Wire.Note;
import dev.tutti.runtime.rendezvous.Wire.Type;
import dev.tutti.transport.Secret;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A rank's connection to its rendezvous, on which both ends have proved the secret. */
record Admission(Wire wire, Secret secret, InetAddress localAddress) {
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[.+]|[^:\\s/]+):(\\d{1,5})");
    private static final int CONNECT_MILLIS = 2_000;
    private static final int GREETING_MILLIS = 200;
    private static final int VERDICT_MILLIS = 60_000;

    static InetSocketAddress address(Rendezvous rendezvous) {
        Matcher matcher = HOST_AND_PORT.matcher(rendezvous.address().strip());
        int port = matcher.matches() ? Integer.parseInt(matcher.group(2)) : 0;
        if (port < 1 || port > 65_535) {
            throw new ConfigurationException(
                    "The rendezvous \"" + rendezvous.address()
                            + "\" is not host:port, with a port from 1 to 65535, as in node1:7000 or [::1]:7000.",
                    null);
        }
        return new InetSocketAddress(matcher.group(1), port);
    }

    /** Connects; with {@code retry}, it waits for a server that has not started yet, or whose name is not known yet. */
    static Admission seek(Rendezvous rendezvous, boolean retry, Patience patience) {
        Patience.Wait wait = patience.begin(() -> "the rendezvous at " + rendezvous.address() + " to answer");
        while (true) {
            Socket socket = new Socket(Proxy.NO_PROXY);
            try {
                return admit(socket, rendezvous, wait);
            } catch (IOException e) {
                if (!retry || e instanceof ProtocolException) {
                    throw new TuttiException("Cannot join the job as " + rendezvous + ": " + e.getMessage() + ".", e);
                }
            }
            Threads.pause(50);
            wait.check();
        }
    }

    private static Admission admit(Socket socket, Rendezvous rendezvous, Patience.Wait wait) throws IOException {
        try {
            socket.connect(address(rendezvous), CONNECT_MILLIS);
            if (socket.getLocalSocketAddress().equals(socket.getRemoteSocketAddress())) {
                throw new IOException("TCP connected the socket to itself, as it may when nobody listens");
            }
            Admission admission = new Admission(
                    new Wire(socket, rendezvous.size()), new Secret(rendezvous.secret()), socket.getLocalAddress());
            admission.awaitGreeting(wait);
            admission.prove(rendezvous.rank(), rendezvous.size());
            return admission;
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    private void awaitGreeting(Patience.Wait wait) throws IOException {
        wire.setTimeout(GREETING_MILLIS);
        while (true) {
            try {
                wire.in.mark(1);
                if (wire.in.read() < 0) {
                    throw new IOException("the connection was closed");
                }
                wire.in.reset();
                return;
            } catch (SocketTimeoutException e) {
                wait.check();
            }
        }
    }

    private void prove(int rank, int size) throws IOException {
        wire.setTimeout(VERDICT_MILLIS);
        if (wire.in.readInt() != Wire.MAGIC || wire.in.readInt() != Wire.VERSION) {
            throw new ProtocolException("what listens there is not a rendezvous of this version of Tutti");
        }
        byte[] proof = secret.prove(Wire.purpose("rank", rank, size), wire.read(Secret.LENGTH));
        byte[] challenge = Secret.challenge();
        wire.out.writeInt(rank);
        wire.out.writeInt(size);
        wire.out.write(challenge);
        wire.out.write(proof);
        wire.out.flush();
        Note verdict = wire.receive();
        if (verdict.type() == Type.REFUSED) {
            throw new ProtocolException(verdict.text());
        }
        if (!secret.accepts(
                Wire.purpose("server", rank, size), challenge, verdict.parts().getFirst())) {
            throw new ProtocolException("what listens there does not know the job's secret");
        }
        wire.setTimeout(0);
    }
}
