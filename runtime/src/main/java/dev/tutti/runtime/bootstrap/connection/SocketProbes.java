package dev.tutti.runtime.bootstrap.connection;

import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.LivenessProbe;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;

/** Makes the connections of {@link LivenessProbe}s. Only its loop's thread uses it. */
public final class SocketProbes {
    /** Hears of each probe that has an answer. */
    public interface Listener {
        void probed(int rank, boolean refused);
    }

    private final EventLoop loop;
    private final List<InetSocketAddress> addresses;
    private final Listener listener;
    private final List<ControlChannel> channels = new ArrayList<>();

    public SocketProbes(EventLoop loop, List<InetSocketAddress> addresses, Listener listener) {
        this.loop = loop;
        this.addresses = addresses;
        this.listener = listener;
    }

    public void probe(int rank) {
        new Attempt(rank, true).begin();
    }

    public void cancel() {
        for (ControlChannel channel : channels) {
            channel.close();
        }
        channels.clear();
    }

    private final class Attempt implements ControlChannel.Receiver {
        private final int rank;
        private final boolean first;
        private final ControlChannel channel = new ControlChannel(loop, addresses.size(), this);

        Attempt(int rank, boolean first) {
            this.rank = rank;
            this.first = first;
        }

        void begin() {
            channels.add(channel);
            channel.connect(addresses.get(rank));
        }

        @Override
        public void opened() {
            channel.close();
            listener.probed(rank, false);
        }

        @Override
        public void received(ControlMessage message) {
            // The channel is closed as soon as it opens.
        }

        // No route is a NoRouteToHostException, and the kernel's own timeout comes long after ours.
        @Override
        public void closed(IOException cause) {
            if (cause instanceof ConnectException) {
                listener.probed(rank, true);
            } else if (!channel.hasSocket()) {
                // This process is out of descriptors, which must not count as the rank's silence.
                listener.probed(rank, false);
            } else if (first) {
                // A process that dies resets the connection that its kernel has just accepted. The next is refused.
                new Attempt(rank, false).begin();
            }
        }
    }
}
