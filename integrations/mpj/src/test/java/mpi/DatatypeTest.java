package mpi;

import static mpi.Ranks.ints;
import static mpi.Ranks.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DatatypeTest {
    private static int[] figures(Datatype type) {
        type.Commit();
        return ints(type.Size(), type.Lb(), type.Ub(), type.Extent());
    }

    private static Datatype struct(int[] displacements, Datatype... types) {
        return Datatype.Struct(Arrays.stream(displacements).map(_ -> 1).toArray(), displacements, types);
    }

    @Test
    void figuresCountArrayElements() {
        assertThat(figures(MPI.DOUBLE)).containsExactly(1, 0, 1, 1);
        assertThat(figures(Datatype.Contiguous(3, MPI.INT2))).containsExactly(6, 0, 6, 6);
        assertThat(figures(Datatype.Vector(3, 2, 5, MPI.INT2))).containsExactly(12, 0, 24, 24);
        assertThat(figures(Datatype.Hvector(3, 2, 5, MPI.INT2))).containsExactly(12, 0, 14, 14);
        assertThat(figures(Datatype.Vector(2, 1, -3, MPI.INT))).containsExactly(2, -3, 1, 4);
        assertThat(figures(Datatype.Indexed(ints(1, 2), ints(5, 1), MPI.INT2))).containsExactly(6, 2, 12, 10);
        assertThat(figures(Datatype.Hindexed(ints(1, 0), ints(5, 99), MPI.INT2)))
                .containsExactly(2, 5, 7, 2);
        assertThat(figures(Datatype.Contiguous(0, MPI.INT))).containsExactly(0, 0, 0, 0);
        assertThat(ints(MPI.DOUBLE2.getByteSize(), MPI.DOUBLE2.getType())).containsExactly(16, 8);
    }

    @Test
    void markersSetTheBoundsOfAllThatIsBuiltOnThem() {
        Datatype marked = struct(ints(-3, 0, 6), MPI.LB, MPI.INT, MPI.UB);
        assertThat(figures(marked)).containsExactly(1, -3, 6, 9);
        assertThat(figures(Datatype.Contiguous(2, marked))).containsExactly(2, -3, 15, 18);
        assertThat(figures(struct(ints(0, 50, -50), marked, MPI.INT, MPI.INT))).containsExactly(3, -3, 6, 9);
        assertThat(figures(struct(ints(0, 2), Datatype.Contiguous(4, MPI.INT), MPI.UB)))
                .containsExactly(4, 0, 2, 2);
    }

    @Test
    void derivedTypesPickTheirElements() {
        int[] all = IntStream.range(0, 20).toArray();
        Ranks.run(
                1,
                (world, _) -> Map.of(
                                Datatype.Vector(2, 2, 3, MPI.INT), ints(4, 5, 7, 8, 9, 10, 12, 13),
                                Datatype.Vector(2, 1, -3, MPI.INT), ints(4, 1, 8, 5),
                                Datatype.Indexed(ints(1, 1), ints(1, 0), MPI.INT), ints(5, 4, 7, 6),
                                struct(ints(-3, 1, 6), MPI.LB, MPI.INT, MPI.UB), ints(5, 14),
                                Datatype.Indexed(ints(), ints(), MPI.INT), ints())
                        .forEach((type, picked) -> {
                            int[] received = new int[picked.length];
                            world.Sendrecv(all, 4, 2, type, 0, 0, received, 0, picked.length, MPI.INT, 0, 0);
                            assertThat(received).isEqualTo(picked);
                        }));
    }

    @Test
    void itemsWithoutElementsAreCountedAsMpjExpressDoes() {
        Datatype empty = Datatype.Contiguous(0, MPI.INT);
        Ranks.run(1, (world, _) -> {
            Status status = world.Sendrecv(ints(1), 0, 100, empty, 0, 0, ints(1), 0, 100, empty, 0, 0);
            assertThat(ints(status.Get_count(empty), status.Get_elements(empty)))
                    .containsExactly(100, MPI.UNDEFINED);
        });
    }

    @Test
    void impossibleTypesAreRefused() {
        refused("cannot mix", () -> struct(ints(0, 1), MPI.INT, MPI.DOUBLE));
        refused("negative", () -> Datatype.Contiguous(-1, MPI.INT));
        refused("needs a displacement", () -> Datatype.Indexed(ints(1), ints(), MPI.INT));
        refused("more than an array holds", () -> Datatype.Contiguous(Integer.MAX_VALUE, MPI.INT2));
    }

    @Test
    void packedBytesCarryPrimitivesAndObjects() {
        Ranks.run(1, (world, _) -> {
            byte[] packed = new byte[200];
            int end = world.Pack(ints(1, 2, 3), 0, 1, Datatype.Vector(2, 1, 2, MPI.INT), packed, 0);
            assertThat(end).isLessThanOrEqualTo(world.Pack_size(2, MPI.INT));
            end = world.Pack(new String[] {"s"}, 0, 1, MPI.OBJECT, packed, end);
            byte[] came = new byte[200];
            assertThat(world.Sendrecv(packed, 0, end, MPI.PACKED, 0, 0, came, 0, 200, MPI.PACKED, 0, 0).count)
                    .isEqualTo(end);
            int[] numbers = new int[2];
            String[] text = new String[1];
            assertThat(world.Unpack(came, world.Unpack(came, 0, numbers, 0, 2, MPI.INT), text, 0, 1, MPI.OBJECT))
                    .isEqualTo(end);
            assertThat(numbers).containsExactly(1, 3);
            assertThat(text).containsExactly("s");
            refused("packed buffer", () -> world.Pack(numbers, 0, 2, MPI.INT, packed, 196));
            refused("packed buffer", () -> world.Unpack(packed, 196, numbers, 0, 2, MPI.INT));
        });
    }

    @Test
    void packingFromTheStartAgainReplacesWhatABufferHeld() {
        Ranks.run(1, (world, _) -> {
            mpjbuf.Buffer out = new mpjbuf.Buffer(64);
            mpjbuf.Buffer in = new mpjbuf.Buffer(64);
            for (int round = 0; round < 3; round++) {
                int end = world.Pack(ints(round), 0, 1, MPI.INT, out, 0);
                world.Sendrecv(out, 0, end, MPI.PACKED, 0, 0, in, 0, end, MPI.PACKED, 0, 0);
                int[] number = {-1};
                world.Unpack(in, 0, number, 0, 1, MPI.INT);
                assertThat(number).containsExactly(round);
            }
            refused("packed buffer", () -> world.Pack(ints(1), 0, 1, MPI.INT, out, 5));
            assertThat(out.getStaticBuffer().getCapacity()).isEqualTo(64);
        });
    }

    @Test
    void sectionsTellTheirTypeAndLength() {
        mpjbuf.Buffer buffer = new mpjbuf.Buffer(1);
        buffer.putSectionHeader(mpjbuf.Type.INT);
        buffer.write(ints(0, 1, 2), 1, 2);
        buffer.write(ints(3), 0, 1);
        buffer.putSectionHeader(mpjbuf.Type.DOUBLE);
        buffer.write(new double[] {0.5}, 0, 1);
        buffer.commit();

        int[] numbers = new int[4];
        double[] fraction = new double[1];
        assertThat(buffer.getSectionHeader()).isEqualTo(mpjbuf.Type.INT);
        buffer.read(numbers, 1, buffer.getSectionSize());
        assertThat(buffer.getSectionHeader()).isEqualTo(mpjbuf.Type.DOUBLE);
        buffer.read(fraction, 0, buffer.getSectionSize());
        assertThat(numbers).containsExactly(0, 1, 2, 3);
        assertThat(fraction).containsExactly(0.5);

        buffer.clear();
        buffer.write(new long[1], 0, 1);
        assertThatThrownBy(buffer::getSectionHeader).hasMessageContaining("No section");
    }

    @Test
    void aBufferGrowsAndIsSentAndBroadcastWhole() {
        Ranks.run(3, (world, rank) -> {
            mpjbuf.Buffer buffer = new mpjbuf.Buffer(mpjbuf.BufferFactory.create(8), MPI.SEND_OVERHEAD, 8);
            if (rank == 0) {
                int end = world.Pack(
                        new String[] {"s"}, 0, 1, MPI.OBJECT, buffer, world.Pack(ints(5), 0, 1, MPI.INT, buffer, 0));
                buffer.commit();
                world.Send(buffer, 0, end, MPI.PACKED, 1, 0);
            } else if (rank == 1) {
                world.Recv(buffer, 0, 8, MPI.PACKED, 0, 0);
            }
            world.Bcast(buffer, 0, 8, MPI.PACKED, 1);
            world.Sendrecv_replace(buffer, 0, 8, MPI.PACKED, rank, 0, rank, 0);
            int[] number = new int[1];
            String[] text = new String[1];
            world.Unpack(buffer, world.Unpack(buffer, 0, number, 0, 1, MPI.INT), text, 0, 1, MPI.OBJECT);
            assertThat(number[0] + text[0]).isEqualTo("5s");
            refused("packed buffer", () -> world.Unpack(buffer, 0, number, 0, 1, MPI.INT));
        });
    }

    @Test
    void typesNestUpToTheLimitAndNoDeeper() {
        Datatype type = MPI.INT;
        for (int i = 1; i <= 256; i++) {
            type = Datatype.Struct(new int[] {1, 1}, new int[] {0, 2 * i}, new Datatype[] {type, MPI.INT});
        }
        Datatype deepest = type;
        assertThat(deepest.Size()).isEqualTo(257);
        assertThatThrownBy(() -> Datatype.Contiguous(2, deepest))
                .isInstanceOf(MPIException.class)
                .hasMessageContaining("more than 256 levels");
        assertThatThrownBy(() -> Datatype.Indexed(new int[] {1}, new int[] {0}, deepest))
                .isInstanceOf(MPIException.class)
                .hasMessageContaining("more than 256 levels");
    }
}
