package dev.tutti.runtime.bootstrap;

import dev.tutti.Rendezvous;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.names.NameClient;
import dev.tutti.runtime.collective.Allgatherer;
import dev.tutti.runtime.group.IdleTransport;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.FailureDetector;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.runtime.status.FinalLogs;
import dev.tutti.transport.Transport;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The real rounds of a join, for a job with no launcher whose ranks have shared memory and TCP. The real code blocks in
 * each round. So a rank's join is run again from its start whenever a round has ended, and is stopped at the next.
 */
public final class SimulatedJoin {
    // The usual lengths of the real transports' addresses.
    private static final int SHM_ADDRESS = 180;
    private static final int TCP_ADDRESS = 23;

    private static final WaitTimeout TIMEOUT = new WaitTimeout(0, Duration.ZERO, Duration.ofDays(1));

    private static final class Unanswered extends RuntimeException {
        final ControlMessage request;

        Unanswered(ControlMessage request) {
            super(null, null, false, false);
            this.request = request;
        }
    }

    private final int size;
    private final IntUnaryOperator hostOf;
    private final ModexCollector collector;

    /** By rank: the pieces that it has received. */
    private final List<List<ControlMessage>> received = new ArrayList<>();

    public SimulatedJoin(int size, IntUnaryOperator hostOf, FailureDetector.Network coordinator) {
        this.size = size;
        this.hostOf = hostOf;
        collector = new ModexCollector(size, coordinator);
        IntStream.range(0, size).forEach(_ -> received.add(new ArrayList<>()));
    }

    public void atCoordinator(int rank, ControlMessage message) {
        try {
            collector.publish(rank, new Modex(message.body(), 1));
        } catch (ProtocolException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes a piece, and returns whether it ends a round. */
    public boolean atRank(int rank, ControlMessage piece) {
        received.get(rank).add(piece);
        return ModexCollector.isLast(piece);
    }

    /** Returns what a rank sends next, or nothing if it has joined. */
    public Optional<ControlMessage> next(int rank) {
        try {
            var _ = join(rank);
            return Optional.empty();
        } catch (Unanswered e) {
            return Optional.of(e.request);
        }
    }

    /** Returns what a rank that has joined keeps of it, and its standby coordinator. */
    public Object stateOf(int rank, FailureDetector.Network network) {
        return List.of(join(rank), new Coordinator(size, FailureDetector.Role.STANDBY, network));
    }

    private List<Object> join(int rank) {
        Client client = new Client(rank);
        HostLayout layout = client.layout(TIMEOUT);
        Map<String, Transport> open = new LinkedHashMap<>();
        int host = hostOf.applyAsInt(rank);
        open.put("shm", new IdleTransport(address(rank, SHM_ADDRESS), peer -> hostOf.applyAsInt(peer) == host));
        open.put("tcp", new IdleTransport(address(rank, TCP_ADDRESS), _ -> true));
        AddressExchange exchange = AddressExchange.run(client, layout, open, TIMEOUT);
        // The world's ranks compare a hash of their stacks.
        Allgatherer world = mine -> client.allgather(mine, TIMEOUT);
        var _ = world.ofNumbers(42);

        int peer = (rank + 1) % size;
        boolean near = hostOf.applyAsInt(peer) == host;
        if (!exchange.map().between(rank, peer).equals(near ? List.of("shm", "tcp") : List.of("tcp"))
                || ByteBuffer.wrap(exchange.address("tcp", peer)).getInt() != peer
                || !layout.hosts().get(peer).equals("node" + hostOf.applyAsInt(peer))) {
            throw new AssertionError("Rank " + rank + " is wrong about rank " + peer);
        }
        return List.of(layout, exchange.map(), client.standbys.resolve(client.rounds.get(1)));
    }

    private static byte[] address(int rank, int length) {
        return ByteBuffer.allocate(length).putInt(rank).array();
    }

    private final class Client implements BootstrapClient {
        final List<Modex> rounds = new ArrayList<>();
        final StandbyAddresses standbys;
        private final int rank;
        private final Iterator<ControlMessage> answers;

        Client(int rank) {
            this.rank = rank;
            answers = received.get(rank).iterator();
            standbys = new StandbyAddresses(
                    new Rendezvous(rank, size, "192.0.2.1:7000", "0123456789abcdef0123456789abcdef"),
                    localAddress(),
                    InetAddress.ofLiteral("192.0.2.1"));
        }

        @Override
        public Modex exchange(Map<String, byte[]> mine, WaitTimeout timeout) {
            if (!answers.hasNext()) {
                Map<String, byte[]> own = rounds.isEmpty() ? PeerProcesses.addTo(mine, 1_000 + rank) : mine;
                byte[] values = Modex.encode(rounds.size() < 2 ? standbys.addTo(own) : own);
                throw new Unanswered(new ControlMessage(Kind.ALLGATHER, rank, values));
            }
            List<byte[]> pieces = new ArrayList<>();
            ControlMessage piece;
            do {
                piece = answers.next();
                pieces.add(piece.body());
            } while (!ModexCollector.isLast(piece));
            rounds.add(ModexCollector.assemble(pieces, size));
            if (rounds.size() == 1) {
                var _ = standbys.toListenOn(rounds.getFirst());
                standbys.listeningOn(30_000 + rank);
            }
            return rounds.getLast();
        }

        @Override
        public HostLayout layout(WaitTimeout timeout) {
            int host = hostOf.applyAsInt(rank);
            String system = "%036dnet:[4026531840]pid:[4026531836]".formatted(host);
            return HostLayout.exchange(this, new HostIdentity("node" + host, system), timeout);
        }

        @Override
        public InetAddress localAddress() {
            int host = hostOf.applyAsInt(rank);
            return InetAddress.ofLiteral("198.18." + host / 256 + "." + host % 256);
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return size;
        }

        // The rounds need none of the rest.

        @Override
        public String secretText() {
            throw new UnsupportedOperationException();
        }

        @Override
        public NameClient names() {
            throw new UnsupportedOperationException();
        }

        @Override
        public void listen(JobListener listener) {}

        @Override
        public void reportUnreachable(int other, String reason) {}

        @Override
        public void toMonitor(byte[] message) {}

        @Override
        public Optional<TuttiException> leave(long[] framesSent, FinalLogs logs) {
            return Optional.empty();
        }

        @Override
        public void fail(String how) {}
    }
}
