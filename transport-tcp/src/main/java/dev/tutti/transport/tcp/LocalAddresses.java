package dev.tutti.transport.tcp;

import dev.tutti.transport.TransportContext;
import dev.tutti.transport.network.Interfaces;
import dev.tutti.transport.network.Interfaces.Port;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Where a rank listens, and in which order it tries a peer's addresses.
 *
 * @param own the preferred first
 */
record LocalAddresses(List<InetAddress> own, Interfaces interfaces) {
    static LocalAddresses choose(TransportContext context) throws IOException {
        InterfaceList include = context.parameters().get(TcpComponent.IF_INCLUDE);
        InetAddress known = context.localAddress();
        if (context.isLocalJob() && include.isEmpty()) {
            InetAddress loopback = known.isLoopbackAddress() ? known : InetAddress.getLoopbackAddress();
            return new LocalAddresses(List.of(loopback), new Interfaces(List.of()));
        }
        Interfaces interfaces = Interfaces.ofThisHost();
        List<Port> ports = new ArrayList<>(include.isEmpty() ? interfaces.ports() : include.select(interfaces.ports()));
        if (include.isEmpty()) {
            // The address that reached the rendezvous is known to work.
            ports.sort(Comparator.comparing(port -> !port.address().equals(known)));
        }
        InterfaceList exclude = context.parameters().get(TcpComponent.IF_EXCLUDE);
        ports.removeAll(exclude.select(ports));
        if (!context.isLocalJob()) {
            ports.removeIf(port -> port.address().isLoopbackAddress());
        }
        if (ports.isEmpty()) {
            throw new IOException(
                    "transport_tcp_if_include = \"" + include.text() + "\" and transport_tcp_if_exclude = \""
                            + exclude.text() + "\" leave no address that the other ranks can reach. This host has "
                            + interfaces.ports());
        }
        return new LocalAddresses(
                ports.stream()
                        .map(Port::address)
                        .distinct()
                        .limit(TcpAddress.MAX_SOCKETS)
                        .toList(),
                interfaces);
    }

    List<InetSocketAddress> likeliestFirst(List<InetSocketAddress> peer) {
        return peer.size() == 1 ? peer : interfaces.likeliestFirst(peer);
    }
}
