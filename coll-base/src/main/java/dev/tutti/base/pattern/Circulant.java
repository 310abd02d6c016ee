package dev.tutti.base.pattern;

import dev.tutti.coll.Region;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Side;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/**
 * Reduce-scatter and allgather on a circulant graph, after Träff. A member counts the blocks from its own. The
 * <em>skip</em> halves from p, rounding up, and in each round the member gives the blocks from the skip on to the one
 * that far ahead. So any p takes ⌈log₂ p⌉ rounds, and p - 1 blocks leave each member.
 *
 * <pre>
 *   member 1 of 5 holds   1 2 3 4 0
 *   skip 3                1 2 3       4 0 go to member 4; 1 2 come from member 3
 *   skip 2                1 2         3 goes to member 3; 1 comes from member 4
 *   skip 1                1           2 goes to member 2; 1 comes from member 0
 * </pre>
 *
 * The nearer half of the blocks is kept in scratch, in that order. The round with the longest skip uses the caller's
 * buffer, so there blocks that pass the buffer's end travel as two messages.
 */
public final class Circulant {
    private final Schedule.Builder schedule;
    private final RankRing ring;
    private final IntUnaryOperator ranks;
    private final IntToLongFunction offsets;
    private final int size;
    private final int half;
    private final Region work;

    /**
     * Takes its scratch from the schedule.
     *
     * @param ring the members
     * @param ranks each member's rank
     * @param offsets where each member's block begins, and where the last one ends
     */
    public Circulant(Schedule.Builder schedule, RankRing ring, IntUnaryOperator ranks, IntToLongFunction offsets) {
        this.schedule = schedule;
        this.ring = ring;
        this.ranks = ranks;
        this.offsets = offsets;
        size = ring.size();
        half = Math.ceilDiv(size, 2);
        work = schedule.scratch(bytesBefore(half));
    }

    /** Returns the one among all ranks of a call. */
    public static Circulant of(Shape shape, Schedule.Builder schedule, IntToLongFunction offsets) {
        return new Circulant(schedule, RankRing.of(shape), IntUnaryOperator.identity(), offsets);
    }

    /** Returns the scratch for this member's block. As the result of one phase and the start of the next, it saves copies. */
    public Region ownBlock() {
        return held(0, 1);
    }

    /** Adds the rounds that leave this member's block of all inputs, reduced, in {@code result}. The op must commute. */
    public void reduceScatter(Region input, Region result) {
        Schedule.Messages first = schedule.round();
        for (int from = half; from < size; from = runEnd(from, size)) {
            first.send(run(input, from, size), ahead(half));
        }
        for (int from = 0; from < size - half; from = runEnd(from, size - half)) {
            Region target = half == 1 ? result : held(from, runEnd(from, size - half));
            first.receiveReduce(run(input, from, size - half), target, ahead(-half), Side.LEFT);
        }
        if (size % 2 == 1) {
            schedule.copy(run(input, half - 1, half), half == 1 ? result : held(half - 1, half));
        }
        for (int count = half; count > 1; count = Math.ceilDiv(count, 2)) {
            int skip = Math.ceilDiv(count, 2);
            Region own = held(0, count - skip);
            schedule.round()
                    .send(held(skip, count), ahead(skip))
                    .receiveReduce(own, skip == 1 ? result : own, ahead(-skip), Side.LEFT);
        }
    }

    /** Adds the same rounds backwards, which bring every member's {@code block} to its place in {@code output}. */
    public void allgather(Region block, Region output) {
        schedule.copy(block, ownBlock());
        grow(half);
        Schedule.Messages last = schedule.round();
        for (int from = 0; from < size - half; from = runEnd(from, size - half)) {
            last.send(held(from, runEnd(from, size - half)), ahead(-half));
        }
        for (int from = half; from < size; from = runEnd(from, size)) {
            last.receive(run(output, from, size), ahead(half));
        }
        for (int from = 0; from < half; from = runEnd(from, half)) {
            schedule.copy(held(from, runEnd(from, half)), run(output, from, half));
        }
    }

    /** Adds the rounds after which the scratch holds so many blocks. */
    private void grow(int count) {
        if (count > 1) {
            int skip = Math.ceilDiv(count, 2);
            grow(skip);
            schedule.round().send(held(0, count - skip), ahead(-skip)).receive(held(skip, count), ahead(skip));
        }
    }

    private int ahead(int steps) {
        return ranks.applyAsInt(ring.ahead(steps));
    }

    private Region held(int from, int to) {
        return work.slice(bytesBefore(from), bytesBefore(to) - bytesBefore(from));
    }

    /** Returns the blocks of a caller's buffer from one on, up to another or to the buffer's end. */
    private Region run(Region buffer, int from, int to) {
        return buffer.slice(offsets.applyAsLong(ring.ahead(from)), bytesBefore(runEnd(from, to)) - bytesBefore(from));
    }

    private int runEnd(int from, int to) {
        return Math.min(to, from + size - ring.ahead(from));
    }

    private long bytesBefore(int block) {
        int end = ring.rank() + block;
        long reached =
                end <= size ? offsets.applyAsLong(end) : offsets.applyAsLong(size) + offsets.applyAsLong(end - size);
        return reached - offsets.applyAsLong(ring.rank());
    }
}
