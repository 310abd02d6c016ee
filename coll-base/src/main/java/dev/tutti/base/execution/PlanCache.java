package dev.tutti.base.execution;

import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Collective.Kind;
import dev.tutti.Data;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Schedule;
import dev.tutti.coll.Shape;
import dev.tutti.jit.NotInlined;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The plans of the last few shapes of each kind of call, found without building a shape. */
final class PlanCache {
    private static final int PLANS_PER_KIND = 16;
    private static final int KINDS = Kind.values().length;
    private static final Entry[] NONE = {};

    private final CollQuery query;
    private final Function<Shape, Decision> decide;
    /** For each kind, the most recently used first. */
    private final Entry[][] entries = new Entry[KINDS][];

    PlanCache(CollQuery query, Function<Shape, Decision> decide) {
        this.query = query;
        this.decide = decide;
        Arrays.fill(entries, NONE);
    }

    /** Returns the plan of a call, whose unit is 0 unless it reduces. */
    @NotInlined
    Plan find(Collective call, Data input, Data output, int root, int unit, boolean commutative) {
        int primitives = unit == 0 ? 0 : input.type().primitives();
        long inputBytes = input.bytes();
        long outputBytes = output.bytes();
        boolean inPlace = input == output;
        Entry[] recent = entries[call.kind().ordinal()];
        for (int age = 0; age < recent.length; age++) {
            Entry entry = recent[age];
            if (entry.inputBytes == inputBytes
                    && entry.outputBytes == outputBytes
                    && entry.root == root
                    && entry.unit == unit
                    && entry.primitives == primitives
                    && entry.commutative == commutative
                    && entry.inPlace == inPlace
                    && entry.hasBlocksOf(call)) {
                if (age > 0) {
                    putFirst(recent, age, entry);
                }
                return entry.plan;
            }
        }
        return add(call, root, unit, primitives, commutative);
    }

    @NotInlined
    private Plan add(Collective call, int root, int unit, int primitives, boolean commutative) {
        Shape shape = Shape.of(call, query).withParameters(query.parameters());
        Decision decision = decide.apply(shape);
        Plan plan = new Plan(
                Schedule.of(decision.algorithm(), shape.withOptions(decision.options())),
                decision.algorithm().name(),
                decision.usersChoice());
        int kind = call.kind().ordinal();
        if (entries[kind].length < PLANS_PER_KIND) {
            entries[kind] = Arrays.copyOf(entries[kind], entries[kind].length + 1);
        }
        Entry entry = new Entry(call, root, unit, primitives, commutative, plan);
        putFirst(entries[kind], entries[kind].length - 1, entry);
        return plan;
    }

    private static void putFirst(Entry[] recent, int vacated, Entry entry) {
        System.arraycopy(recent, 0, recent, 1, vacated);
        recent[0] = entry;
    }

    /** All that a shape depends on, within one kind and communicator. It holds none of the user's memory. */
    private static final class Entry {
        final long inputBytes;
        final long outputBytes;
        final long[] inputBlocks;
        final long[] outputBlocks;
        final boolean inPlace;
        final int root;
        final int unit;
        final int primitives;
        final boolean commutative;
        final Plan plan;

        Entry(Collective call, int root, int unit, int primitives, boolean commutative, Plan plan) {
            inputBytes = call.input().bytes();
            outputBytes = call.output().bytes();
            inputBlocks = sizes(call.inputBlocks());
            outputBlocks = sizes(call.outputBlocks());
            inPlace = call.input() == call.output();
            this.root = root;
            this.unit = unit;
            this.primitives = primitives;
            this.commutative = commutative;
            this.plan = plan;
        }

        boolean hasBlocksOf(Collective call) {
            return matches(inputBlocks, call.inputBlocks()) && matches(outputBlocks, call.outputBlocks());
        }

        private static long[] sizes(@Nullable Blocks blocks) {
            long[] sizes = new long[blocks == null ? 0 : blocks.size()];
            for (int block = 0; blocks != null && block < sizes.length; block++) {
                sizes[block] = blocks.bytes(block);
            }
            return sizes;
        }

        private static boolean matches(long[] sizes, @Nullable Blocks blocks) {
            if (blocks == null) {
                return sizes.length == 0;
            }
            boolean same = blocks.size() == sizes.length;
            for (int block = 0; same && block < sizes.length; block++) {
                same = sizes[block] == blocks.bytes(block);
            }
            return same;
        }
    }
}
