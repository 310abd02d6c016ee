package dev.tutti.coll.trace;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each running call the lowest row of the timeline that no other has. */
final class Lanes {
    /** The running calls, by lane. */
    final List<@Nullable Span> spans = new ArrayList<>();

    private final BitSet taken = new BitSet();

    void enter(Span span) {
        span.lane = taken.nextClearBit(0);
        taken.set(span.lane);
        if (span.lane == spans.size()) {
            spans.add(span);
        } else {
            spans.set(span.lane, span);
        }
    }

    void leave(Span span) {
        spans.set(span.lane, null);
        taken.clear(span.lane);
        span.lane = Span.NOT_RUNNING;
    }
}
