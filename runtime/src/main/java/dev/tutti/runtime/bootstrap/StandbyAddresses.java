package dev.tutti.runtime.bootstrap;

import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.connection.CoordinatorAddress;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Works out where a rank's standby coordinator listens, and where the others' are. The ranks first swap their hosts'
 * addresses, in which loopback stands for the first coordinator's host, and then their ports.
 */
final class StandbyAddresses {
    private static final String HOST = "standby host";
    private static final String PORT = "standby port";

    private final int rank;
    private final InetAddress own;
    private final InetAddress coordinator;
    private final List<InetAddress> hosts = new ArrayList<>();
    private int port;

    /** {@code local} and {@code coordinator} are the two ends of the rank's first connection. */
    StandbyAddresses(Rendezvous job, InetAddress local, InetAddress coordinator) {
        rank = job.rank();
        this.coordinator = coordinator;
        // On the coordinator's own host every address leads to it, also one that other hosts have too, such as a Docker
        // bridge's. Ranks there would probe their own host, and take this rank for dead.
        boolean ambiguous = local.equals(coordinator)
                && !CoordinatorAddress.parse(job.address()).isExact();
        own = ambiguous ? InetAddress.getLoopbackAddress() : local;
    }

    /** Returns some values that the rank is about to publish, with its standby's host or else its port. */
    Map<String, byte[]> addTo(Map<String, byte[]> values) {
        Map<String, byte[]> all = new HashMap<>(values);
        if (hosts.isEmpty()) {
            all.put(HOST, own.getAddress());
        } else {
            all.put(
                    PORT,
                    ByteBuffer.allocate(Character.BYTES).putChar((char) port).array());
        }
        return all;
    }

    /** Takes the first exchange, and returns what this rank's standby must listen on. */
    InetSocketAddress toListenOn(Modex first) {
        boolean allByLoopback = true;
        for (byte[] bytes : first.required(HOST)) {
            hosts.add(decodeHost(bytes));
            allByLoopback &= hosts.getLast().isLoopbackAddress();
        }
        return own.isLoopbackAddress() && !allByLoopback ? new InetSocketAddress(0) : new InetSocketAddress(own, 0);
    }

    void listeningOn(int ownPort) {
        port = ownPort;
    }

    /** Takes the second exchange, and returns where this rank reaches each standby. */
    List<InetSocketAddress> resolve(Modex second) {
        List<byte[]> ports = second.required(PORT);
        List<InetSocketAddress> addresses = new ArrayList<>();
        for (int other = 0; other < hosts.size(); other++) {
            boolean onCoordinatorsHost = hosts.get(other).isLoopbackAddress() && other != rank;
            addresses.add(new InetSocketAddress(
                    onCoordinatorsHost && !own.isLoopbackAddress() ? coordinator : hosts.get(other),
                    decodePort(ports.get(other))));
        }
        return addresses;
    }

    private static InetAddress decodeHost(byte[] bytes) {
        try {
            return InetAddress.getByAddress(bytes);
        } catch (UnknownHostException e) {
            throw new TuttiException("A rank's address is malformed: it has " + bytes.length + " B.", e);
        }
    }

    private static int decodePort(byte[] bytes) {
        if (bytes.length != Character.BYTES) {
            throw new TuttiException("A rank's port is malformed: it has " + bytes.length + " B.");
        }
        return ByteBuffer.wrap(bytes).getChar();
    }
}
