package dev.tutti.transport.shm;

import dev.tutti.mca.Choice;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.Parameters;
import dev.tutti.transport.Capabilities;
import dev.tutti.transport.SharedMemory;
import dev.tutti.transport.Transport;
import dev.tutti.transport.TransportComponent;
import dev.tutti.transport.TransportContext;
import java.io.IOException;
import java.util.List;
import org.slf4j.LoggerFactory;

/** The transport {@code shm}: rings in shared memory between the ranks of one Linux host. */
public final class ShmComponent implements TransportComponent {
    static final Parameter<Integer> PRIORITY =
            Parameter.integer("priority", 50).help("Each pair of ranks uses the highest transport that both can use.");
    static final Parameter<String> DIRECTORY = Parameter.text("directory", "/dev/shm")
            .path()
            .local()
            .help("The memory file system that holds the rings. No file is ever left in it.");
    static final Parameter<Long> RING_SIZE = Parameter.bytes("ring_size", 1 << 20)
            .atLeast(Ring.MIN_CAPACITY)
            .atMost(4 << 20)
            .help("The largest ring from one rank to another, rounded down to a power of two. Rings are smaller where"
                    + " a rank's would together exceed 4 MiB.");
    static final Parameter<Long> FRAME_SIZE = Parameter.bytes("frame_size", 16 << 10)
            .atLeast(1024)
            .atMost(1 << 20)
            .help("Longer messages are cut into frames of this size, or of a quarter of the ring if that is less.");
    static final Parameter<Long> EAGER_LIMIT = Parameter.bytes("eager_limit", 64 << 10)
            .atLeast(0)
            .atMost(1 << 30)
            .help("The longest message that is sent before its receiver has asked for it.");
    static final Parameter<Boolean> SINGLE_COPY = Parameter.flag("single_copy", true)
            .help("Whether long messages in native memory are read straight from the sender, by process_vm_readv.");
    static final Parameter<Long> SINGLE_COPY_THRESHOLD = Parameter.bytes("single_copy_threshold", 256 << 10)
            .atLeast(1)
            .help("The length from which single copy is used.");
    static final Parameter<String> HAND_BACK = Parameter.choice(
                    "hand_back",
                    "auto",
                    new Choice("auto", "on AMD processors"),
                    new Choice("always", "on any processor"),
                    new Choice("never", "on none"))
            .local()
            .help(
                    "Whether a reader stores into each cache line that it has read, so that the writer gets it back sooner.");
    static final Parameter<Integer> VERBOSE = Parameter.integer("verbose", 0)
            .atLeast(0)
            .local()
            .help("From 1, log why a rank of this host is out of reach, and whether single copy worked.");

    /** For {@link java.util.ServiceLoader}. */
    public ShmComponent() {}

    @Override
    public String name() {
        return "shm";
    }

    @Override
    public String description() {
        return "Rings in shared memory between the ranks of one Linux host.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(
                PRIORITY,
                DIRECTORY,
                RING_SIZE,
                FRAME_SIZE,
                EAGER_LIMIT,
                SINGLE_COPY,
                SINGLE_COPY_THRESHOLD,
                HAND_BACK,
                VERBOSE);
    }

    @Override
    public int priority(Parameters parameters) {
        return parameters.get(PRIORITY);
    }

    @Override
    public Capabilities capabilities(Parameters parameters) {
        try {
            ShmAddress.thisHost();
            ShmTransport.directory(parameters);
        } catch (IOException e) {
            return Capabilities.unavailable(String.valueOf(e.getMessage()));
        }
        Capabilities found = Capabilities.available().with(SharedMemory.ATTRIBUTE);
        return CrossMemoryAttach.obstacle(parameters)
                .map(cause -> found.without(SINGLE_COPY.name(), cause))
                .orElse(found.with(SINGLE_COPY.name(), "where the kernel allows it"));
    }

    @Override
    public boolean keepsDataPrivate() {
        return true;
    }

    @Override
    public Transport open(TransportContext context) throws IOException {
        return new ShmTransport(context);
    }

    static void log(Parameters parameters, int rank, String message) {
        if (parameters.get(VERBOSE) > 0) {
            LoggerFactory.getLogger(ShmComponent.class).info("Rank {}, shm: {}", rank, message);
        }
    }
}
