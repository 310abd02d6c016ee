package dev.tutti.transport.network;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;

/** Which connections are encrypted: the values of {@code transport_tcp_tls}, which the rendezvous follows too. */
public final class Encryption {
    /** The parameter's full name. */
    public static final String PARAMETER = "transport_tcp_tls";

    /** TCP is encrypted between hosts. */
    public static final String AUTO = "auto";

    /** The same, and no transport is used that could let data leave the host unencrypted. */
    public static final String REQUIRED = "required";

    /** Nothing is encrypted. */
    public static final String OFF = "false";

    private Encryption() {}

    /** Returns whether a connection may cross a network. The kernel loops back what a host sends to its own address. */
    public static boolean leavesHost(SocketChannel connected) throws IOException {
        InetAddress local = ((InetSocketAddress) connected.getLocalAddress()).getAddress();
        InetAddress remote = ((InetSocketAddress) connected.getRemoteAddress()).getAddress();
        return !remote.isLoopbackAddress() && !remote.equals(local);
    }
}
