package dev.tutti.transport.verbs;

import dev.tutti.mca.Parameters;
import dev.tutti.transport.verbs.ibv.Device;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Some of the names by which the transport says what it can do, as a DAPL provider does. */
record VerbsAttributes(List<String> names) {
    static final List<String> ALL = List.of(
            "DAT_IB_COLL_BARRIER",
            "DAT_IB_COLL_BROADCAST",
            "DAT_IB_COLL_REDUCE",
            "DAT_IB_COLL_ALLREDUCE",
            "DAT_IB_COLL_ALLGATHER",
            "DAT_IB_COLL_ALLGATHERV",
            "DAT_IB_ATTR_IMMED_DATA",
            "DAT_IB_ATTR_UD");

    /** A collective writes a whole slot with one signal. */
    private static final long SHORTEST_SLOT = 1024;

    static VerbsAttributes parse(String text) {
        List<String> names = new ArrayList<>();
        for (String word : text.split(",", -1)) {
            String name = word.strip().toUpperCase(Locale.ROOT);
            if (ALL.contains(name)) {
                names.add(name);
            } else if (!name.isEmpty()) {
                throw new IllegalArgumentException(
                        "no such attribute as " + word.strip() + ". The choices are: " + String.join(", ", ALL));
            }
        }
        return new VerbsAttributes(List.copyOf(names));
    }

    /**
     * Returns why an attribute is not advertised. A device on which an {@link Adapter} opens has shown that it has
     * datagrams and a shared receive queue, and every such device has immediate data.
     */
    static Optional<String> obstacle(String name, Device device, Parameters parameters) {
        if (parameters.get(VerbsComponent.MASK).names().contains(name)) {
            return Optional.of(parameters.describe(VerbsComponent.MASK));
        } else if (name.startsWith("DAT_IB_COLL_") && device.port().maxMessage() < SHORTEST_SLOT) {
            return Optional.of(
                    "the device's longest message is " + device.port().maxMessage() + " B");
        }
        return Optional.empty();
    }

    @Override
    public String toString() {
        return String.join(",", names);
    }
}
