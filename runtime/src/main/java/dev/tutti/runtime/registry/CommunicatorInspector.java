package dev.tutti.runtime.registry;

import dev.tutti.JobStatus;
import dev.tutti.TuttiException;
import dev.tutti.coll.Form;
import dev.tutti.runtime.collective.CollectiveOperation;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.MessageInspector;
import dev.tutti.runtime.messaging.UnexpectedMessage;
import dev.tutti.runtime.progress.Awaited;
import dev.tutti.runtime.status.CallLog;
import dev.tutti.runtime.status.RankState;
import dev.tutti.runtime.status.Snapshot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads a rank's communicators for the job's status report, and fails those in which it finds a mistake. */
public final class CommunicatorInspector implements RankState {
    private static final int MOST_BUSY = 16;
    private static final int MOST_PENDING = 64;
    private static final int MOST_FROM_ONE_SENDER = 4;

    private final CommunicatorRegistry registry;
    private final MessageInspector messages;

    public CommunicatorInspector(CommunicatorRegistry registry, MessageInspector messages) {
        this.registry = registry;
        this.messages = messages;
    }

    @Override
    public List<Awaited> requests() {
        List<Awaited> requests = new ArrayList<>();
        for (CommunicatorState communicator : registry.open) {
            for (CollectiveOperation operation : communicator.collectives().pending()) {
                if (operation.isInBackground() && !communicator.isSubgroup()) {
                    requests.add(operation);
                }
            }
        }
        requests.addAll(messages.transfers());
        return requests;
    }

    @Override
    public List<Snapshot.Unmatched> unmatched(int most) {
        List<Snapshot.Unmatched> found = new ArrayList<>();
        for (int sender = 0; sender < messages.jobSize() && found.size() < most; sender++) {
            List<UnexpectedMessage> waiting = messages.unmatchedFrom(sender);
            int shown = Math.min(waiting.size(), Math.min(MOST_FROM_ONE_SENDER, most - found.size()));
            for (UnexpectedMessage message : waiting.subList(0, shown)) {
                for (CommunicatorState communicator : registry.open) {
                    Members members = communicator.members();
                    if (members.matching().id() == MessageInspector.contextOf(message)) {
                        found.add(new Snapshot.Unmatched(
                                members.matching().commonId(),
                                new JobStatus.Unmatched(sender, message.tag(), message.length(), members.name())));
                    }
                }
            }
        }
        return found;
    }

    @Override
    public List<CallLog> logs(Collection<Long> communicators) {
        Set<Long> missing = new HashSet<>(communicators);
        List<CallLog> logs = new ArrayList<>();
        int busy = 0;
        for (CommunicatorState communicator : registry.open) {
            List<CollectiveOperation> pending = communicator.collectives().pending();
            if (missing.remove(communicator.members().matching().commonId())
                    || communicator.members().isWorld()
                    || (!pending.isEmpty() && ++busy <= MOST_BUSY)) {
                logs.add(logOf(communicator, pending));
            }
        }
        for (long communicator : missing) {
            CallLog closed = registry.closedLogs().find(communicator);
            if (closed != null) {
                logs.add(closed);
            }
        }
        return logs;
    }

    @Override
    public void failCollectives(long id, TuttiException cause) {
        for (CommunicatorState communicator : List.copyOf(registry.open)) {
            if (communicator.members().matching().commonId() == id) {
                communicator.collectives().pending().stream().findFirst().ifPresent(oldest -> oldest.abort(cause));
            }
        }
    }

    private static CallLog logOf(CommunicatorState communicator, List<CollectiveOperation> operations) {
        MatchingContext matching = communicator.members().matching();
        BitSet members = new BitSet();
        for (int peer = 0; peer < matching.peers(); peer++) {
            members.set(matching.jobRank(peer));
        }
        List<CallLog.Pending> pending = new ArrayList<>();
        for (CollectiveOperation operation : operations.subList(0, Math.min(MOST_PENDING, operations.size()))) {
            Form form = operation.isPersistent()
                    ? Form.PERSISTENT
                    : operation.isInBackground() ? Form.NON_BLOCKING : Form.BLOCKING;
            pending.add(new CallLog.Pending(operation.number(), form));
        }
        return ClosedLogs.callLog(
                matching.commonId(),
                communicator.members().name(),
                communicator.collectives().hasFailed() ? CallLog.State.FAILED : CallLog.State.OPEN,
                members,
                communicator.collectives().log(),
                pending);
    }
}
