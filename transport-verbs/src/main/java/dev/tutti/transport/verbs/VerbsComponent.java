package dev.tutti.transport.verbs;

import dev.tutti.mca.Parameter;
import dev.tutti.mca.Parameters;
import dev.tutti.transport.Capabilities;
import dev.tutti.transport.Transport;
import dev.tutti.transport.TransportComponent;
import dev.tutti.transport.TransportContext;
import dev.tutti.transport.verbs.ibv.Device;
import dev.tutti.transport.verbs.ibv.Library;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The transport {@code verbs}: InfiniBand and RoCE, through libibverbs. */
public final class VerbsComponent implements TransportComponent {
    static final Parameter<Integer> PRIORITY =
            Parameter.integer("priority", 30).help("Each pair of ranks uses the highest transport that both can use.");
    static final Parameter<String> DEVICE = Parameter.text("device", "")
            .local()
            .help("The device to use, such as mlx5_0. If empty, the fastest that can be used.");
    static final Parameter<Integer> PORT = Parameter.integer("port", 0)
            .atLeast(0)
            .atMost(255)
            .local()
            .help("The port to use; 0 for any that is active.");
    static final Parameter<Integer> GID_INDEX = Parameter.integer("gid_index", -1)
            .atLeast(-1)
            .atMost(255)
            .local()
            .help("The GID to use. At -1, on RoCE, the address at which the rank reached its job, or else an IPv4"
                    + " address, or else one that is not link-local.");
    static final Parameter<Integer> PKEY = Parameter.integer("pkey", 0)
            .atLeast(0)
            .atMost(0xffff)
            .local()
            .help("The key of the InfiniBand partition to use, such as 0x8001. At 0, one in which the port is a full"
                    + " member: the default partition, or else the lowest.");
    static final Parameter<Integer> SERVICE_LEVEL =
            Parameter.integer("service_level", 0).atLeast(0).atMost(15).help("The service level of every packet.");
    static final Parameter<Integer> TRAFFIC_CLASS = Parameter.integer("traffic_class", 0)
            .atLeast(0)
            .atMost(255)
            .help("On RoCE, the traffic class of every packet: four times the DSCP of the lossless queue.");
    static final Parameter<Long> FRAME_SIZE = Parameter.bytes("frame_size", 32 << 10)
            .atLeast(VerbsAddress.MIN_PAYLOAD)
            .atMost(1 << 20)
            .help("The size of a registered bounce buffer. Longer messages are cut into frames of this size.");
    static final Parameter<Integer> BUFFERS = Parameter.integer("buffers", 96)
            .atLeast(4)
            .atMost(1 << 16)
            .help("The buffers in the receive queue that all peers share. There are half as many for sending.");
    static final Parameter<Integer> CREDITS = Parameter.integer("credits", 16)
            .atLeast(2)
            .atMost(VerbsAddress.MAX_CREDITS)
            .help("The frames that one peer may have on their way to this rank, or waiting there.");
    static final Parameter<Long> EAGER_LIMIT = Parameter.bytes("eager_limit", 64 << 10)
            .atLeast(0)
            .atMost(1 << 30)
            .help("The longest message that is sent before its receiver has asked for it.");
    static final Parameter<Long> READ_THRESHOLD = Parameter.bytes("read_threshold", 256 << 10)
            .atLeast(1)
            .help("The length from which a message in native memory is registered, and fetched by RDMA read.");
    static final Parameter<Integer> ACK_TIMEOUT = Parameter.integer("ack_timeout", 18)
            .atLeast(1)
            .atMost(31)
            .help("The device sends a packet again after 4.096 microseconds times two to this power, six times.");
    static final Parameter<Duration> FALLBACK_AFTER = Parameter.duration("fallback_after", Duration.ofSeconds(3))
            .atLeast(Duration.ofMillis(1))
            .local()
            .help("How long two running ranks try to connect, before they use the next transport."
                    + " It is cut to under a quarter of job_silence_limit.");
    static final Parameter<Duration> CONNECT_TIMEOUT = Parameter.duration("connect_timeout", Duration.ofSeconds(60))
            .atLeast(Duration.ofMillis(1))
            .local()
            .help("How long a rank calls a peer that does not answer, before it gives up.");
    static final Parameter<Duration> LINGER = Parameter.duration("linger", Duration.ofSeconds(10))
            .local()
            .help("How long a rank that leaves waits for its last frames to be acknowledged.");
    static final Parameter<VerbsAttribute.Mask> MASK = Parameter.of("mask", "list", "", VerbsAttribute.Mask::parse)
            .local()
            .help("The attributes not to advertise, with commas between, such as DAT_IB_COLL_BARRIER.");
    static final Parameter<Integer> VERBOSE = Parameter.integer("verbose", 0)
            .atLeast(0)
            .local()
            .help(
                    "From 1, log the port in use, each connection that fails, and at the end the bytes that went by RDMA.");

    /** For {@link java.util.ServiceLoader}. */
    public VerbsComponent() {}

    @Override
    public String name() {
        return "verbs";
    }

    @Override
    public String description() {
        return "InfiniBand and RoCE, through libibverbs.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(
                PRIORITY,
                DEVICE,
                PORT,
                GID_INDEX,
                PKEY,
                SERVICE_LEVEL,
                TRAFFIC_CLASS,
                FRAME_SIZE,
                BUFFERS,
                CREDITS,
                EAGER_LIMIT,
                READ_THRESHOLD,
                ACK_TIMEOUT,
                FALLBACK_AFTER,
                CONNECT_TIMEOUT,
                LINGER,
                MASK,
                VERBOSE);
    }

    @Override
    public int priority(Parameters parameters) {
        return parameters.get(PRIORITY);
    }

    @Override
    public Capabilities capabilities(Parameters parameters) {
        try {
            requireDevice();
            try (Adapter adapter = Adapter.open(Library.load(), parameters, InetAddress.getLoopbackAddress(), 2)) {
                return capabilities(adapter.device, parameters);
            }
        } catch (IOException e) {
            Capabilities none = Capabilities.unavailable(String.valueOf(e.getMessage()));
            for (VerbsAttribute attribute : VerbsAttribute.values()) {
                none = none.without(attribute.name());
            }
            return none;
        }
    }

    private static Capabilities capabilities(Device device, Parameters parameters) {
        Capabilities found = Capabilities.available()
                .withDetail("port", device.port().toString())
                .withDetail("partition", device.partition().toString());
        found = device.limits().atomics() ? found.with("atomics") : found.without("atomics");
        for (VerbsAttribute attribute : VerbsAttribute.values()) {
            Optional<String> obstacle = attribute.obstacle(device, parameters);
            found = obstacle.isEmpty() ? found.with(attribute.name()) : found.without(attribute.name(), obstacle.get());
        }
        return found;
    }

    @Override
    public Transport open(TransportContext context) throws IOException {
        requireDevice();
        return VerbsTransport.open(Library.load(), context);
    }

    /** Most machines have no device, and find that out here without linking or loading anything. */
    private static void requireDevice() throws IOException {
        String[] devices = new File("/sys/class/infiniband").list();
        Module module = VerbsComponent.class.getModule();
        if (devices == null || devices.length == 0) {
            throw new IOException("there is no RDMA device in /sys/class/infiniband");
        } else if (!module.isNativeAccessEnabled()) {
            throw new IOException(
                    "start java with --enable-native-access=" + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
        } else if (!"64".equals(System.getProperty("sun.arch.data.model"))) {
            throw new IOException("it needs a 64-bit JVM");
        }
    }
}
