package dev.tutti.transport;

import dev.tutti.mca.Parameters;
import dev.tutti.transport.network.PortRange;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;

/** What the runtime hands to a transport. Tutti implements it, and may add methods. */
public interface TransportContext {
    /** Returns the transport's parameters. */
    Parameters parameters();

    /** Returns this rank's number in the job. */
    int rank();

    /** Returns the number of ranks in the job. */
    int size();

    /** Returns the job's secret, which a peer must prove that it knows before it is believed. */
    Secret secret();

    /** Returns the address at which this rank reached its job. On the host that serves the job it may be loopback. */
    InetAddress localAddress();

    /** Returns whether loopback connects all ranks of the job. A transport then listens on nothing else. */
    default boolean isLocalJob() {
        return localAddress().isLoopbackAddress();
    }

    /**
     * Returns a socket that listens at one of this host's addresses, on a free port that {@code job_port_range} allows.
     * The transport closes it.
     */
    default ServerSocketChannel listen(InetAddress address, int backlog) throws IOException {
        return PortRange.ANY.listen(new InetSocketAddress(address, 0), backlog);
    }

    /**
     * Returns the selector that the rank sleeps in. A transport registers the channels whose readiness must wake the
     * rank, or calls {@link Selector#wakeup}; it never selects on it.
     */
    Selector sleepSelector();

    /** Returns where frames and lost connections are reported, from within {@link Transport#poll} only. */
    Receiver receiver();
}
