package dev.tutti.runtime.collective;

import dev.tutti.Data;
import dev.tutti.TuttiException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A rank's scratch memory, which all its communicators share and reuse. It is off the heap, and so of any size. */
public final class ScratchPool {
    /** Closing an arena takes longer than a short collective, so small blocks are left to the garbage collector. */
    private static final long SMALL = 4096;

    private static final int MOST_SPARE = 8;

    record Block(Data data, @Nullable Arena arena) {
        void free() {
            if (arena != null) {
                arena.close();
            }
        }
    }

    /** The free blocks, by rising size. */
    private final List<Block> spare = new ArrayList<>();

    private boolean closed;

    @SuppressWarnings("MustBeClosedChecker") // The block owns its arena.
    Block acquire(long bytes) {
        for (int i = 0; i < spare.size(); i++) {
            if (spare.get(i).data().bytes() >= bytes) {
                return spare.remove(i);
            }
        }
        if (bytes <= SMALL) {
            return new Block(Data.of(Arena.ofAuto().allocate(SMALL, 64)), null);
        }
        // The new block replaces the largest, so that growing messages do not leave ever more blocks behind.
        if (!spare.isEmpty()) {
            spare.removeLast().free();
        }
        Arena arena = Arena.ofShared();
        try {
            return new Block(Data.of(arena.allocate(bytes, 64)), arena);
        } catch (OutOfMemoryError e) {
            arena.close();
            throw new TuttiException("There is no memory for " + bytes + " B of scratch.", e);
        }
    }

    void release(Block block) {
        int place = spare.size();
        while (place > 0 && spare.get(place - 1).data().bytes() > block.data().bytes()) {
            place--;
        }
        spare.add(place, block);
        if (closed || spare.size() > MOST_SPARE) {
            spare.removeFirst().free();
        }
    }

    public void close() {
        closed = true;
        spare.forEach(Block::free);
        spare.clear();
    }
}
