package dev.tutti.system.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.BadArgumentException;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Group;
import dev.tutti.Op;
import dev.tutti.TuttiException;
import dev.tutti.Window;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

class RefusalsTest {
    private static final Data ONE = Data.of(new long[] {1});
    private static final Data TWO = Data.of(new long[] {1, 1});

    private static void refused(String argument, String words, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOf(BadArgumentException.class)
                .hasMessageStartingWith(argument + ": ")
                .hasMessageContaining(words);
    }

    private static void fails(String words, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(TuttiException.class).hasMessageContaining(words);
    }

    /** Returns every access to the long at a displacement. */
    private static List<ThrowingCallable> accesses(Window window, int target, long at) {
        Data result = Data.of(new long[1]);
        return List.of(
                () -> window.put(ONE, target, at),
                () -> window.get(result, target, at),
                () -> window.accumulate(ONE, target, at, Op.SUM),
                () -> window.getAccumulate(ONE, result, target, at, Op.SUM),
                () -> window.fetchAndOp(ONE, result, target, at, Op.SUM),
                () -> window.fetchAndOp(1, target, at, Op.SUM),
                () -> window.compareAndSwap(1, 0, target, at),
                () -> window.compareAndSwap(ONE, Data.of(new long[1]), result, target, at),
                () -> window.rput(ONE, target, at),
                () -> window.rget(result, target, at),
                () -> window.raccumulate(ONE, target, at, Op.SUM),
                () -> window.rgetAccumulate(ONE, result, target, at, Op.SUM));
    }

    @EverySetup
    void anAccessOutsideTheWindowThrowsAndChangesNothing(Setup setup) {
        setup.run(2, 16, (world, exposed) -> {
            Window window = exposed.window();
            int other = 1 - world.rank();
            long start = exposed.at(other, 0);
            window.fence();
            for (long at : new long[] {start - 1, start + 9, start + 16, Long.MAX_VALUE, Long.MIN_VALUE}) {
                accesses(window, other, at).forEach(call -> refused("displacement", "", call));
            }
            accesses(window, 2, start).forEach(call -> refused("target", "from 0 to 1", call));
            refused(
                    "displacement",
                    "spans 24 B",
                    () -> window.put(TWO, other, start, 1, Datatype.vector(2, 1, 2, Datatype.LONG)));
            refused(
                    "displacement",
                    "spans 16 B",
                    () -> window.put(TWO, other, start, 2, Datatype.resized(Datatype.LONG, 0, -8)));
            refused("count", "more bytes", () -> window.put(TWO, other, start, Long.MAX_VALUE, Datatype.LONG));
            window.fence();
            assertThat(List.of(exposed.word(0), exposed.word(1))).containsOnly(0L);
        });
    }

    @EveryPath
    void anAccessOutsideAnEpochThrowsAndChangesNothing(Setup setup) {
        setup.run(2, 8, (world, exposed) -> {
            Window window = exposed.window();
            int other = 1 - world.rank();
            Runnable allRefused =
                    () -> accesses(window, other, 0).forEach(call -> fails("no epoch open to rank " + other, call));
            allRefused.run();
            window.fence();
            window.closingFence();
            allRefused.run();
            window.fence();
            window.lock(world.rank());
            allRefused.run();
            window.unlock(world.rank());
            window.lockAll();
            window.unlockAll();
            allRefused.run();
            window.start(Group.of());
            allRefused.run();
            window.complete();
            window.fence();
            assertThat(exposed.word(0)).isZero();
        });
    }

    @EveryPath
    void aCallOutOfTurnNamesWhatIsMissing(Setup setup) {
        setup.run(2, 8, (_, exposed) -> {
            Window window = exposed.window();
            fails("no lock of rank 0", () -> window.unlock(0));
            fails("no lockAll", window::unlockAll);
            fails("no start", window::complete);
            fails("no post", window::await);
            fails("no post", window::test);
            fails("no epoch", () -> window.flush(0));
            fails("no fence, start or lock", window::flushAll);
            fails("createDynamicWindow", () -> window.attach(ONE));
            refused("origins", "which the window lacks", () -> window.post(Group.of(5)));
            window.lockShared(0);
            fails("already", () -> window.lock(0));
            fails("Call unlock first", window::fence);
            fails("Call unlock first", window::lockAll);
            fails("Call unlock first", window::free);
            window.unlock(0);
            window.post(Group.of());
            fails("Call await first", window::fence);
            window.await();
        });
    }

    @EveryTransport
    void detachedMemoryIsRefusedAlsoToARankThatHasUsedIt(String transport) {
        Setup.over(transport).execute(2, world -> {
            long[] first = new long[1];
            long[] second = new long[1];
            Window window = world.createDynamicWindow();
            long[] at = {window.attach(Data.of(first))};
            long mine = at[0];
            world.bcast(Data.of(at), 1);
            window.fence();
            if (world.rank() == 0) {
                window.put(ONE, 1, at[0]);
            }
            window.fence();
            window.detach(mine);
            window.attach(Data.of(second));
            refused("displacement", "no memory is attached", () -> window.detach(mine));
            window.fence();
            refused("displacement", "nothing attached", () -> window.put(ONE, 1, at[0]));
            window.free();
            assertThat(List.of(first[0], second[0])).containsExactly((long) world.rank(), 0L);
        });
    }

    @EveryTransport
    void buffersAndOpsThatDoNotFitAreRefused(String transport) {
        Setup.over(transport).execute(2, world -> {
            long[] memory = new long[4];
            Window window = world.createWindow(Data.of(memory));
            Data doubles = Data.of(new double[1]);
            Data readOnly = Data.of(ByteBuffer.allocate(8).asReadOnlyBuffer());
            window.fence();
            refused("origin", "does not fit", () -> window.put(TWO, 0, 0, 1, Datatype.LONG));
            refused("origin", "does not fit", () -> window.put(doubles, 0, 0, 1, Datatype.LONG));
            refused("type", "which holds long", () -> window.put(doubles, 0, 0));
            refused("result", "cannot take", () -> window.get(Data.of(new long[1]), 0, 0, 2, Datatype.LONG));
            refused("result", "read-only", () -> window.get(readOnly, 0, 0));
            refused("origin", "same elements", () -> window.accumulate(ONE, 0, 0, 2, Datatype.LONG, Op.SUM));
            refused("op", "constants", () -> window.accumulate(ONE, 0, 0, Op.ofLongs(Long::sum)));
            refused("op", "not defined", () -> window.accumulate(ONE, 0, 0, Op.MAXLOC));
            refused("compare", "same element", () -> window.compareAndSwap(ONE, doubles, Data.of(new long[1]), 0, 0));
            refused("displacement", "beyond any window", () -> window.put(ONE, 0, 1L << 61));
            refused("op", "accumulates", () -> world.allreduce(Data.of(new long[1]), Op.REPLACE));
            refused("op", "accumulates", () -> world.allreduce(Data.of(new long[1]), Op.NO_OP));
            refused("memory", "read-only", () -> world.createWindow(readOnly));
            refused("unit", "positive", () -> world.allocateWindow(8, 0));
            refused("bytes", "-1", () -> world.allocateWindow(-1, 1));
            fails("allocateWindow gives", window::segment);
            try (Arena arena = Arena.ofConfined()) {
                refused("origin", "Arena.ofShared()", () -> window.put(Data.of(arena.allocate(8)), 0, 0));
                refused("memory", "Arena.ofShared()", () -> world.createWindow(Data.of(arena.allocate(8))));
            }
            window.free();
            assertThat(memory).containsOnly(0);
        });
    }

    @EveryTransport
    void aWindowThatOneRankCannotMakeFailsOnAll(String transport) {
        Setup.over(transport).execute(2, world -> {
            fails(
                    "Rank 1 cannot make the window: it cannot allocate",
                    () -> world.allocateWindow(world.rank() == 1 ? 1L << 59 : 8, 1));
            fails(
                    "called createDynamicWindow",
                    () -> (world.rank() == 0 ? world.createDynamicWindow() : world.createWindow(Data.empty())).close());
            if (!transport.equals("shm")) {
                fails("shares no memory", () -> world.allocateSharedWindow(8, 1));
            }
            world.barrier();
        });
    }
}
