package dev.tutti.runtime.bootstrap.connection;

import dev.tutti.ConfigurationException;
import dev.tutti.transport.network.Interfaces;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a coordinator is: {@code host:port}, or several of them with commas between, of which any may work; or the path
 * of a {@link RendezvousFile}, which has no {@code names}.
 */
public record CoordinatorAddress(String text, List<InetSocketAddress> names) {
    private static final Pattern HOST_AND_PORT = Pattern.compile("(\\[.+]|[^:\\s/]+):(\\d{1,5})");

    public static CoordinatorAddress parse(String text) {
        if (text.startsWith("/")) {
            return new CoordinatorAddress(text, List.of());
        }
        List<InetSocketAddress> names = new ArrayList<>();
        for (String part : text.split(",", -1)) {
            Matcher matcher = HOST_AND_PORT.matcher(part.strip());
            int port = matcher.matches() ? Integer.parseInt(matcher.group(2)) : 0;
            if (port < 1 || port > 65_535) {
                throw new ConfigurationException(
                        "The rendezvous \"" + text
                                + "\" is not host:port, with a port from 1 to 65535, as in node1:7000 or [::1]:7000;"
                                + " nor the absolute path of a file.",
                        null);
            }
            names.add(InetSocketAddress.createUnresolved(matcher.group(1), port));
        }
        return new CoordinatorAddress(text, List.copyOf(names));
    }

    /** Returns the text that leads to a socket of this host; for the wildcard, by any of its interfaces. */
    public static String of(InetAddress bound, int port) throws IOException {
        if (!bound.isAnyLocalAddress()) {
            return write(bound, port);
        }
        List<String> all = Interfaces.ofThisHost().ports().stream()
                .filter(each -> !each.address().isLoopbackAddress())
                .map(each -> write(each.address(), port))
                .distinct()
                .toList();
        if (all.isEmpty()) {
            throw new IOException("this host has no address but loopback, so no other can reach it");
        }
        return String.join(",", all);
    }

    /**
     * Returns what rank 0 listens on. A name may mean another address to other hosts than it does here, where it often
     * means 127.0.1.1; so only a single number, or localhost, narrows the server to one address.
     */
    public InetSocketAddress toServe() {
        if (isFile()) {
            return new InetSocketAddress(0);
        }
        String host = names.getFirst().getHostString();
        InetSocketAddress address = new InetSocketAddress(host, names.getFirst().getPort());
        if (address.isUnresolved() && !beginsWithThisHost(host)) {
            throw new ConfigurationException("The rendezvous " + text + " names a host that does not resolve.", null);
        }
        return isExact() ? address : new InetSocketAddress(address.getPort());
    }

    /** Returns whether it is one address, the same for every rank. */
    public boolean isExact() {
        String host = names.size() == 1 ? names.getFirst().getHostString() : "";
        return host.equalsIgnoreCase("localhost") || host.startsWith("[") || host.matches("[\\d.]+");
    }

    /** Returns whether no other host can reach it. */
    public boolean isLoopback() {
        InetAddress exact = isExact() ? new InetSocketAddress(names.getFirst().getHostString(), 0).getAddress() : null;
        return exact != null && exact.isLoopbackAddress();
    }

    public boolean isFile() {
        return names.isEmpty();
    }

    /** Kubernetes publishes {@code pod.service} only some time after the pod has started. */
    private static boolean beginsWithThisHost(String name) {
        try {
            return name.indexOf('.') > 0
                    && Interfaces.ofThisHost().has(InetAddress.getByName(name.substring(0, name.indexOf('.'))));
        } catch (IOException _) {
            return false;
        }
    }

    /** Returns the addresses to try, the likeliest first. */
    public List<InetSocketAddress> resolve() throws IOException {
        if (isFile()) {
            return new RendezvousFile(text).read().resolve();
        }
        List<InetSocketAddress> addresses = new ArrayList<>();
        for (InetSocketAddress name : names) {
            try {
                for (InetAddress address : InetAddress.getAllByName(name.getHostString())) {
                    addresses.add(new InetSocketAddress(address, name.getPort()));
                }
            } catch (UnknownHostException _) {
                // Another may resolve.
            }
        }
        if (addresses.isEmpty()) {
            throw new UnknownHostException("the name does not resolve");
        }
        return addresses.size() == 1 ? addresses : Interfaces.ofThisHost().likeliestFirst(addresses);
    }

    public static String write(InetAddress address, int port) {
        String host = Interfaces.literal(address);
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
