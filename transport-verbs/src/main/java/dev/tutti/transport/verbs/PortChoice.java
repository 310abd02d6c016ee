package dev.tutti.transport.verbs;

import dev.tutti.mca.Parameter;
import dev.tutti.mca.Parameters;
import dev.tutti.transport.verbs.ibv.DevicePort;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts the ports in the order in which to try them, and picks a GID for each. */
final class PortChoice {
    private PortChoice() {}

    /** Returns those that the parameters allow, the fastest first, and among equals the first. */
    static List<DevicePort> inOrder(
            List<DevicePort> ports, List<String> faults, Parameters parameters, InetAddress local) throws IOException {
        String device = parameters.get(VerbsComponent.DEVICE);
        int number = parameters.get(VerbsComponent.PORT);
        int gidIndex = parameters.get(VerbsComponent.GID_INDEX);
        DevicePort.Gid known = DevicePort.Gid.of(local);
        Map<String, DevicePort> best = new LinkedHashMap<>();
        ports.stream()
                .filter(port -> device.isEmpty() || port.device().equals(device))
                .filter(port -> number == 0 || port.number() == number)
                .filter(port -> gidIndex < 0 || port.gidIndex() == gidIndex)
                .sorted(Comparator.comparingInt(DevicePort::gigabits)
                        .thenComparing(DevicePort::kind)
                        .thenComparing(port -> port.gid().equals(known))
                        .thenComparing(port -> port.gid().isIpv4())
                        .thenComparing(port -> !port.gid().isLinkLocal())
                        .reversed())
                .forEachOrdered(port -> best.putIfAbsent(port.device() + " " + port.number(), port));
        if (best.isEmpty()) {
            throw new IOException(whyNone(ports, faults, parameters));
        }
        return List.copyOf(best.values());
    }

    private static String whyNone(List<DevicePort> ports, List<String> faults, Parameters parameters) {
        List<String> reasons = new ArrayList<>(faults);
        if (!ports.isEmpty()) {
            String requested = Stream.<Parameter<?>>of(
                            VerbsComponent.DEVICE, VerbsComponent.PORT, VerbsComponent.GID_INDEX)
                    .filter(parameters::isSet)
                    .map(parameters::describe)
                    .collect(Collectors.joining(" and "));
            reasons.addFirst("no active port fits " + requested + "; there are " + ports);
        }
        return String.join("; ", reasons);
    }
}
