package mpi;

import static mpi.MPI.BYTE;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class WinTest extends Ranked {
    private Win window(Buffer memory, int size, int unit) throws MPIException {
        Win win = new Win(memory, size, unit, MPI.INFO_NULL, world);
        win.setErrhandler(MPI.ERRORS_RETURN);
        return win;
    }

    @Test
    void sizesAndUnitsCountElementsOfTheBuffer() throws Exception {
        for (IntBuffer memory : List.of(MPI.newIntBuffer(5), IntBuffer.allocate(5))) {
            Win win = window(memory, 4, 2);
            assertThat(List.of(win.getAttr(MPI.WIN_SIZE), win.getAttr(MPI.WIN_DISP_UNIT)))
                    .containsExactly(16, 8);
            win.fence(MPI.MODE_NOPRECEDE);
            win.put(direct(rank, 7), 2, INT, next, 1, 2, INT);
            win.accumulate(direct(rank), 1, INT, 0, 0, 1, INT, SUM);
            win.put(null, 1, INT, PROC_NULL, 0, 1, INT);
            fails(68, () -> win.put(direct(1), 1, INT, next, 2, 1, INT));
            fails(MPI.ERR_DISP, () -> win.put(direct(1), 1, INT, next, -1, 1, INT));
            fails(MPI.ERR_RANK, () -> win.put(direct(1), 1, INT, SIZE, 0, 1, INT));
            win.fence(0);
            IntBuffer read = direct(0, 0);
            win.get(read, 2, INT, 0, 0, 1, committed(Datatype.createVector(2, 1, 3, INT)));
            win.fence(MPI.MODE_NOSUCCEED);
            assertThat(contents(memory)).containsExactly(rank == 0 ? 6 : 0, 0, previous, 7, 0);
            assertThat(contents(read)).containsExactly(6, 7);
            fails(MPI.ERR_RMA_SYNC, () -> win.put(direct(1), 1, INT, next, 0, 1, INT));
            win.free();
            fails(MPI.ERR_WIN, () -> win.fence(0));
        }
    }

    @Test
    void aWindowExposesOnlyWhatItsBufferHas() throws Exception {
        IntBuffer memory = MPI.newIntBuffer(rank);
        Win win = window(memory, 3, 1);
        assertThat(win.getAttr(MPI.WIN_SIZE)).isEqualTo(12);
        win.fence(0);
        win.accumulate(direct(1), 1, INT, 1, 0, 3, INT, SUM);
        win.put(direct(7), 1, INT, 2, 1, 2, INT);
        win.get(null, 0, INT, 3, 0, 3, INT);
        fails(68, () -> win.put(direct(1), 1, INT, 0, 0, 1, INT));
        fails(68, () -> win.get(direct(1), 1, INT, 2, 2, 1, INT));
        win.fence(0);
        assertThat(contents(memory)).isEqualTo(new int[][] {{}, {SIZE}, {0, 7}, {0, 0, 0}}[rank]);
        win.free();
    }

    @Test
    void noLocksRefusesLocksWhileItIsSet() throws Exception {
        Win win = window(direct(0), 1, 1);
        assertThat(win.getInfo().get("no_locks")).isEqualTo("false");
        Info hints = new Info();
        for (String value : List.of("true", "1")) {
            hints.set("no_locks", value);
            win.setInfo(hints);
            fails(MPI.ERR_RMA_SYNC, () -> win.lock(MPI.LOCK_SHARED, 0, 0));
            fails(MPI.ERR_RMA_SYNC, () -> win.lock(MPI.LOCK_EXCLUSIVE, 0, 0));
            fails(MPI.ERR_RMA_SYNC, () -> win.lockAll(0));
        }
        hints.set("no_locks", "0");
        win.setInfo(hints);
        win.lockAll(0);
        win.unlockAll();
        win.free();
    }

    @Test
    void accessesToTheNullRankNeedNoBuffers() throws Exception {
        Win win = window(direct(0), 1, 1);
        IntBuffer kept = direct(7);
        win.lockAll(0);
        for (int count = 0; count < 3; count++) {
            win.put(null, count, INT, PROC_NULL, 0, 1, INT);
            win.get(null, count, INT, PROC_NULL, -1, 1, INT);
            win.accumulate(null, count, INT, PROC_NULL, 0, 1, INT, SUM);
            win.getAccumulate(null, count, INT, null, count, INT, PROC_NULL, 0, 1, INT, SUM);
            Request.waitAll(new Request[] {
                win.rPut(null, count, INT, PROC_NULL, 0, 1, INT),
                win.rGet(kept, count, INT, PROC_NULL, 0, 1, INT),
                win.rAccumulate(null, count, INT, PROC_NULL, 0, 1, INT, SUM),
                win.rGetAccumulate(null, count, INT, kept, count, INT, PROC_NULL, 0, 1, INT, SUM)
            });
        }
        win.fetchAndOp(null, null, BYTE, PROC_NULL, 0, SUM);
        win.compareAndSwap(null, null, null, BYTE, PROC_NULL, 0);
        win.compareAndSwap(direct(1), direct(0), kept, INT, PROC_NULL, 0);
        world.sendRecvReplace(null, 1, INT, PROC_NULL, 0, PROC_NULL, 0);
        fails(MPI.ERR_BUFFER, () -> win.compareAndSwap(null, null, null, INT, 0, 0));
        win.unlockAll();
        assertThat(kept.get(0)).isEqualTo(7);
        win.free();
    }

    @Test
    void atomicsHandOutEachTicketOnce() throws Exception {
        Win win = window(rank == 0 ? direct(0, -1) : null, rank == 0 ? 2 : 0, 1);
        IntBuffer ticket = direct(0);
        IntBuffer old = direct(0);
        win.lock(MPI.LOCK_SHARED, 0, 0);
        win.fetchAndOp(direct(1), ticket, INT, 0, 0, SUM);
        win.flushLocal(0);
        win.compareAndSwap(direct(rank), direct(-1), old, INT, 0, 1);
        win.flush(0);
        win.unlock(0);
        assertThat(List.of(sum(world, 1 << ticket.get(0)), sum(world, old.get(0) == -1 ? 1 : 0)))
                .containsExactly(15, 1);
        win.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
        win.getAccumulate(null, 0, MPI.DATATYPE_NULL, ticket, 1, INT, 0, 0, 1, INT, MPI.NO_OP);
        win.unlock(0);
        assertThat(ticket.get(0)).isEqualTo(SIZE);
        fails(MPI.ERR_LOCKTYPE, () -> win.lock(9, 0, 0));
        fails(MPI.ERR_RMA_SYNC, () -> win.unlock(0));
        fails(MPI.ERR_ASSERT, () -> win.fence(1024));
        win.free();
    }

    @Test
    void accessesWithRequestsMixWithOthers() throws Exception {
        Win win = window(direct(0), 1, 1);
        IntBuffer read = direct(0, 0);
        win.lockAll(MPI.MODE_NOCHECK);
        win.rPut(direct(5), 1, INT, next, 0, 1, INT).waitFor();
        win.flushAll();
        Request.waitAll(new Request[] {
            win.rAccumulate(direct(rank), 1, INT, next, 0, 1, INT, SUM),
            win.rGetAccumulate(direct(1), 1, INT, read, 1, INT, next, 0, 1, INT, MPI.REPLACE),
            world.iBarrier()
        });
        win.flushAll();
        assertThat(Request.waitAny(new Request[] {win.rGet(MPI.slice(read, 1), 1, INT, next, 0, 1, INT)}))
                .isZero();
        win.flushLocalAll();
        win.sync();
        win.unlockAll();
        assertThat(contents(read)).containsExactly(5 + rank, 1);
        win.free();
    }

    @Test
    void postAndStartPairNeighboursInAWindowOfEitherFlavor() throws Exception {
        for (int flavor : new int[] {Win.FLAVOR_PRIVATE, Win.FLAVOR_SHARED}) {
            IntBuffer memory = direct(-1);
            Win win = new Win(1, 1, MPI.INFO_NULL, world, rank == 0 ? MPI.newIntBuffer(0) : memory, flavor);
            win.post(win.getGroup().incl(new int[] {previous}), 0);
            win.start(win.getGroup().incl(new int[] {next}), 0);
            win.put(direct(rank), 1, INT, next, 0, 1, INT);
            win.complete();
            if (!win.test()) {
                win.waitFor();
            }
            assertThat(memory.get(0)).isEqualTo(rank == 0 ? -1 : previous);
            win.free();
        }
    }

    @Test
    void bytesInAWindowTakeAnyDatatypeAndIntsTakeBytes() throws Exception {
        ByteBuffer bytes = MPI.newByteBuffer(8);
        IntBuffer ints = direct(0);
        Win ofBytes = window(bytes, 8, 4);
        Win ofInts = window(ints, 1, 1);
        ofBytes.fence(0);
        ofInts.fence(0);
        ofBytes.accumulate(direct(rank), 1, INT, next, 1, 1, INT, SUM);
        ofInts.put(direct(rank), 4, BYTE, next, 0, 4, BYTE);
        ofBytes.fence(0);
        ofInts.fence(0);
        assertThat(List.of(bytes.getInt(4), ints.get(0))).containsOnly(previous);
        ofBytes.free();
        ofInts.free();
    }

    @Test
    void aDynamicWindowHasANameAttributesAndWhatIsAttached() throws Exception {
        Win win = new Win(MPI.INFO_NULL, world);
        assertThat(win.getErrhandler()).isSameAs(MPI.ERRORS_ARE_FATAL);
        win.setErrhandler(MPI.ERRORS_RETURN);
        IntBuffer memory = direct(1);
        win.attach(memory, 1);
        win.detach(memory);
        fails(MPI.ERR_BASE, () -> win.detach(memory));
        fails(MPI.ERR_SIZE, () -> win.attach(memory, -1));
        int key = Win.createKeyval();
        win.setAttr(key, "x");
        win.setName("halo");
        assertThat(List.of(win.getAttr(key), win.getName(), win.getAttr(MPI.WIN_BASE)))
                .containsExactly("x", "halo", 0L);
        Win.freeKeyval(key);
        win.free();
    }
}
