package dev.tutti.transport.network;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A host's addresses, and what they say about the way to another host. */
public record Interfaces(List<Port> ports) {
    /** One address of one interface. */
    public record Port(String name, Subnet subnet) {
        /** Returns the address itself. */
        public InetAddress address() {
            return subnet.address();
        }

        @Override
        public String toString() {
            return name + " " + literal(address()) + "/" + subnet.bits();
        }
    }

    /** Returns those that are up, IPv4 first. A link-local IPv6 address means nothing to another host, so it is left out. */
    public static Interfaces ofThisHost() throws SocketException {
        List<Port> ports = new ArrayList<>();
        for (NetworkInterface each : NetworkInterface.networkInterfaces()
                .sorted(Comparator.comparingInt(NetworkInterface::getIndex))
                .toList()) {
            for (InterfaceAddress bound : isUp(each) ? each.getInterfaceAddresses() : List.<InterfaceAddress>of()) {
                InetAddress address = bound.getAddress();
                if (!(address instanceof Inet6Address && address.isLinkLocalAddress())) {
                    ports.add(new Port(each.getName(), new Subnet(address, bound.getNetworkPrefixLength())));
                }
            }
        }
        ports.sort(Comparator.comparing(port -> port.address() instanceof Inet6Address));
        return new Interfaces(List.copyOf(ports));
    }

    /** Returns an address as another host would write it: without the scope that names one of our interfaces. */
    public static String literal(InetAddress address) {
        return address.getHostAddress().split("%", 2)[0];
    }

    /** Returns whether an address leads to this host. */
    public boolean has(InetAddress address) {
        return address.isLoopbackAddress()
                || ports.stream().anyMatch(port -> port.address().equals(address));
    }

    /**
     * Orders another host's addresses: those on one of our networks, then those behind a router. Last come those that
     * we have too, such as a Docker bridge's, which lead to the other host only if it is this one.
     */
    public List<InetSocketAddress> likeliestFirst(List<InetSocketAddress> candidates) {
        return candidates.stream()
                .sorted(Comparator.comparingInt(candidate -> distance(candidate.getAddress())))
                .toList();
    }

    private int distance(InetAddress address) {
        if (has(address)) {
            return 2;
        }
        return ports.stream().anyMatch(port -> port.subnet().contains(address)) ? 0 : 1;
    }

    private static boolean isUp(NetworkInterface each) {
        try {
            return each.isUp();
        } catch (SocketException removedMeanwhile) {
            return false;
        }
    }
}
