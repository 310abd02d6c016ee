package dev.tutti.transport.tcp;

import dev.tutti.mca.Choice;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.Parameters;
import dev.tutti.transport.Capabilities;
import dev.tutti.transport.Transport;
import dev.tutti.transport.TransportComponent;
import dev.tutti.transport.TransportContext;
import dev.tutti.transport.network.Encryption;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The transport {@code tcp}: one connection for each pair of ranks that talk, on any operating system. */
public final class TcpComponent implements TransportComponent {
    static final Parameter<Integer> PRIORITY =
            Parameter.integer("priority", 10).help("Each pair of ranks uses the highest transport that both can use.");

    /** With its header, the default fits four loopback segments; 256 KiB would pay for a fifth. */
    static final Parameter<Long> FRAME_SIZE = Parameter.bytes("frame_size", 255 << 10)
            .atLeast(TcpAddress.MIN_PAYLOAD)
            .atMost(16 << 20)
            .help("Longer messages are cut into frames of this size; a connection has a buffer of one frame for each"
                    + " direction. Unless it is set, it shrinks in large jobs, down to 16 KiB.");

    static final Parameter<Long> EAGER_LIMIT = Parameter.bytes("eager_limit", 256 << 10)
            .atLeast(0)
            .atMost(1 << 30)
            .help("The longest message that is sent before its receiver has asked for it.");
    /** It outlasts any pause that is no failure: the kernel drops what a closed socket holds once the peer writes. */
    static final Parameter<Duration> LINGER = Parameter.duration("linger", Duration.ofSeconds(30))
            .local()
            .help("How long a rank that leaves waits for peers to take its last frames and answer its goodbye.");

    static final Parameter<InterfaceList> IF_INCLUDE = Parameter.of(
                    "if_include", "interfaces", "", InterfaceList::parse)
            .local()
            .help("Listen only on these interfaces, by name or range and the preferred first, as in ib0,10.1.0.0/16."
                    + " By default a job on one host uses loopback, and any other uses all interfaces.");
    static final Parameter<InterfaceList> IF_EXCLUDE = Parameter.of(
                    "if_exclude", "interfaces", "", InterfaceList::parse)
            .local()
            .help("Between hosts, do not listen on these interfaces, as in docker0,172.16.0.0/12.");

    static final Parameter<String> TLS = Parameter.choice(
                    "tls",
                    Encryption.AUTO,
                    new Choice(Encryption.AUTO, "Encrypt between hosts. RDMA may be used, and is not encrypted."),
                    new Choice(
                            Encryption.REQUIRED, "As auto, but use no transport that cannot encrypt, such as verbs."),
                    new Choice(Encryption.OFF, "Encrypt nothing: for a network that you trust."))
            .help("Whether messages and the rendezvous use TLS 1.3 between hosts. All ranks must have the same value.");

    private final boolean everyPeerIsRemote;

    /** For {@link java.util.ServiceLoader}. */
    public TcpComponent() {
        this(false);
    }

    /** Lets a test treat loopback as a network between hosts. */
    TcpComponent(boolean everyPeerIsRemote) {
        this.everyPeerIsRemote = everyPeerIsRemote;
    }

    @Override
    public String name() {
        return "tcp";
    }

    @Override
    public String description() {
        return "TCP connections between any two ranks, made on first use.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return List.of(PRIORITY, FRAME_SIZE, EAGER_LIMIT, LINGER, IF_INCLUDE, IF_EXCLUDE, TLS);
    }

    @Override
    public int priority(Parameters parameters) {
        return parameters.get(PRIORITY);
    }

    @Override
    public Capabilities capabilities(Parameters parameters) {
        return parameters.get(TLS).equals(Encryption.OFF)
                ? Capabilities.available().withDetail("encrypted", "no: " + parameters.describe(TLS))
                : Capabilities.available().withDetail("encrypted", "between hosts, with TLS 1.3");
    }

    @Override
    public boolean keepsDataPrivate() {
        return true;
    }

    @Override
    public Transport open(TransportContext context) throws IOException {
        return new TcpTransport(context, everyPeerIsRemote);
    }
}
