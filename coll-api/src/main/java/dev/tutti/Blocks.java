package dev.tutti;

import dev.tutti.jit.NotInlined;
import java.util.Arrays;

/**
 * The buffer of a v or w collective: one block for each peer. It is immutable and copies the arrays that describe it,
 * so the caller may change them at once.
 */
public final class Blocks {
    private final Data[] blocks;
    private final Data packed;

    private Blocks(Data[] blocks, Data packed) {
        this.blocks = blocks;
        this.packed = packed;
    }

    /** Returns blocks of that many elements each, back to back from the start of the data. */
    public static Blocks of(Data data, int[] counts) {
        return of(data, Datatype.widen(counts));
    }

    /** Returns blocks of that many elements each, back to back from the start of the data. */
    public static Blocks of(Data data, long[] counts) {
        long[] displacements = new long[counts.length];
        for (int i = 1; i < counts.length; i++) {
            displacements[i] = displacements[i - 1] + counts[i - 1];
        }
        return of(data, counts, displacements);
    }

    /** Returns blocks within the data, with counts and displacements in its elements. */
    public static Blocks of(Data data, int[] counts, int[] displacements) {
        return of(data, Datatype.widen(counts), Datatype.widen(displacements));
    }

    /**
     * Returns blocks within the data, with counts and displacements in its elements. The displacement of an empty block
     * is ignored.
     */
    @NotInlined
    public static Blocks of(Data data, long[] counts, long[] displacements) {
        if (displacements.length != counts.length) {
            throw new BadArgumentException(
                    "displacements", "has " + displacements.length + " entries, but counts has " + counts.length);
        }
        Data[] blocks = new Data[counts.length];
        long first = 0;
        long total = 0;
        boolean backToBack = true;
        for (int i = 0; i < blocks.length; i++) {
            long count = counts[i];
            long at = count == 0 ? 0 : displacements[i];
            if ((count | at) < 0 || count > data.count() - at) {
                throw new BadArgumentException(
                        at < 0 ? "displacements" : "counts",
                        "block " + i + ", of " + count + " elements from " + at + ", does not lie within " + data);
            }
            blocks[i] = data.slice(at, count);
            first = total == 0 ? at : first;
            backToBack &= count == 0 || at == first + total;
            total += count;
        }
        return new Blocks(blocks, backToBack ? data.slice(first, total) : join(blocks, data.type()));
    }

    /** Returns blocks that each have memory and a datatype of their own, as the w collectives take. */
    public static Blocks of(Data... blocks) {
        Data[] copy = blocks.clone();
        for (int i = 0; i < copy.length; i++) {
            if (copy[i] == null) {
                throw new BadArgumentException("blocks", "block " + i + " is null; use Data.empty()");
            }
        }
        return new Blocks(copy, join(copy, commonType(copy)));
    }

    private static Data join(Data[] blocks, Datatype type) {
        try {
            return DataViews.join(blocks, type, type.primitives);
        } catch (ArithmeticException _) {
            throw new BadArgumentException("blocks", "together they are more bytes than a long can count");
        }
    }

    /** Returns the datatype of all blocks that hold anything, else the predefined one they are made of, else BYTE. */
    private static Datatype commonType(Data[] blocks) {
        Datatype common = blocks.length == 0 ? Datatype.BYTE : blocks[0].type();
        boolean seen = false;
        for (Data block : blocks) {
            Datatype type = block.type();
            if (block.bytes() > 0) {
                common = !seen || type == common
                        ? type
                        : type.basic == common.basic ? type.basicTypeOrByte() : Datatype.BYTE;
                seen = true;
            }
        }
        return common;
    }

    /** Returns the number of blocks. */
    public int size() {
        return blocks.length;
    }

    /** Returns the packed bytes of one block. */
    public long bytes(int block) {
        return block(block).bytes();
    }

    /** Returns one block. */
    public Data block(int block) {
        if (block < 0 || block >= blocks.length) {
            throw new BadArgumentException("block", block + " is not one of the " + blocks.length + " blocks");
        }
        return blocks[block];
    }

    /**
     * Returns all blocks in order as one view of their memory. Its datatype is the one that they share; failing that,
     * the predefined one that they are all made of; failing that, BYTE.
     */
    public Data packed() {
        return packed;
    }

    @Override
    public String toString() {
        return Arrays.toString(blocks);
    }
}
