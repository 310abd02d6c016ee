package dev.tutti.runtime.bootstrap;

import dev.tutti.JobStatus;
import dev.tutti.TuttiException;
import dev.tutti.runtime.progress.WaitTimeout;
import dev.tutti.runtime.status.FinalLogs;
import dev.tutti.transport.Secret;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The meeting of ranks that are threads of this JVM. */
public final class ThreadBootstrap {
    private final Coordinator table;
    private final Arbiter arbiter;
    private final List<RankInbox> inboxes;
    private @Nullable Secret secret;

    public ThreadBootstrap(int size) {
        table = new Coordinator(size, false);
        arbiter = new Arbiter(table);
        inboxes = IntStream.range(0, size)
                .mapToObj(rank -> new RankInbox(rank, () -> arbiter.answered(rank)))
                .toList();
        for (int rank = 0; rank < size; rank++) {
            table.sit(rank, inboxes.get(rank));
        }
    }

    /** Returns a rank's seat. */
    public BootstrapClient of(int rank) {
        return new Member(rank, inboxes.get(rank));
    }

    /** Notes the thread that only waits for the job to end, and so cannot end a rank's wait. */
    public void runBy(Thread thread) {
        table.runBy(thread);
    }

    /** Asks the ranks what they are doing. */
    public JobStatus status() {
        return table.monitor().status();
    }

    /** Fails every call of every rank, from now on. */
    public void abort(TuttiException cause) {
        inboxes.forEach(inbox -> inbox.aborted(cause));
    }

    // Made on first use, which a world of one never comes to.
    private synchronized Secret sharedSecret() {
        if (secret == null) {
            secret = new Secret(Secret.generate());
        }
        return secret;
    }

    private final class Member implements BootstrapClient {
        private final int rank;
        private final RankInbox inbox;

        Member(int rank, RankInbox inbox) {
            this.rank = rank;
            this.inbox = inbox;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int ranksInProcess() {
            return size();
        }

        @Override
        public int size() {
            return table.size();
        }

        @Override
        public Secret secret() {
            return sharedSecret();
        }

        @Override
        public InetAddress localAddress() {
            return InetAddress.getLoopbackAddress();
        }

        @Override
        public List<byte[]> allgather(byte[] mine, WaitTimeout timeout) {
            table.give(rank, mine);
            return inbox.awaitRound(timeout, () -> "the other ranks to start");
        }

        @Override
        public void listen(JobListener departures) {
            inbox.listen(departures);
        }

        @Override
        public void accuse(int other, String reason) {
            arbiter.accuse(rank, other, reason);
        }

        @Override
        public void toMonitor(byte[] message) {
            try {
                table.monitor().receive(rank, message);
            } catch (ProtocolException e) {
                throw new TuttiException("Rank " + rank + " sent " + e.getMessage() + ".", e);
            }
        }

        @Override
        public Optional<TuttiException> leave(long[] framesSent, FinalLogs logs) {
            table.takeFinalLogs(rank, logs.checksum(), logs.encode());
            table.leave(rank, framesSent);
            table.closeMonitorIfEmpty();
            return inbox.finalVerdict(size());
        }

        @Override
        public void fail(String how) {
            table.fail(rank, how);
            table.closeMonitorIfEmpty();
        }
    }
}
