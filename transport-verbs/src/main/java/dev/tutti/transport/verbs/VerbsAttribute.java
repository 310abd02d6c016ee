package dev.tutti.transport.verbs;

import dev.tutti.mca.Parameters;
import dev.tutti.transport.verbs.ibv.Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** What the transport can advertise, under the names that a DAPL provider uses. */
enum VerbsAttribute {
    DAT_IB_COLL_BARRIER(true),
    DAT_IB_COLL_BROADCAST(true),
    DAT_IB_COLL_REDUCE(true),
    DAT_IB_COLL_ALLREDUCE(true),
    DAT_IB_COLL_ALLGATHER(true),
    DAT_IB_COLL_ALLGATHERV(true),
    DAT_IB_ATTR_IMMED_DATA(false),
    DAT_IB_ATTR_UD(false);

    /** The component {@code rdma} writes a whole slot, of at least this many bytes, in one message. */
    private static final long SHORTEST_SLOT = 1024;

    private final boolean collective;

    VerbsAttribute(boolean collective) {
        this.collective = collective;
    }

    /**
     * Returns why it is not advertised. A device on which an {@link Adapter} opens has shown that it has datagrams and a
     * shared receive queue, and every such device has immediate data.
     */
    Optional<String> obstacle(Device device, Parameters parameters) {
        if (parameters.get(VerbsComponent.MASK).attributes().contains(this)) {
            return Optional.of(parameters.describe(VerbsComponent.MASK));
        } else if (collective && device.port().maxMessage() < SHORTEST_SLOT) {
            return Optional.of(
                    "the device's longest message is " + device.port().maxMessage() + " B");
        }
        return Optional.empty();
    }

    private static VerbsAttribute named(String name) {
        for (VerbsAttribute attribute : values()) {
            if (attribute.name().equalsIgnoreCase(name)) {
                return attribute;
            }
        }
        throw new IllegalArgumentException(
                "no such attribute as " + name + ". The choices are: " + join(", ", Arrays.asList(values())));
    }

    private static String join(String separator, List<VerbsAttribute> attributes) {
        List<String> names = new ArrayList<>();
        for (VerbsAttribute attribute : attributes) {
            names.add(attribute.name());
        }
        return String.join(separator, names);
    }

    /** The value of {@code transport_verbs_mask}: the attributes to hide. */
    record Mask(List<VerbsAttribute> attributes) {
        static Mask parse(String text) {
            List<VerbsAttribute> attributes = new ArrayList<>();
            for (String word : text.split(",", -1)) {
                if (!word.isBlank()) {
                    attributes.add(named(word.strip()));
                }
            }
            return new Mask(List.copyOf(attributes));
        }

        @Override
        public String toString() {
            return attributes.isEmpty() ? "" : join(",", attributes);
        }
    }
}
