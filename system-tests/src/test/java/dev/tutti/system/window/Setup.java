package dev.tutti.system.window;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Job;
import dev.tutti.Rendezvous;
import dev.tutti.Tutti;
import dev.tutti.Window;
import dev.tutti.testing.Ports;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A transport and a kind of window. {@link WindowsOnDevice} makes those with verbs. */
record Setup(String transport, Kind kind) {
    enum Kind {
        HEAP,
        NATIVE,
        ALLOCATED,
        SHARED,
        DYNAMIC
    }

    /** What each rank does with its window. */
    interface Program {
        void run(Communicator world, Exposed exposed) throws Exception;
    }

    /**
     * A window whose unit is 1.
     *
     * @param bases the displacement of each rank's first byte
     */
    record Exposed(Window window, MemorySegment memory, List<Long> bases) {
        long at(int rank, long offset) {
            return bases.get(rank) + offset;
        }

        long word(int index) {
            return memory.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index);
        }
    }

    static Stream<String> transports() {
        return Stream.of("shm", "tcp");
    }

    static Stream<Setup> all() {
        return transports()
                .flatMap(transport -> Stream.of(Kind.values()).map(kind -> new Setup(transport, kind)))
                .filter(setup -> setup.kind != Kind.SHARED || setup.transport.equals("shm"));
    }

    /** Returns one setup for each way to a target: mapped memory, and each transport by itself. */
    static Stream<Setup> paths() {
        return all().filter(setup -> setup.kind == Kind.NATIVE || setup.kind == Kind.SHARED);
    }

    /** Cuts work down for verbs, which runs in an emulated machine. */
    int scaled(int work) {
        return transport.equals("verbs") ? Math.ceilDiv(work, 15) : work;
    }

    /** A wait that would never end fails the test with what it waited for. */
    static Tutti.Builder over(String transport) {
        return Tutti.builder().set("transport", transport).set("job_timeout", "90s");
    }

    /** Runs ranks that meet as processes would, so that each has its own builder, and one's failure aborts nobody. */
    static void separately(int size, IntFunction<Tutti.Builder> builders, Tutti.RankAction program) throws Exception {
        String address = Ports.freeAddress();
        together(size, rank -> {
            try (Job job = builders.apply(rank)
                    .rendezvous(new Rendezvous(rank, size, address, "secret"))
                    .join()) {
                program.run(job.world());
            }
        });
    }

    interface Numbered {
        void run(int number) throws Exception;
    }

    static void together(int threads, Numbered action) throws Exception {
        try (ExecutorService executor = Executors.newCachedThreadPool()) {
            List<Future<?>> futures = new ArrayList<>();
            for (int i = 0; i < threads; i++) {
                int number = i;
                futures.add(executor.submit(() -> {
                    action.run(number);
                    return null;
                }));
            }
            for (Future<?> future : futures) {
                future.get();
            }
        }
    }

    /** Runs a job, each of whose ranks exposes so many zero bytes, and frees the window at the end. */
    void run(int ranks, int bytes, Program program) {
        over(transport).execute(ranks, world -> {
            Exposed exposed = expose(world, bytes);
            program.run(world, exposed);
            exposed.window.free();
        });
    }

    Exposed expose(Communicator world, int bytes) {
        MemorySegment own = kind == Kind.HEAP
                ? MemorySegment.ofArray(new byte[bytes])
                : Arena.ofAuto().allocate(bytes, 8);
        Window window = switch (kind) {
            case HEAP, NATIVE -> world.createWindow(Data.of(own));
            case ALLOCATED -> world.allocateWindow(bytes, 1);
            case SHARED -> world.allocateSharedWindow(bytes, 1);
            case DYNAMIC -> world.createDynamicWindow();
        };
        long[] bases = new long[world.size()];
        world.allgather(Data.of(new long[] {kind == Kind.DYNAMIC ? window.attach(Data.of(own)) : 0}), Data.of(bases));
        boolean allocated = kind == Kind.ALLOCATED || kind == Kind.SHARED;
        return new Exposed(
                window,
                allocated ? window.segment() : own,
                LongStream.of(bases).boxed().toList());
    }

    @Override
    public String toString() {
        return kind + " over " + transport;
    }
}
