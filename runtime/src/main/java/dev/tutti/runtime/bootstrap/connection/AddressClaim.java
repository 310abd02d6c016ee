package dev.tutti.runtime.bootstrap.connection;

import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.connection.CoordinatorHandshake.Stage;
import dev.tutti.runtime.membership.Clock;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.progress.Threads;
import dev.tutti.transport.Secret;
import dev.tutti.transport.network.Interfaces;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.util.function.Supplier;

/**
 * Gets the job's address for a rank 0 that finds it in use. A newcomer that came before the job may listen there, and it
 * makes way when a rank 0 calls.
 */
public final class AddressClaim implements CoordinatorHandshake.Client, EventLoop.Owner {
    /** Each newcomer on this host may take the address in turn. */
    private static final int MOST_CLAIMS = 100;

    /** How often nobody may answer, as when a newcomer is about to listen or has just stopped. */
    private static final int MOST_MISSES = 5;

    private static final long ANSWER_MILLIS = 5_000;
    private static final long PAUSE_MILLIS = 10;

    /** A newcomer asks for no proof, and whatever else has the port must not get one of the job's secret. */
    private final Credentials credentials = new Credentials(Secret.generate(), false);

    private boolean greeted;

    private AddressClaim() {}

    /** Returns what {@code listen} makes once the address is free, or throws its {@code first} failure. */
    public static <T> T make(InetSocketAddress address, TuttiException first, Supplier<T> listen) {
        TuttiException failure = first;
        int misses = 0;
        for (int claims = 0; claims < MOST_CLAIMS && failure.getCause() instanceof BindException; claims++) {
            AddressClaim claim = new AddressClaim();
            if (!claim.mayFree(address) || (!claim.greeted && ++misses == MOST_MISSES)) {
                break;
            }
            Threads.pause(PAUSE_MILLIS);
            try {
                return listen.get();
            } catch (TuttiException e) {
                failure = e;
            }
        }
        throw failure;
    }

    /** Calls as rank 0. Returns false if the address is another host's, or what listens there is going to stay. */
    private boolean mayFree(InetSocketAddress address) {
        InetAddress host =
                address.getAddress().isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address.getAddress();
        EventLoop loop = new EventLoop("tutti-claim", this);
        try {
            if (!Interfaces.ofThisHost().has(host)) {
                return false;
            }
            CoordinatorHandshake call =
                    new CoordinatorHandshake(loop, new InetSocketAddress(host, address.getPort()), 0, 1, this);
            long end = Clock.SYSTEM.millis() + ANSWER_MILLIS;
            while (call.stage() != Stage.FAILED
                    && Clock.SYSTEM.millis() < end
                    && !Thread.currentThread().isInterrupted()) {
                loop.turn(PAUSE_MILLIS);
            }
            return call.stage() == Stage.FAILED && !(call.failure() instanceof ProtocolException);
        } catch (IOException _) {
            return false;
        } finally {
            loop.close();
        }
    }

    @Override
    public Credentials credentials() {
        return credentials;
    }

    @Override
    public boolean isWorthEntering(int priority) {
        greeted = true;
        return true;
    }

    @Override
    public long tick() {
        return PAUSE_MILLIS;
    }

    // Nobody knows its secret, so the handshake always fails, and the caller reads how.

    @Override
    public void handshakeFailed(IOException cause) {}

    @Override
    public void welcomed(ControlChannel channel) {}

    @Override
    public void received(ControlMessage message) {}

    @Override
    public void closed(IOException cause) {}

    @Override
    public void outOfMemory() {}
}
