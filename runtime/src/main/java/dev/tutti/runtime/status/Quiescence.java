package dev.tutti.runtime.status;

import dev.tutti.JobStatus;
import dev.tutti.coll.Form;
import dev.tutti.runtime.progress.WaitDependency;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Decides from snapshots whether a job stands still, and whether only a further call could move it. */
final class Quiescence {
    private Quiescence() {}

    /** Returns whether a thread waits in each rank that is not gone. */
    static boolean allWait(List<Snapshot> ranks) {
        return ranks.stream().allMatch(rank -> rank.isGone() || rank.state() == JobStatus.State.WAITING)
                && !ranks.stream().allMatch(Snapshot::isGone);
    }

    /** Returns whether all ranks waited both times, and none did anything in between. */
    static boolean between(List<Snapshot> before, List<Snapshot> after) {
        for (int rank = 0; rank < after.size(); rank++) {
            Snapshot.Counters old = before.get(rank).counters();
            Snapshot.Counters now = after.get(rank).counters();
            if (before.get(rank).state() != after.get(rank).state()
                    || before.get(rank).waits().size()
                            != after.get(rank).waits().size()
                    || old.activity() != now.activity()
                    || old.framesSent() != now.framesSent()
                    || old.framesReceived() != now.framesReceived()) {
                return false;
            }
        }
        return allWait(after);
    }

    /** Returns whether no frame and no news of a departure is on its way, and each wait needs a call on some rank. */
    static boolean needsAnotherCall(List<Snapshot> ranks) {
        long gone = ranks.stream().filter(Snapshot::isGone).count();
        long inFlight = 0;
        Set<Long> communicators = new HashSet<>();
        for (Snapshot rank : ranks) {
            if (!rank.isGone()
                    && (rank.counters().gone() != gone || !rank.counters().blocked())) {
                return false;
            }
            inFlight += rank.counters().framesSent() - rank.counters().framesReceived();
            for (Snapshot.Call call : rank.waits()) {
                for (WaitDependency need : call.needs()) {
                    if (need.kind() == WaitDependency.Kind.OTHER) {
                        return false;
                    }
                    if (need.kind() == WaitDependency.Kind.COLLECTIVE) {
                        communicators.add(need.communicator());
                    }
                }
            }
        }
        return inFlight == 0 && communicators.stream().allMatch(communicator -> lacksCalls(ranks, communicator));
    }

    /** Returns the members that have yet to start a collective which is pending in one rank's log. */
    static List<Integer> absentFrom(List<Snapshot> ranks, CallLog log, CallLog.Pending call) {
        return log.members().stream()
                .filter(member -> {
                    CallLog theirs = ranks.get(member).log(log.communicator());
                    return theirs != null && isAbsent(theirs, call);
                })
                .boxed()
                .toList();
    }

    // A collective that all members have started may wait for a device or a module's timer. One with a member that
    // is gone fails by itself.
    private static boolean lacksCalls(List<Snapshot> ranks, long communicator) {
        Set<CallLog.Pending> lacking = new HashSet<>();
        for (Snapshot rank : ranks) {
            CallLog log = rank.log(communicator);
            for (CallLog.Pending call : log == null ? List.<CallLog.Pending>of() : log.pending()) {
                if (log != null
                        && lacking.add(call)
                        && (absentFrom(ranks, log, call).isEmpty() || hasFailedMember(ranks, log))) {
                    return false;
                }
            }
        }
        return !lacking.isEmpty();
    }

    private static boolean hasFailedMember(List<Snapshot> ranks, CallLog log) {
        return log.members().stream().anyMatch(member -> ranks.get(member).state() == JobStatus.State.FAILED);
    }

    // Calls of different forms do not match, and may go to different modules.
    private static boolean isAbsent(CallLog theirs, CallLog.Pending call) {
        for (CallLog.Pending own : theirs.pending()) {
            if (own.number() == call.number()) {
                return own.form() != call.form();
            }
        }
        return theirs.count() <= call.number() || call.form() == Form.PERSISTENT;
    }
}
