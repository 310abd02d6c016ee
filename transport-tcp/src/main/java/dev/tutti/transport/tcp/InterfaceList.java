package dev.tutti.transport.tcp;

import dev.tutti.transport.network.Interfaces.Port;
import dev.tutti.transport.network.Subnet;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Interfaces as a user lists them: {@code ib0,10.1.0.0/16,fd00::/8}. */
record InterfaceList(String text, List<Predicate<Port>> entries) {
    static InterfaceList parse(String text) {
        // The default, for which no rank should compile regular expressions.
        if (text.isEmpty()) {
            return new InterfaceList(text, List.of());
        }
        List<Predicate<Port>> entries = new ArrayList<>();
        for (String entry : text.split("[,\\s]+", -1)) {
            if (entry.contains("/") || entry.matches("[\\d.]+|.*:.*:.*")) {
                Subnet range = range(entry);
                entries.add(port -> range.contains(port.address()));
            } else if (!entry.isEmpty()) {
                entries.add(port -> port.name().equals(entry));
            }
        }
        return new InterfaceList(text, List.copyOf(entries));
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Returns the ports that it names, in its own order. */
    List<Port> select(List<Port> ports) {
        return entries.stream()
                .flatMap(entry -> ports.stream().filter(entry))
                .distinct()
                .toList();
    }

    private static Subnet range(String entry) {
        String[] parts = entry.split("/", 2);
        try {
            // The JDK would read 10.1 as 10.0.0.1.
            if (parts[0].matches("\\d+(\\.\\d+){3}|.*:.*")) {
                InetAddress address = InetAddress.ofLiteral(parts[0]);
                int most = address.getAddress().length * Byte.SIZE;
                int bits = parts.length == 1 ? most : Integer.parseInt(parts[1]);
                if (bits >= 0 && bits <= most) {
                    return new Subnet(address, bits);
                }
            }
        } catch (IllegalArgumentException _) {
            // Refused below.
        }
        throw new IllegalArgumentException(entry + " is not a range such as 10.1.0.0/16 or fd00::/8");
    }
}
