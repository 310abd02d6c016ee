package dev.tutti.transport;

import dev.tutti.mca.Component;
import dev.tutti.mca.Parameters;
import java.io.IOException;

/** A way to move bytes between ranks. Each pair of ranks uses the one of highest priority that both can use. */
public interface TransportComponent extends Component {
    /** The framework's name, which is also the parameter that lists the transports to use. */
    String FRAMEWORK = "transport";

    @Override
    default String framework() {
        return FRAMEWORK;
    }

    /** Returns its priority; ties break by name. */
    int priority(Parameters parameters);

    /** Returns what it can do on this machine, for {@code tutti info} and {@code explain}. */
    default Capabilities capabilities(Parameters parameters) {
        return Capabilities.UNKNOWN;
    }

    /**
     * Returns whether what it sends stays on this host, or else is encrypted when {@code transport_tcp_tls} asks for
     * that. With {@code transport_tcp_tls = required}, a transport that does not say so is not opened.
     */
    default boolean keepsDataPrivate() {
        return false;
    }

    /**
     * Opens the transport for one rank. May block briefly.
     *
     * @throws IOException to decline, with the reason; the job goes on if other transports reach every peer
     */
    Transport open(TransportContext context) throws IOException;
}
