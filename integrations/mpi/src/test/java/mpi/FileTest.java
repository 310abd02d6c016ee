package mpi;

import static mpi.MPI.BYTE;
import static mpi.MPI.INT;
import static mpi.MPI.MODE_CREATE;
import static mpi.MPI.MODE_DELETE_ON_CLOSE;
import static mpi.MPI.MODE_RDONLY;
import static mpi.MPI.MODE_RDWR;
import static mpi.MPI.MODE_WRONLY;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FileTest extends Ranked {
    private interface Call {
        Status run(long offset, IntBuffer buffer) throws MPIException;
    }

    private String newName() throws MPIException {
        long[] number = {new Random().nextLong(Long.MAX_VALUE)};
        world.bcast(number, 1, MPI.LONG, 0);
        return Path.of(System.getProperty("java.io.tmpdir"), "mpi-file-" + number[0])
                .toString();
    }

    private File scratch() throws MPIException {
        return new File(world, newName(), MODE_CREATE | MODE_RDWR | MODE_DELETE_ON_CLOSE);
    }

    @Test
    void everyFormWithAnOffsetOrAnOwnPointerMovesItsColumn() throws Exception {
        File file = scratch();
        Datatype column = committed(Datatype.createResized(INT, 0, 4 * SIZE));
        file.setView(4L * rank, INT, column, "native");
        column.free();
        List<Call> writes = List.of(
                (_, b) -> file.write(b, 2, INT),
                (_, b) -> file.iWrite(b, 2, INT).waitStatus(),
                (_, b) -> file.writeAll(b, 2, INT),
                (_, b) -> file.iWriteAll(b, 2, INT).waitStatus(),
                (_, b) -> {
                    file.writeAllBegin(b, 2, INT);
                    return file.writeAllEnd(b);
                },
                (at, b) -> file.writeAt(at, b, 2, INT),
                (at, b) -> file.iWriteAt(at, b, 2, INT).waitStatus(),
                (at, b) -> file.writeAtAll(at, b, 2, INT),
                (at, b) -> file.iWriteAtAll(at, b, 2, INT).waitStatus(),
                (at, b) -> {
                    file.writeAtAllBegin(at, b, 2, INT);
                    return file.writeAtAllEnd(b);
                });
        List<Call> reads = List.of(
                (_, b) -> file.read(b, 2, INT),
                (_, b) -> file.iRead(b, 2, INT).waitStatus(),
                (_, b) -> file.readAll(b, 2, INT),
                (_, b) -> file.iReadAll(b, 2, INT).waitStatus(),
                (_, b) -> {
                    file.readAllBegin(b, 2, INT);
                    return file.readAllEnd(b);
                },
                (at, b) -> file.readAt(at, b, 2, INT),
                (at, b) -> file.iReadAt(at, b, 2, INT).waitStatus(),
                (at, b) -> file.readAtAll(at, b, 2, INT),
                (at, b) -> file.iReadAtAll(at, b, 2, INT).waitStatus(),
                (at, b) -> {
                    file.readAtAllBegin(at, b, 2, INT);
                    return file.readAtAllEnd(b);
                });
        for (int row = 0; row < 20; row += 2) {
            IntBuffer values = direct(row * SIZE + rank, (row + 1) * SIZE + rank);
            assertThat(writes.get(row / 2).run(row, values).getCount(INT)).isEqualTo(2);
        }
        assertThat(file.getPosition()).isEqualTo(10);
        assertThat(file.getByteOffset(3)).isEqualTo(4L * (3 * SIZE + rank));
        file.sync();
        file.seek(-20, MPI.SEEK_END);
        for (int row = 0; row < 20; row += 2) {
            IntBuffer values = direct(-1, -1);
            assertThat(reads.get(row / 2).run(row, values).getCount(INT)).isEqualTo(2);
            assertThat(contents(values)).containsExactly(row * SIZE + rank, (row + 1) * SIZE + rank);
        }
        FileView view = file.getView();
        assertThat(List.of(view.getDisp(), view.getEType(), view.getFileType().getExtent(), view.getDataRep()))
                .containsExactly(4L * rank, INT, SIZE, "native");
        file.setView(0, BYTE, BYTE, "native");
        int[] all = new int[100];
        assertThat(file.read(all, 100, INT).getCount(INT)).isEqualTo(80);
        assertThat(all).isEqualTo(ints(100, i -> i < 80 ? i : 0));
        file.close();
    }

    @Test
    void everyFormWithTheSharedPointerTakesAPlaceOfItsOwn() throws Exception {
        File file = scratch();
        file.setView(0, INT, INT, "native");
        file.writeOrdered(new int[] {rank}, 1, INT);
        int[] second = {SIZE + rank};
        file.writeOrderedBegin(second, 1, INT);
        file.writeOrderedEnd(second);
        file.writeShared(new int[] {100}, 1, INT);
        file.iWriteShared(direct(100), 1, INT).waitFor();
        file.seekShared(-4 * SIZE, MPI.SEEK_CUR);
        int[] read = new int[1];
        file.readOrdered(read, 1, INT);
        assertThat(read).containsExactly(rank);
        file.readOrderedBegin(read, 1, INT);
        file.readOrderedEnd(read);
        assertThat(read).containsExactly(SIZE + rank);
        IntBuffer last = direct(0);
        file.readShared(read, 1, INT);
        file.iReadShared(last, 1, INT).waitFor();
        assertThat(List.of(read[0], last.get(0))).containsOnly(100);
        file.setView(MPI.DISPLACEMENT_CURRENT, INT, INT, "native");
        assertThat(List.of(file.getView().getDisp(), file.getPositionShared())).containsExactly(16L * SIZE, 0L);
        file.close();
    }

    @Test
    void partsOfAnEtypeAreReadAndWritten() throws Exception {
        File file = scratch();
        file.setView(0, INT, INT, "native");
        if (rank == 0) {
            for (int written = 1; written <= 3; written++) {
                file.write(new byte[] {1, 2, 3}, 3, BYTE);
                assertThat(List.of(file.getPosition(), file.getSize())).containsExactly(written - 1L, 3L * written);
            }
        }
        file.sync();
        byte[] read = new byte[2];
        file.readAt(1, read, 2, BYTE);
        assertThat(read).containsExactly(2, 3);
        file.seek(-1, MPI.SEEK_END);
        file.seekShared(0, MPI.SEEK_END);
        assertThat(List.of(file.getPosition(), file.getPositionShared())).containsExactly(2L, 3L);
        assertThat(file.read(read, 2, BYTE).getCount(BYTE)).isOne();
        fails(MPI.ERR_ARG, () -> file.seek(-4, MPI.SEEK_END));
        fails(MPI.ERR_ARG, () -> file.readAt(-1, read, 1, BYTE));
        fails(MPI.ERR_ARG, () -> file.readAt(1L << 62, read, 1, BYTE));
        file.close();
    }

    @Test
    void external32IsBigEndian() throws Exception {
        File file = scratch();
        Datatype record = committed(
                Datatype.createStruct(new int[] {1, 2}, new int[] {0, 16}, new Datatype[] {MPI.DOUBLE_INT, MPI.SHORT}));
        ByteBuffer memory = MPI.newByteBuffer(24);
        memory.putDouble(0, 1.5).putInt(8, rank).putShort(16, (short) 3).putShort(18, (short) 4);
        file.setView(16L * rank, BYTE, BYTE, "external32");
        file.writeAll(memory, 1, record);
        ByteBuffer stored = ByteBuffer.allocate(16).order(ByteOrder.BIG_ENDIAN);
        file.readAt(0, stored, 16, BYTE);
        assertThat(stored)
                .isEqualTo(ByteBuffer.allocate(16)
                        .putDouble(1.5)
                        .putInt(rank)
                        .putShort((short) 3)
                        .putShort((short) 4)
                        .flip());
        ByteBuffer again = MPI.newByteBuffer(24);
        Request.waitAll(new Request[] {file.iReadAt(0, again, 1, record)});
        assertThat(again).isEqualTo(memory);
        file.close();
    }

    @Test
    void propertiesAndErrorClassesAreOpenMpis() throws Exception {
        String name = newName();
        fails(MPI.ERR_NO_SUCH_FILE, () -> new File(world, name, MODE_RDONLY));
        fails(MPI.ERR_NO_SUCH_FILE, () -> File.delete(name));
        fails(MPI.ERR_AMODE, () -> new File(world, name, MODE_CREATE));
        fails(MPI.ERR_AMODE, () -> new File(world, name, MODE_CREATE | MODE_RDONLY));
        fails(MPI.ERR_BAD_FILE, () -> new File(world, ".", MODE_RDWR));
        Info hints = new Info();
        hints.set("striping_factor", "4");
        File file = new File(world, name, MODE_CREATE | MODE_WRONLY, hints);
        fails(MPI.ERR_FILE_EXISTS, () -> new File(world, name, MODE_CREATE | MPI.MODE_EXCL | MODE_WRONLY));
        fails(MPI.ERR_ACCESS, () -> file.read(new int[1], 1, INT));
        fails(MPI.ERR_COUNT, () -> file.write(new int[1], -1, INT));
        fails(MPI.ERR_ARG, () -> file.seek(0, 5));
        fails(MPI.ERR_ARG, () -> file.setView(0, INT, MPI.SHORT, "native"));
        fails(MPI.ERR_TYPE, () -> file.setView(0, INT, Datatype.createContiguous(2, INT), "native"));
        fails(MPI.ERR_UNSUPPORTED_DATAREP, () -> file.setView(0, INT, INT, "ebcdic"));
        fails(MPI.ERR_REQUEST, () -> file.writeAllEnd(new int[1]));
        assertThat(file.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
        assertThat(file.getInfo().get("striping_factor")).isEqualTo("4");
        assertThat(List.of(file.getAMode(), file.getGroup().getRank(), file.getTypeExtent(MPI.DOUBLE_COMPLEX)))
                .containsExactly(MODE_CREATE | MODE_WRONLY, rank, 2);
        file.setAtomicity(true);
        assertThat(file.getAtomicity()).isTrue();
        file.preallocate(30);
        file.setSize(20);
        file.close();
        fails(MPI.ERR_FILE, file::getSize);

        File again = new File(world, name, MODE_RDONLY | MPI.MODE_APPEND);
        assertThat(List.of(again.getSize(), again.getPosition(), again.getPositionShared()))
                .containsOnly(20L);
        fails(MPI.ERR_READ_ONLY, () -> again.write(new int[1], 1, INT));
        again.close();
        if (rank == 0) {
            File.delete(name);
            assertThat(Files.exists(Path.of(name))).isFalse();
        }
    }
}
