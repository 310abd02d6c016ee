package dev.tutti.base.execution;

import dev.tutti.coll.Region;
import dev.tutti.coll.Side;
import dev.tutti.coll.Step;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one step of a schedule, as arrays that {@link ScheduleTask} can run without allocating. A single
 * round is treated as a pipeline with one unlimited segment. A receive that would overwrite bytes that are still being
 * sent gets room in scratch, where it is <em>staged</em> until the send has ended.
 */
final class MessageStep {
    static final long NEVER_STAGED = -1;
    private static final int STAGING_ALIGNMENT = 16;

    final Transfer[] sends;
    final Transfer[] receives;
    final long segmentSize;
    final long rounds;
    /** Whether some receive overwrites what is sent in the same round. */
    final boolean overwrites;

    final long stagingEnd;

    MessageStep(List<Step.Round> stages, long segmentSize, long rounds, long stagingStart) {
        this.segmentSize = segmentSize;
        this.rounds = rounds;
        List<Transfer> leaving = new ArrayList<>();
        for (int stage = 0; stage < stages.size(); stage++) {
            for (Step.Send send : stages.get(stage).sends()) {
                leaving.add(new Transfer(send.source(), send.peer(), stage, null, false, NEVER_STAGED));
            }
        }
        sends = leaving.toArray(new Transfer[0]);
        List<Transfer> arriving = new ArrayList<>();
        long end = stagingStart;
        for (int stage = 0; stage < stages.size(); stage++) {
            for (Step.Receive receive : stages.get(stage).receives()) {
                Region target = receive.target();
                long staging = NEVER_STAGED;
                if (isSentMeanwhile(target, stage)) {
                    staging = Math.ceilDiv(end, STAGING_ALIGNMENT) * STAGING_ALIGNMENT;
                    end = staging + Math.min(segmentSize, target.length());
                }
                arriving.add(
                        receive instanceof Step.Receive.Reducing reducing
                                ? new Transfer(
                                        target,
                                        receive.peer(),
                                        stage,
                                        reducing.own(),
                                        reducing.incoming() == Side.LEFT,
                                        staging)
                                : new Transfer(target, receive.peer(), stage, null, false, staging));
            }
        }
        receives = arriving.toArray(new Transfer[0]);
        overwrites = end > stagingStart;
        stagingEnd = end;
    }

    /** Returns how far into its region a transfer is in a round; negative before its first segment and after its last. */
    long progress(Transfer transfer, long round) {
        long from = (round - transfer.stage()) * segmentSize;
        return from > transfer.region().length() ? -1 : from;
    }

    long length(Transfer transfer, long progress) {
        return Math.min(segmentSize, transfer.region().length() - progress);
    }

    private boolean isSentMeanwhile(Region target, int stage) {
        for (Transfer send : sends) {
            // A segment longer than both regions acts as one of just that length, which keeps the product in range.
            long segment =
                    Math.min(segmentSize, Math.max(target.end(), send.region().end()));
            long gap = target.offset() - send.region().offset() - (stage - send.stage()) * segment;
            if (target.overlaps(send.region()) && Math.abs(gap) < segment) {
                return true;
            }
        }
        return false;
    }

    /**
     * A send or a receive.
     *
     * @param own the other operand, if the message is reduced
     * @param staging where in scratch the message can wait until its target is free
     */
    record Transfer(
            Region region, int peer, int stage, @Nullable Region own, boolean incomingOnLeft, long staging) {}
}
