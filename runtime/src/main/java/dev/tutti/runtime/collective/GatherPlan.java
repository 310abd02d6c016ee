package dev.tutti.runtime.collective;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Intercommunicator;
import dev.tutti.Op;
import dev.tutti.call.Calls;
import dev.tutti.coll.Membership;
import java.util.Arrays;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * How all ranks' operands come together, unreduced, as the rows of a table, and how the results get to their ranks.
 *
 * <pre>
 *                         gather      this rank's columns   deliver
 * short                   allgather   all                   (a copy)     for reduce: gather
 * long allreduce, reduce  alltoall    its share             allgather    for reduce: gather
 * long scan, exscan       alltoall    its share             alltoall
 * reduce-scatter          alltoall    its block             (a copy)
 * </pre>
 *
 * So a long call moves as many bytes as a ring allreduce does. Between two groups every call counts as short.
 *
 * @param table the operands of {@code rows} ranks, a row of {@code width} numbers from each. Results replace the last
 *     row, or with {@code prefixes} each row
 * @param firstColumn the first of the {@code columns} that this rank combines
 * @param deliver null if the results are this rank's own
 */
record GatherPlan(
        Collective gather,
        Data table,
        int rows,
        long width,
        long firstColumn,
        long columns,
        boolean prefixes,
        @Nullable Collective deliver) {
    /** Up to this size of all ranks' operands together, a second collective costs more than it saves. */
    private static final long SHORT_BYTES = 16 << 10;

    /**
     * Plans a call on {@code count} numbers.
     *
     * @param scratch called once, for room for so many numbers
     */
    static GatherPlan of(
            Collective.Reduction call, Membership members, Datatype primitive, long count, LongFunction<Data> scratch) {
        int size = members.size();
        boolean inter = members.remoteSize() > 0;
        if (!inter && (call.kind() == Kind.REDUCE_SCATTER || call.kind() == Kind.REDUCE_SCATTER_BLOCK)) {
            return ofBlocks(call, size, ComposedReductions.resultBytes(call, members) / primitive.size(), scratch);
        }
        return inter || size == 1 || count * primitive.size() <= SHORT_BYTES / size
                ? ofWhole(call, members, primitive, count, scratch)
                : ofShares(call, members, count, scratch);
    }

    /** Returns where a result of this rank's own lies in the table. */
    Data results() {
        return cells(rows - 1, 0, columns);
    }

    /** Returns so many of this rank's columns in one row. */
    Data cells(int row, long column, long count) {
        return table.slice(row * width + firstColumn + column, count);
    }

    private static GatherPlan ofBlocks(Collective.Reduction call, int size, long width, LongFunction<Data> scratch) {
        Data table = scratch.apply(size * width);
        Collective gather = Collective.alltoall(call.input(), table);
        if (call instanceof Collective.ReduceScatter scatter) {
            long[] counts = new long[size];
            Arrays.fill(counts, width);
            gather = Collective.alltoallv(scatter.send(), Blocks.of(table, counts));
        }
        return new GatherPlan(gather, table, size, width, 0, width, false, null);
    }

    private static GatherPlan ofWhole(
            Collective.Reduction call, Membership members, Datatype primitive, long count, LongFunction<Data> scratch) {
        boolean inter = members.remoteSize() > 0;
        int rows = ComposedReductions.contributors(call, members);
        int senders = call.kind() == Kind.REDUCE ? rows : inter ? members.remoteSize() : members.size();
        boolean sendsAcross = call.kind() == Kind.REDUCE && inter && rows == 0;
        Data table = scratch.apply((sendsAcross ? members.size() : senders) * count);
        Collective gather;
        if (call.kind() != Kind.REDUCE) {
            gather = Collective.allgather(call.input(), table);
        } else if (inter) {
            gather = gatherAcross(call, members, table, primitive);
        } else {
            gather = Collective.gather(call.input(), rows > 0 ? table : null, Calls.root(call));
        }
        long columns = rows == 0 ? 0 : ComposedReductions.resultBytes(call, members) / primitive.size();
        long firstColumn = call.kind() == Kind.REDUCE_SCATTER_BLOCK ? members.rank() * columns : 0;
        for (int rank = 0; call instanceof Collective.ReduceScatter scatter && rank < members.rank(); rank++) {
            firstColumn += scatter.send().bytes(rank) / primitive.size();
        }
        return new GatherPlan(gather, table, rows, count, firstColumn, columns, false, null);
    }

    /**
     * The other ranks in the root's group need give neither op nor data, so they cannot know to call a gather. It is
     * therefore a reduce, by bitwise or, of tables in which each sender has only its own row.
     */
    private static Collective gatherAcross(
            Collective.Reduction call, Membership members, Data zeros, Datatype primitive) {
        Op or = Op.of((in, inOut, _, _) -> {
                    for (long i = 0; i < in.byteSize(); i++) {
                        inOut.set(JAVA_BYTE, i, (byte) (in.get(JAVA_BYTE, i) | inOut.get(JAVA_BYTE, i)));
                    }
                })
                .commutative();
        int root = Calls.root(call);
        if (root == Intercommunicator.ROOT) {
            return Collective.reduce(Data.empty(), zeros, or, root);
        }
        zeros.nativeSegment(0, zeros.bytes()).ifPresent(memory -> memory.fill((byte) 0));
        long count = call.input().bytes() / primitive.size();
        Data before = zeros.slice(0, members.rank() * count);
        Data after = zeros.slice(0, (members.size() - 1 - members.rank()) * count);
        return Collective.reduce(Blocks.of(before, call.input(), after).packed(), null, or, root);
    }

    /** The scratch holds a spare row, the table, and room for padding or for a result that nobody wants. */
    private static GatherPlan ofShares(
            Collective.Reduction call, Membership members, long count, LongFunction<Data> scratch) {
        int size = members.size();
        long width = Math.ceilDiv(count, size);
        long cells = size * width;
        boolean discards = call.kind() == Kind.EXSCAN && members.rank() == 0;
        Data all = scratch.apply(width + cells + (discards ? cells : size));
        Data table = all.slice(width, cells);
        Data lastRow = table.slice(cells - width, width);
        Data padding = all.slice(width + cells, cells - count);
        Data output = discards ? all.slice(width + cells, cells) : padded(call.output(), padding);
        int root = Calls.root(call);
        Collective deliver = switch (call.kind()) {
            case ALLREDUCE -> Collective.allgather(lastRow, output);
            case REDUCE -> Collective.gather(lastRow, root == members.rank() ? output : null, root);
            case SCAN -> Collective.alltoall(table, output);
            default -> Collective.alltoall(all.slice(0, cells), output);
        };
        Collective gather = Collective.alltoall(padded(call.input(), padding), table);
        long columns = Math.clamp(count - members.rank() * width, 0, width);
        boolean prefixes = call.kind() == Kind.SCAN || call.kind() == Kind.EXSCAN;
        return new GatherPlan(gather, table, size, width, 0, columns, prefixes, deliver);
    }

    /** Makes the shares equal without a copy, as the collectives of equal blocks have the better algorithms. */
    private static Data padded(Data data, Data padding) {
        return padding.bytes() == 0 ? data : Blocks.of(data, padding).packed();
    }
}
