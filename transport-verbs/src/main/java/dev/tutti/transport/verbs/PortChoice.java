package dev.tutti.transport.verbs;

import dev.tutti.mca.Parameter;
import dev.tutti.mca.Parameters;
import dev.tutti.transport.verbs.ibv.DevicePort;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks the device, port and GID. */
final class PortChoice {
    private PortChoice() {}

    /** Returns the best that the parameters allow, and among equals the first. */
    static DevicePort best(List<DevicePort> ports, List<String> faults, Parameters parameters, InetAddress local)
            throws IOException {
        String device = parameters.get(VerbsComponent.DEVICE);
        int number = parameters.get(VerbsComponent.PORT);
        int gidIndex = parameters.get(VerbsComponent.GID_INDEX);
        DevicePort.Gid known = DevicePort.Gid.of(local);
        return ports.stream()
                .filter(port -> device.isEmpty() || port.device().equals(device))
                .filter(port -> number == 0 || port.number() == number)
                .filter(port -> gidIndex < 0 || port.gidIndex() == gidIndex)
                .max(Comparator.comparing(DevicePort::kind)
                        .thenComparing(port -> port.gid().equals(known))
                        .thenComparing(port -> port.gid().isIpv4())
                        .thenComparing(port -> !port.gid().isLinkLocal()))
                .orElseThrow(() -> new IOException(whyNone(ports, faults, parameters)));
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
