package dev.tutti.transport.contract;

import dev.tutti.mca.Parameters;
import dev.tutti.transport.Receiver;
import dev.tutti.transport.Secret;
import dev.tutti.transport.TransportContext;
import java.net.InetAddress;
import java.nio.channels.Selector;

/** What a rank of a local job hands to its transport. */
public record Context(
        Parameters parameters, int rank, int size, Secret secret, Selector sleepSelector, Receiver receiver)
        implements TransportContext {
    @Override
    public InetAddress localAddress() {
        return InetAddress.getLoopbackAddress();
    }
}
