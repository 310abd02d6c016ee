package dev.tutti.runtime.registry;

import dev.tutti.runtime.collective.CollectiveLog;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.status.CallLog;
import dev.tutti.runtime.status.FinalLogs;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What remains of the communicators that a rank has closed: a checksum of all their logs, and the last few logs. */
final class ClosedLogs {
    private static final int KEPT = 256;
    private static final int SENT = 16;

    private record Closed(long communicator, String name, boolean failed, CollectiveLog log) {
        CallLog toCallLog() {
            return callLog(
                    communicator,
                    name,
                    failed ? CallLog.State.FAILED : CallLog.State.CLOSED,
                    new BitSet(),
                    log,
                    List.of());
        }
    }

    /** The latest first. */
    private final Deque<Closed> last = new ArrayDeque<>();

    private @Nullable Closed world;
    private long checksum;
    private boolean anyFailed;

    static CallLog callLog(
            long communicator,
            String name,
            CallLog.State state,
            BitSet members,
            CollectiveLog log,
            List<CallLog.Pending> pending) {
        List<Long> signatures = new ArrayList<>();
        for (long number = Math.max(0, log.count() - CollectiveLog.KEPT); number < log.count(); number++) {
            signatures.add(log.signature(number));
        }
        return new CallLog(communicator, name, state, members, log.count(), log.hash(), signatures, pending);
    }

    void add(Members members, CollectiveLog log, boolean failed) {
        MatchingContext matching = members.matching();
        anyFailed |= failed;
        checksum += FinalLogs.term(
                matching.commonId(),
                log.count(),
                log.hash(),
                matching.peers(),
                matching.lowestPeer() == members.rank());
        Closed closed = new Closed(matching.commonId(), members.name(), failed, log);
        if (members.isWorld()) {
            world = closed;
        }
        last.addFirst(closed);
        if (last.size() > KEPT) {
            last.removeLast();
        }
    }

    @Nullable
    CallLog find(long communicator) {
        for (Closed closed : last) {
            if (closed.communicator() == communicator) {
                return closed.toCallLog();
            }
        }
        return null;
    }

    FinalLogs toFinalLogs() {
        List<CallLog> logs = new ArrayList<>();
        if (world != null) {
            logs.add(world.toCallLog());
        }
        for (Closed closed : last) {
            if (logs.size() < SENT) {
                logs.add(closed.toCallLog());
            }
        }
        return new FinalLogs(anyFailed ? FinalLogs.UNKNOWN : checksum, logs);
    }
}
