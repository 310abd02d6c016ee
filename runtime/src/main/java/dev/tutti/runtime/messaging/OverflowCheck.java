package dev.tutti.runtime.messaging;

import dev.tutti.runtime.progress.Engine;
import java.util.concurrent.TimeUnit;

/**
 * Finds out whether the whole job stands still, for a rank whose {@link Reserve} is used up. A full receiver is no
 * mistake as long as any rank works, since that rank may yet send what the receiver waits for.
 *
 * <p>The rank asks all ranks in rounds. Each that waits answers with a count of its calls and frames. The job stands
 * still if all answer, with the same counts, in several rounds in a row.
 */
final class OverflowCheck {
    private static final long ROUND_NANOS = TimeUnit.MILLISECONDS.toNanos(400);
    private static final int SAME_ROUNDS = 4;

    private final Engine engine;

    /** The frames that came and say nothing of the program's progress. */
    private long idleFrames;

    private long round;
    private long askedAt;
    private int unanswered;
    private long sum;
    private long lastSum = -1;
    private int same;

    OverflowCheck(Engine engine) {
        this.engine = engine;
    }

    void noteIdleFrame() {
        idleFrames++;
    }

    /** Begins the next round if it is due, and returns whether the job stands still. */
    boolean check(Peer[] peers) {
        long now = System.nanoTime();
        if (round > 0 && now - askedAt < ROUND_NANOS) {
            return false;
        }
        same = unanswered == 0 && sum == lastSum && now - askedAt < 4 * ROUND_NANOS ? same + 1 : 0;
        if (same == SAME_ROUNDS) {
            same = 0;
            lastSum = -1;
            return true;
        }
        lastSum = sum;
        sum = 0;
        unanswered = 0;
        askedAt = now;
        round++;
        for (Peer peer : peers) {
            if (peer.gone == null) {
                unanswered++;
                peer.out.control(Frame.STUCK, round, 0);
            }
        }
        return false;
    }

    void asked(Peer asker, long theirRound, Peer[] peers) {
        if (engine.isAwaited()) {
            long activity = engine.calls() - idleFrames;
            for (Peer peer : peers) {
                activity += peer.framesReceived;
            }
            asker.out.control(Frame.WAITING, theirRound, activity);
        }
    }

    void answered(long ofRound, long activity) {
        if (ofRound == round) {
            unanswered--;
            sum += activity;
        }
    }
}
