package dev.tutti.runtime.bootstrap;

import dev.tutti.JobStatus;
import dev.tutti.TuttiException;
import dev.tutti.runtime.bootstrap.names.NameClient;
import dev.tutti.runtime.membership.Clock;
import dev.tutti.runtime.membership.ControlMessage;
import dev.tutti.runtime.membership.ControlMessage.Kind;
import dev.tutti.runtime.membership.FailureDetector;
import dev.tutti.runtime.membership.HeartbeatTimeouts;
import dev.tutti.runtime.membership.Member;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.runtime.status.FinalLogs;
import dev.tutti.transport.Secret;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The bootstrap of ranks that are threads of this JVM. They run the same state machines as processes, all under the
 * coordinator's lock, with method calls for messages. Nothing ticks, since no thread can fall silent alone.
 */
public final class ThreadBootstrap {
    private static final HeartbeatTimeouts NEVER_DUE = new HeartbeatTimeouts(Integer.MAX_VALUE);

    private final Coordinator coordinator;
    private final ThreadRank[] ranks;
    private String secret;

    /** An empty secret stands for a random one. */
    public ThreadBootstrap(int size, String secret) {
        this.secret = secret;
        ranks = new ThreadRank[size];
        coordinator = new Coordinator(size, FailureDetector.Role.SOLE, new ToRanks());
        for (int rank = 0; rank < size; rank++) {
            ranks[rank] = new ThreadRank(rank);
            ranks[rank].member.connected();
            coordinator.connected(rank);
        }
    }

    public BootstrapClient client(int rank) {
        return ranks[rank];
    }

    /** Notes the thread that only waits for the job to end, and so cannot end a rank's wait. */
    public void setWaitingThread(Thread thread) {
        coordinator.setWaitingThread(thread.threadId());
    }

    /** Asks the ranks what they are doing. */
    public JobStatus status() {
        return coordinator.monitor().status();
    }

    /** Fails every call of every rank, from now on. */
    public void abort(TuttiException cause) {
        for (ThreadRank rank : ranks) {
            rank.inbox.aborted(cause);
        }
    }

    Coordinator coordinator() {
        return coordinator;
    }

    /** A random secret is made on first use, which a world of one seldom comes to. */
    public synchronized String secretText() {
        if (secret.isEmpty()) {
            secret = Secret.generate();
        }
        return secret;
    }

    private final class ToRanks implements FailureDetector.Network {
        @Override
        public void send(int rank, ControlMessage message) {
            if (message.kind() == Kind.NAME) {
                ranks[rank].answered(message);
            } else {
                var _ = ranks[rank].inbox.receive(message) || ranks[rank].member.receive(message);
            }
        }

        // Threads have no sockets and no failover, and their end is seen by whoever started them.

        @Override
        public void shutDown() {}

        @Override
        public void expelled(int rank, String how) {}

        @Override
        public void probe(int rank) {}

        @Override
        public void cancelProbes() {}
    }

    private final class ThreadRank implements BootstrapClient, Member.Network, Runnable {
        private final int rank;
        private final RankInbox inbox;
        private final Member member;
        private @Nullable HostLayout layout;
        private @Nullable NameClient names;

        ThreadRank(int rank) {
            this.rank = rank;
            inbox = new RankInbox(rank, ranks.length, this);
            member = new Member(rank, ranks.length, true, NEVER_DUE, Clock.SYSTEM, this, inbox);
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return ranks.length;
        }

        @Override
        public String secretText() {
            return ThreadBootstrap.this.secretText();
        }

        @Override
        public InetAddress localAddress() {
            return InetAddress.getLoopbackAddress();
        }

        @Override
        public HostLayout layout(WaitTimeout timeout) {
            if (layout == null) {
                layout = HostLayout.exchange(this, HostIdentity.current(), timeout);
            }
            return layout;
        }

        @Override
        public Modex exchange(Map<String, byte[]> mine, WaitTimeout timeout) {
            send(new ControlMessage(Kind.ALLGATHER, rank, Modex.encode(mine)));
            return inbox.awaitAllgather(timeout, () -> "the other ranks to start");
        }

        @Override
        public synchronized NameClient names() {
            if (names == null) {
                names = new NameClient(
                        rank, this::send, () -> coordinator.absence(rank).isPresent());
            }
            return names;
        }

        void answered(ControlMessage message) {
            try {
                names().answered(message);
            } catch (ProtocolException e) {
                throw new TuttiException("The coordinator sent " + e.getMessage() + ".", e);
            }
        }

        @Override
        public void listen(JobListener listener) {
            inbox.listen(listener);
        }

        @Override
        public void reportUnreachable(int other, String reason) {
            synchronized (coordinator) {
                member.reportUnreachable(other, reason);
            }
        }

        @Override
        public void toMonitor(byte[] message) {
            send(new ControlMessage(Kind.STATUS, rank, message));
        }

        @Override
        public Optional<TuttiException> leave(long[] framesSent, FinalLogs logs) {
            ControlMessage finalLogs = new ControlMessage(Kind.FINAL_LOGS, rank, logs.encode());
            synchronized (coordinator) {
                member.send(finalLogs);
                member.leave(logs.checksum(), framesSent);
            }
            coordinator.closeMonitorIfFinished();
            return inbox.finalDifference();
        }

        @Override
        public void fail(String how) {
            synchronized (coordinator) {
                member.abort(how);
            }
            coordinator.closeMonitorIfFinished();
        }

        /** Answers a progress check. */
        @Override
        public void run() {
            synchronized (coordinator) {
                member.confirmProgress();
            }
        }

        @Override
        public void send(ControlMessage message) {
            try {
                coordinator.receive(rank, message);
            } catch (ProtocolException e) {
                throw new TuttiException("Rank " + rank + " sent " + e.getMessage() + ".", e);
            }
        }

        // Threads have no sockets and no failover.

        @Override
        public void connect(int successor) {}

        @Override
        public void disconnect() {}

        @Override
        public void probe(int other) {}

        @Override
        public void cancelProbes() {}
    }
}
