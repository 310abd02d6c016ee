import static java.net.StandardProtocolFamily.UNIX;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tutti.mca.Parameters;
import dev.tutti.transport.*;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A transport for the ranks of one host, with a Unix socket for each direction of a pair. A rank listens in a folder
 * that only its user can enter. A frame is the sender's rank, the payload's length, three words and the payload.
 */
public final class UnixSockets implements TransportComponent {
    private static final int HEADER = 32;
    private static final int MAX_PAYLOAD = 32 * 1024;

    @Override
    public String name() {
        return "unix";
    }

    @Override
    public String description() {
        return "Unix sockets between the ranks of one host.";
    }

    @Override
    public int priority(Parameters parameters) {
        return 20;
    }

    @Override
    public Transport open(TransportContext context) throws IOException {
        return new Sockets(context);
    }

    private static final class Sockets implements Transport {
        private final TransportContext context;
        private final Path path = Files.createTempDirectory("unix").resolve("socket");
        private final ServerSocketChannel server = ServerSocketChannel.open(UNIX);
        private final List<Incoming> incoming = new ArrayList<>();
        private final List<Outgoing> outgoing = new ArrayList<>();

        Sockets(TransportContext context) throws IOException {
            this.context = context;
            server.bind(UnixDomainSocketAddress.of(path), context.size());
            server.configureBlocking(false).register(context.sleepSelector(), SelectionKey.OP_ACCEPT);
        }

        @Override
        public byte[] address() {
            return path.toString().getBytes(UTF_8);
        }

        @Override
        public boolean reaches(int peer, byte[] address) {
            return Files.exists(Path.of(new String(address, UTF_8)));
        }

        @Override
        public Endpoint endpoint(int peer, byte[] address) {
            outgoing.add(new Outgoing(context, peer, Path.of(new String(address, UTF_8))));
            return outgoing.getLast();
        }

        @Override
        public boolean poll() {
            boolean moved = false;
            try {
                for (SocketChannel socket = server.accept(); socket != null; socket = server.accept()) {
                    socket.configureBlocking(false).register(context.sleepSelector(), SelectionKey.OP_READ);
                    incoming.add(new Incoming(socket));
                }
                for (Incoming each : incoming) {
                    moved |= each.read(context.receiver());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            boolean drained = !moved;
            for (Outgoing each : outgoing) {
                moved |= each.poll(drained);
            }
            return moved;
        }

        // The sockets stay registered and no whole frame is held back, so the selector wakes for all but a failure.
        @Override
        public boolean arm() {
            return outgoing.stream().allMatch(each -> each.failure == null || each.reported);
        }

        @Override
        public void disarm() {}

        @Override
        public void close() {
            try (server) {
                for (Incoming each : incoming) {
                    each.socket.close();
                }
                for (Outgoing each : outgoing) {
                    each.close();
                }
                Files.delete(path);
                Files.delete(path.getParent());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static final class Incoming {
        private final SocketChannel socket;
        private final ByteBuffer frame = ByteBuffer.allocateDirect(HEADER + MAX_PAYLOAD);
        private final MemorySegment memory = MemorySegment.ofBuffer(frame);

        Incoming(SocketChannel socket) {
            this.socket = socket;
            frame.limit(HEADER);
        }

        /** The end of the stream needs no report: the rendezvous tells who has left or died. */
        boolean read(Receiver receiver) throws IOException {
            int bytes = socket.isOpen() ? socket.read(frame) : 0;
            if (bytes < 0) {
                socket.close();
            } else if (bytes > 0 && !frame.hasRemaining()) {
                int length = frame.getInt(4);
                if (frame.limit(HEADER + length).hasRemaining()) {
                    return true;
                }
                receiver.deliver(
                        frame.getInt(0),
                        frame.getLong(8),
                        frame.getLong(16),
                        frame.getLong(24),
                        memory,
                        HEADER,
                        length);
                frame.clear().limit(HEADER);
            }
            return bytes != 0;
        }
    }

    private static final class Outgoing implements Endpoint {
        private final TransportContext context;
        private final int peer;
        private final Path path;
        private final ByteBuffer frame = ByteBuffer.allocateDirect(HEADER + MAX_PAYLOAD);
        private final MemorySegment memory = MemorySegment.ofBuffer(frame);
        private SocketChannel socket;
        private IOException failure;
        private boolean reported;
        private int claimed;

        Outgoing(TransportContext context, int peer, Path path) {
            this.context = context;
            this.peer = peer;
            this.path = path;
            frame.limit(0);
        }

        @Override
        public int maxPayload() {
            return MAX_PAYLOAD;
        }

        @Override
        public int eagerLimit() {
            return MAX_PAYLOAD;
        }

        @Override
        public long claim(int length) {
            claimed = length;
            return flushed() ? HEADER : FULL;
        }

        @Override
        public MemorySegment memory() {
            return memory;
        }

        @Override
        public void commit(long word0, long word1, long word2) {
            frame.clear().putInt(context.rank()).putInt(claimed);
            frame.putLong(word0).putLong(word1).putLong(word2);
            frame.position(0).limit(HEADER + claimed);
            write();
        }

        @Override
        public boolean flushed() {
            return !frame.hasRemaining();
        }

        /** A peer is reported lost only once all that it sent has been delivered. */
        boolean poll(boolean drained) {
            if (failure == null) {
                return !flushed() && write();
            }
            if (reported || !drained) {
                return false;
            }
            reported = true;
            context.receiver().lost(peer, failure.toString());
            return true;
        }

        private boolean write() {
            try {
                if (socket == null) {
                    socket = SocketChannel.open(UNIX);
                    socket.configureBlocking(false);
                    socket.connect(UnixDomainSocketAddress.of(path));
                }
                int bytes = socket.write(frame);
                socket.register(context.sleepSelector(), flushed() ? 0 : SelectionKey.OP_WRITE);
                return bytes > 0;
            } catch (IOException e) {
                failure = e;
                return true;
            }
        }

        void close() throws IOException {
            if (socket != null) {
                socket.close();
            }
        }
    }
}
