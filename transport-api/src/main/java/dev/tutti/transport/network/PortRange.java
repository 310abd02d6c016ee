package dev.tutti.transport.network;

import java.io.IOException;
import java.net.BindException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;

/** The TCP ports that a socket may listen on, from {@code first} to {@code last}. Port 0 is the system's choice. */
public record PortRange(int first, int last) {
    public static final PortRange ANY = new PortRange(0, 0);

    /** Reads {@code FIRST-LAST}, or no text for any port. It is no lambda, since linking one would slow every join. */
    public static final Function<String, PortRange> PARSER = new Function<>() {
        @Override
        public PortRange apply(String text) {
            return text.isEmpty() ? ANY : parse(text);
        }
    };

    private static final int HIGHEST = 65_535;

    /** Two processes that try one port at the same moment may both be refused, so each port is tried again. */
    private static final int PASSES = 2;

    /** No port of the range could be had. */
    public static final class FullException extends IOException {
        private static final long serialVersionUID = 1;

        private FullException(String message, BindException cause) {
            super(message, cause);
        }
    }

    private static PortRange parse(String text) {
        if (text.matches("\\d{1,5} *- *\\d{1,5}")) {
            String[] ends = text.split(" *- *", 2);
            PortRange range = new PortRange(Integer.parseInt(ends[0]), Integer.parseInt(ends[1]));
            if (range.first >= 1 && range.first <= range.last && range.last <= HIGHEST) {
                return range;
            }
        }
        throw new IllegalArgumentException(
                "not a range of ports. Write FIRST-LAST, rising and within 1-65535, as in 7000-7099");
    }

    /** Returns a socket that listens at the address: on its port, or if that is 0, on a free one of this range. */
    public ServerSocketChannel listen(InetSocketAddress address, int backlog) throws IOException {
        if (first == 0 || address.getPort() != 0) {
            return open(address, backlog);
        }
        // A random start keeps the ranks of a host from all trying the same ports.
        int count = last - first + 1;
        int start = ThreadLocalRandom.current().nextInt(count);
        for (int tried = 1; ; tried++) {
            try {
                return open(new InetSocketAddress(address.getAddress(), first + (start + tried) % count), backlog);
            } catch (BindException e) {
                if (tried == 1) {
                    checkUsable(address);
                }
                if (tried == PASSES * count) {
                    throw full(e);
                }
            }
        }
    }

    private FullException full(BindException cause) {
        return new FullException(
                "no port of job_port_range = " + first + "-" + last + " is free (" + cause.getMessage()
                        + "). Widen it: a host needs two ports for each of its ranks, and one more for each job",
                cause);
    }

    /** Throws if the address is at fault, rather than the port. */
    private static void checkUsable(InetSocketAddress anyPort) throws IOException {
        try (SocketChannel probe = SocketChannel.open()) {
            probe.bind(anyPort);
        }
    }

    // Each try needs a new socket: one that was bound and then could not listen cannot be bound again.
    private static ServerSocketChannel open(InetSocketAddress address, int backlog) throws IOException {
        InetAddress host = address.getAddress();
        ServerSocketChannel socket = host instanceof Inet4Address && !host.isAnyLocalAddress()
                ? ServerSocketChannel.open(StandardProtocolFamily.INET)
                : ServerSocketChannel.open();
        try {
            return socket.bind(address, backlog);
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }
}
