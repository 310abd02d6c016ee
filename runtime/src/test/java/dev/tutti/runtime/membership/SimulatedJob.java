package dev.tutti.runtime.membership;

import dev.tutti.TuttiException;
import dev.tutti.runtime.membership.FailureDetector.Role;
import dev.tutti.runtime.membership.SimulatedNetwork.Node;
import dev.tutti.runtime.membership.SimulatedNetwork.Pipe;
import dev.tutti.runtime.membership.SimulatedNetwork.Timer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A job of real {@link Member}s and {@link FailureDetector}s. It does for them what the bootstrap package does. */
final class SimulatedJob {
    private static final int MESSAGE_HEADER = 12;

    final SimulatedClock clock;
    final SimulatedNetwork network;
    final HeartbeatTimeouts timeouts;
    final List<Rank> ranks = new ArrayList<>();

    /** The process of the first coordinator: the launcher, or rank 0. */
    final Node coordinatorNode;

    /** Sees each message that a coordinator sends. */
    Consumer<ControlMessage> onSend = _ -> {};

    // These two take the messages that are not of the membership protocol, with the number of the rank.
    BiConsumer<Integer, ControlMessage> atCoordinator = SimulatedJob::refuse;
    BiConsumer<Integer, ControlMessage> atRank = SimulatedJob::refuse;

    /** Which messages between a rank and a coordinator add to the rank's {@link Traffic}. */
    Predicate<ControlMessage> counted = _ -> true;

    final FailureDetector.Network firstCoordinator;
    final boolean launched;

    private final int size;
    private final Server first;

    /** The domain whose processes are this one's first ranks, if it is a later domain of a job that grows. */
    private final @Nullable SimulatedJob earlier;

    /** Returns with all ranks connected. */
    SimulatedJob(int size, boolean launched, long limit, int longestDelay, Random random) {
        this.size = size;
        this.launched = launched;
        earlier = null;
        clock = new SimulatedClock();
        network = new SimulatedNetwork(clock, random, longestDelay);
        timeouts = new HeartbeatTimeouts(limit);
        IntStream.range(0, size).forEach(rank -> ranks.add(new Rank(rank, network.addNode())));
        coordinatorNode = launched ? network.addNode() : ranks.getFirst().node;
        first = new Server(coordinatorNode, launched ? Role.SOLE : Role.FIRST);
        firstCoordinator = first;
        for (Rank rank : ranks) {
            rank.enableFailover();
            clock.after(random.nextLong(timeouts.interval()), rank::connectFirst);
        }
        clock.run(timeouts.interval() + 4L * longestDelay);
    }

    /** Makes a later domain of another's processes and some new ones. None of its ranks is connected yet. */
    SimulatedJob(SimulatedJob earlier, int newcomers) {
        this.earlier = earlier;
        size = earlier.size + newcomers;
        launched = earlier.launched;
        clock = earlier.clock;
        network = earlier.network;
        timeouts = earlier.timeouts;
        for (int rank = 0; rank < size; rank++) {
            ranks.add(new Rank(rank, rank < earlier.size ? earlier.ranks.get(rank).node : network.addNode()));
        }
        coordinatorNode = earlier.coordinatorNode;
        first = new Server(coordinatorNode, launched ? Role.SOLE : Role.FIRST);
        firstCoordinator = first;
    }

    /** Tells the first coordinator that a process has ended, as a launcher does. */
    void exited(Rank rank) {
        first.timer.handle(() -> first.detector.exited(rank.number, "has exited"));
    }

    /** Returns the ranks that are running and still in the job. */
    List<Rank> survivors() {
        return ranks.stream().filter(Rank::isInJob).toList();
    }

    /** Cuts the links between some ranks and all others. */
    void partition(List<Rank> side) {
        for (Rank outside : ranks) {
            if (!side.contains(outside)) {
                side.forEach(inside -> cut(inside, outside));
            }
        }
    }

    /** Cuts one link. If that lasts, both ends report it, as their transports' watches would. */
    void cut(Rank one, Rank other) {
        network.cut(one.node, other.node);
        if (earlier != null && Math.max(one.number, other.number) < earlier.size) {
            earlier.cut(earlier.ranks.get(one.number), earlier.ranks.get(other.number));
        }
        clock.after(timeouts.overdue(), () -> {
            one.reportIfCutFrom(other);
            other.reportIfCutFrom(one);
        });
    }

    void healAll() {
        for (Rank one : ranks) {
            network.heal(one.node, coordinatorNode);
            ranks.forEach(other -> network.heal(one.node, other.node));
        }
    }

    private static void refuse(int rank, ControlMessage message) {
        throw new AssertionError("Nobody takes " + message);
    }

    /** What both state machines need of their process. */
    abstract class Prober implements LivenessProbe.Network {
        final Node node;
        final Timer timer;
        final Traffic traffic = new Traffic();
        private int batch;

        Prober(Node node) {
            this.node = node;
            timer = node.timer(this::tick);
        }

        abstract long tick();

        abstract void probed(int rank, boolean refused);

        @Override
        public void probe(int rank) {
            Server target = ranks.get(rank).standby;
            int own = batch;
            traffic.add(0);
            ranks.get(rank).traffic.add(0);
            network.toKernel(node, target.node, () -> {
                boolean refused = !target.listening;
                network.pipe(target.node, node).send(() -> {
                    if (batch == own) {
                        timer.handle(() -> probed(rank, refused));
                    }
                });
            });
        }

        @Override
        public void cancelProbes() {
            batch++;
        }
    }

    /** A rank's process, and what it has heard. */
    final class Rank extends Prober implements Member.Network, Member.Listener {
        final int number;
        final Member member;
        final SortedMap<Integer, Verdict> verdicts = new TreeMap<>();
        final Map<Integer, Long> framesFrom = new HashMap<>();

        @Nullable
        TuttiException abort;

        /** Whether its progress engine hangs, while its heartbeat goes on. */
        boolean hung;

        /** Whether its program has closed the job. */
        boolean leaving;

        IntConsumer onVerdict = _ -> {};

        // These matter only to a rank that is still joining.
        Runnable onWelcome = () -> {};
        Runnable onCoordinatorLost = () -> {};
        Runnable onAbort = () -> {};

        private final Server standby;
        private @Nullable Connection connection;

        private Rank(int number, Node node) {
            super(node);
            this.number = number;
            member = new Member(number, size, launched, timeouts, clock, this, this);
            standby = new Server(node, Role.STANDBY);
            node.onDeath(this::disconnect);
        }

        void connectFirst() {
            connection = new Connection(this, first);
        }

        void enableFailover() {
            if (!launched) {
                member.enableFailover(standby);
            }
        }

        boolean isInJob() {
            return !node.isDead() && !member.isFinished();
        }

        /** Leaves, having sent {@code 100 * number + other} frames to each other rank. */
        void leave() {
            long[] frames = IntStream.range(0, size)
                    .mapToLong(other -> 100L * number + other)
                    .toArray();
            node.execute(() -> {
                leaving = true;
                member.leave(0, frames);
            });
        }

        private void reportIfCutFrom(Rank other) {
            if (node.isCutFrom(other.node)) {
                node.execute(() -> member.reportUnreachable(other.number, "the link is cut"));
            }
        }

        @Override
        long tick() {
            return member.isFinished() ? Integer.MAX_VALUE : member.tick();
        }

        @Override
        void probed(int rank, boolean refused) {
            member.probed(rank, refused);
        }

        @Override
        public void send(ControlMessage message) {
            if (connection != null) {
                connection.sendUp(message);
            }
        }

        @Override
        public void connect(int coordinator) {
            connection = new Connection(this, ranks.get(coordinator).standby);
        }

        @Override
        public void disconnect() {
            if (connection != null) {
                connection.closeAtRank();
            }
        }

        @Override
        public void departed(Verdict verdict, long frames) {
            verdicts.put(verdict.rank(), verdict);
            framesFrom.put(verdict.rank(), frames);
            onVerdict.accept(verdict.rank());
        }

        @Override
        public void failedAfterLeaving(int rank, String how) {
            verdicts.put(rank, Verdict.failed(rank, Verdict.Cause.EXITED, how));
        }

        @Override
        public void progressChecked() {
            if (!hung) {
                clock.after(1, () -> node.execute(member::confirmProgress));
            }
        }

        @Override
        public void coordinatorLost(String how) {
            onCoordinatorLost.run();
        }

        @Override
        public void aborted(TuttiException cause) {
            abort = cause;
            onAbort.run();
        }

        @Override
        public String toString() {
            return "rank " + number;
        }
    }

    /** A coordinator and its port. */
    private final class Server extends Prober implements FailureDetector.Network, Member.Standby {
        final FailureDetector detector;
        final List<Connection> accepted = new ArrayList<>();
        final Map<Integer, Connection> byRank = new HashMap<>();
        boolean listening = true;

        Server(Node node, Role role) {
            super(node);
            detector = new FailureDetector(size, role, clock, this);
            node.onDeath(this::shutDown);
        }

        // A standby has no timers of its own, so leaving its ticks out only makes the simulation faster.
        @Override
        long tick() {
            long millis = detector.tick();
            return listening && detector.isActive() ? millis : Integer.MAX_VALUE;
        }

        @Override
        void probed(int rank, boolean refused) {
            detector.probed(rank, refused);
        }

        @Override
        public void send(int rank, ControlMessage message) {
            byRank.get(rank).sendDown(message);
            onSend.accept(message);
        }

        @Override
        public void shutDown() {
            listening = false;
            accepted.forEach(Connection::closeAtServer);
        }

        @Override
        public void expelled(int rank, String how) {
            // It matters only to a launcher's report.
        }

        @Override
        public void learn(Verdict verdict) {
            timer.handle(() -> detector.learn(verdict));
        }

        @Override
        public void takeOver(BitSet silent, long leaseEnd, HeartbeatTimeouts own) {
            timer.handle(() -> detector.takeOver(silent, leaseEnd, own));
        }

        @Override
        public void ownRankGone() {
            detector.ownRankGone();
        }

        @Override
        public OptionalInt missingFromQuorum() {
            return detector.missingFromQuorum();
        }
    }

    /** A TCP connection from a rank to a coordinator, from the first packet on. */
    private final class Connection {
        private final Rank rank;
        private final Server server;
        private final Pipe up;
        private final Pipe down;
        private boolean welcomed;
        private boolean closedAtRank;
        private boolean closedAtServer;

        Connection(Rank rank, Server server) {
            this.rank = rank;
            this.server = server;
            up = network.pipe(rank.node, server.node);
            down = network.pipe(server.node, rank.node);
            network.toKernel(rank.node, server.node, () -> {
                if (server.listening) {
                    server.accepted.add(this);
                    up.send(() -> atServer(this::welcome));
                } else {
                    closeAtServer();
                }
            });
        }

        void sendUp(ControlMessage message) {
            count(message);
            up.send(() -> atServer(() -> {
                if (!server.detector.receive(rank.number, message)) {
                    atCoordinator.accept(rank.number, message);
                }
            }));
        }

        void sendDown(ControlMessage message) {
            down.send(() -> atRank(() -> {
                count(message);
                if (!rank.member.receive(message)) {
                    atRank.accept(rank.number, message);
                }
            }));
        }

        void closeAtRank() {
            closedAtRank = true;
            up.close(() -> atServer(() -> {
                if (server.byRank.get(rank.number) == this) {
                    server.detector.disconnected(rank.number);
                }
            }));
        }

        void closeAtServer() {
            closedAtServer = true;
            down.close(() -> atRank(welcomed ? rank.member::disconnected : this::refused));
        }

        private void refused() {
            rank.member.connectFailed(false);
            rank.onCoordinatorLost.run();
        }

        private void welcome() {
            if (!server.detector.admits(rank.number)) {
                closeAtServer();
                return;
            }
            Connection replaced = server.byRank.put(rank.number, this);
            if (replaced != null) {
                replaced.closeAtServer();
            }
            down.send(() -> atRank(() -> {
                welcomed = true;
                rank.member.connected();
                rank.onWelcome.run();
            }));
            server.detector.connected(rank.number);
        }

        private void atServer(Runnable event) {
            if (!closedAtServer) {
                server.timer.handle(event);
            }
        }

        private void atRank(Runnable event) {
            if (!closedAtRank) {
                rank.timer.handle(event);
            }
        }

        private void count(ControlMessage message) {
            if (counted.test(message)) {
                rank.traffic.add(MESSAGE_HEADER + message.body().length);
            }
        }
    }
}
