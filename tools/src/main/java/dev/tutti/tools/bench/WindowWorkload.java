package dev.tutti.tools.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Rank 0 accesses the allocated window of rank 1, which is passive, and flushes after each access. */
final class WindowWorkload implements Workload {
    private static final int TARGET = 1;
    private static final int PAGE = 4096;
    private static final Data ONE = Data.of(new long[] {1});

    private final Communicator world;
    private final BenchOperation operation;
    private final Window window;
    private final MemorySegment longs;
    private final Data buffer;

    WindowWorkload(Communicator world, BenchOperation operation, long bytes, BufferKind memory, Arena arena) {
        this.world = world;
        this.operation = operation;
        longs = memory == BufferKind.HEAP
                ? MemorySegment.ofArray(new long[(int) (bytes / Long.BYTES)])
                : arena.allocate(bytes, PAGE);
        buffer = Data.of(longs, Datatype.LONG);
        window = world.allocateWindow(bytes, Long.BYTES);
        window.lockAll();
    }

    @Override
    public BenchOperation operation() {
        return operation;
    }

    @Override
    public long time(long calls) {
        long start = System.nanoTime();
        for (long i = 0; i < calls && world.rank() == 0; i++) {
            call();
        }
        return System.nanoTime() - start;
    }

    // Element i starts as i at the origin and as -i - 7 at the target.
    @Override
    public void validate() {
        MemorySegment own = world.rank() == 0 ? longs : window.segment();
        long count = own.byteSize() / Long.BYTES;
        for (long i = 0; i < count; i++) {
            own.setAtIndex(JAVA_LONG, i, world.rank() == 0 ? i : -i - 7);
        }
        synchronize();
        call();
        synchronize();
        for (long i = 0; i < count && world.rank() <= TARGET; i++) {
            long added = operation == BenchOperation.FETCH_AND_OP ? world.rank() : 0;
            if (own.getAtIndex(JAVA_LONG, i) != (operation == BenchOperation.PUT ? i : -i - 7 + added)) {
                throw new IllegalStateException(
                        operation + " of " + own.byteSize() + " bytes gave a wrong element " + i);
            }
        }
    }

    @Override
    public void finish() {
        validate();
        window.unlockAll();
        window.free();
    }

    @Override
    public void call() {
        if (world.rank() != 0) {
            return;
        }
        if (operation == BenchOperation.PUT) {
            window.put(buffer, TARGET, 0);
        } else if (operation == BenchOperation.GET) {
            window.get(buffer, TARGET, 0);
        } else {
            window.fetchAndOp(ONE, buffer, TARGET, 0, Op.SUM);
        }
        window.flush(TARGET);
    }

    private void synchronize() {
        window.sync();
        world.barrier();
        window.sync();
    }
}
