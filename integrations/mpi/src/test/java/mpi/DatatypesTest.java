package mpi;

import static mpi.MPI.BYTE;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DatatypesTest extends Ranked {
    private static List<Integer> figures(Datatype type) throws MPIException {
        return List.of(type.getSize(), type.getLb(), type.getExtent(), type.getTrueLb(), type.getTrueExtent());
    }

    private int[] picked(Datatype type) throws MPIException {
        int[] picked = new int[type.getSize()];
        world.sendRecv(ints(12, i -> i), 1, committed(type), rank, 0, picked, picked.length, INT, rank, 0);
        return picked;
    }

    @Test
    void figuresCountBaseElements() throws Exception {
        assertThat(figures(DOUBLE)).containsExactly(1, 0, 1, 0, 1);
        assertThat(figures(MPI.DOUBLE_COMPLEX)).containsExactly(2, 0, 2, 0, 2);
        assertThat(figures(MPI.DOUBLE_INT)).containsExactly(12, 0, 16, 0, 12);
        assertThat(figures(MPI.SHORT_INT)).containsExactly(6, 0, 8, 0, 8);
        assertThat(figures(Datatype.createResized(Datatype.createVector(2, 1, 4, INT), 0, 4)))
                .containsExactly(2, 0, 1, 0, 5);
        assertThat(figures(Datatype.createVector(3, 1, -2, DOUBLE))).containsExactly(3, -4, 5, -4, 5);
        assertThat(figures(Datatype.createContiguous(0, INT))).containsOnly(0);
        assertThat(figures(
                        Datatype.createStruct(new int[] {1, 1}, new int[] {0, 8}, new Datatype[] {DOUBLE, MPI.CHAR})))
                .containsExactly(10, 0, 16, 0, 10);
    }

    @Test
    void elementsAreCountedThroughAnyNumberOfDupsAndResizes() throws Exception {
        Datatype pair = Datatype.createStruct(new int[] {1, 1}, new int[] {0, 8}, new Datatype[] {DOUBLE, INT});
        Datatype type = Datatype.createContiguous(3, pair);
        for (int i = 0; i < 20_000; i++) {
            type = Datatype.createResized(type.dup(), 0, 48);
        }
        Status status = world.recv(new int[0], 0, INT, PROC_NULL, 0);
        status.setElements(type, 9);
        assertThat(status.getCount(BYTE)).isEqualTo(4 * 12 + 8);
        assertThat(status.getElements(type)).isEqualTo(9);
    }

    @Test
    void eachConstructorPicksItsElements() throws Exception {
        assertThat(picked(Datatype.createContiguous(2, INT))).containsExactly(0, 1);
        assertThat(picked(Datatype.createVector(2, 2, 3, INT))).containsExactly(0, 1, 3, 4);
        assertThat(picked(Datatype.createHVector(2, 1, 20, INT))).containsExactly(0, 5);
        assertThat(picked(Datatype.createIndexed(new int[] {1, 0, 2}, new int[] {7, 99, 2}, INT)))
                .containsExactly(7, 2, 3);
        assertThat(picked(Datatype.createHIndexed(new int[] {1, 1}, new int[] {8, 4}, INT)))
                .containsExactly(2, 1);
    }

    @Test
    void aPartialElementHasNoCountButHasElements() throws Exception {
        Datatype mixed =
                committed(Datatype.createStruct(new int[] {2, 1}, new int[] {0, 8}, new Datatype[] {INT, DOUBLE}));
        Status status = world.sendRecv(new byte[20], 20, BYTE, rank, 0, new byte[32], 2, mixed, rank, 0);
        assertThat(List.of(status.getCount(mixed), status.getElements(mixed), status.getElements(DOUBLE)))
                .containsExactly(UNDEFINED, 4, UNDEFINED);
        assertThat(status.getCount(Datatype.createContiguous(0, INT))).isZero();
        status.setElements(mixed, 5);
        assertThat(status.getCount(BYTE)).isEqualTo(24);
        status.setElementsX(INT, new Count(1L << 32));
        assertThat(status.getElementsX(INT)).isEqualTo(new Count(1L << 32)).isGreaterThan(new Count(1));
        assertThat(status.getCount(INT)).isEqualTo(UNDEFINED);
        status.setCancelled(true);
        assertThat(status.isCancelled()).isTrue();
    }

    @Test
    void aDuplicateKeepsAttributesAndOutlivesItsOriginal() throws Exception {
        Datatype pair = committed(Datatype.createContiguous(2, INT));
        int key = Datatype.createKeyval();
        pair.setAttr(key, "kept");
        pair.setName("pair");
        Datatype copy = pair.clone();
        assertThat(List.of(INT.getName(), pair.getName(), copy.getName())).containsExactly("MPI_INT", "pair", "");
        pair.free();
        assertThat(pair.isNull()).isTrue();
        assertThat(copy.getAttr(key)).isEqualTo("kept");
        copy.deleteAttr(key);
        assertThat(copy.getAttr(key)).isNull();
        Datatype.freeKeyval(key);
        world.send(new int[2], 1, copy, PROC_NULL, 0);
        fails(MPI.ERR_OTHER, () -> copy.getAttr(key));
        fails(MPI.ERR_TYPE, pair::getSize);
        fails(MPI.ERR_TYPE, INT::free);
        fails(MPI.ERR_COUNT, () -> Datatype.createContiguous(-1, INT));
        fails(MPI.ERR_ARG, () -> Datatype.createVector(1, -1, 1, INT));
    }

    private static final class Sample extends Struct {
        final int flag = addByte();
        final int letters = addChar(2);
        final int level = addShort();
        final int id = setOffset(8).addInt();
        final int weight = addFloat();
        final int stamp = addLong();
        final int place = addDouble(2);
        final int bests = addStruct(MPI.int2, 2);
        final int waves = addData(MPI.FLOAT_COMPLEX, 2);

        Sample() throws MPIException {}

        @Override
        protected View newData() {
            return new View();
        }

        final class View extends Struct.Data {
            void fill(int seed) throws MPIException {
                putByte(flag, (byte) seed);
                putChar(letters, 1, 'z');
                putShort(level, (short) -seed);
                putInt(id, seed + 1);
                putFloat(weight, 0.5f);
                putLong(stamp, 1L << 40);
                putDouble(place, 1, 2.5);
                Int2.Data best = getData(MPI.int2, bests, 1);
                best.putIndex(seed + 2);
                FloatComplex.get(getBuffer(MPI.FLOAT_COMPLEX, waves, 1)).putImag(-1);
            }

            List<Object> values() {
                Int2.Data best = getData(MPI.int2, bests, 1);
                return List.of(
                        getByte(flag),
                        getChar(letters, 1),
                        getShort(level),
                        getInt(id),
                        getFloat(weight),
                        getLong(stamp),
                        getDouble(place, 1),
                        best.getIndex(),
                        getBuffer(MPI.FLOAT_COMPLEX, waves).getFloat(12));
            }
        }
    }

    @Test
    void aStructTravelsFieldByField() throws Exception {
        Sample sample = new Sample();
        assertThat(List.of(sample.id, sample.stamp, sample.waves, sample.getExtent()))
                .containsExactly(8, 16, 56, 72);
        ByteBuffer out = MPI.newByteBuffer(2 * sample.getExtent());
        Sample.View second = sample.getData(out, 1);
        second.fill(rank);
        byte[] in = new byte[sample.getExtent()];
        world.sendRecv(second.getBuffer(), 1, sample.getType(), next, 0, in, 1, sample.getType(), previous, 0);
        Sample.View received = sample.getData(in);
        assertThat(received.values())
                .containsExactly(
                        (byte) previous, 'z', (short) -previous, previous + 1, 0.5f, 1L << 40, 2.5, previous + 2, -1f);
        assertThatThrownBy(sample::addInt).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> new Sample().setOffset(4)).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void pairsFindTheLeastRankWithTheBestValue() throws Exception {
        ByteBuffer buffer = MPI.newByteBuffer(32);
        DoubleInt.Data doubles = MPI.doubleInt.getData(buffer, 1);
        doubles.putValue(rank % 2 + 0.5);
        doubles.putIndex(rank);
        world.allReduce(buffer, 2, MPI.DOUBLE_INT, MPI.MAXLOC);
        assertThat(List.of(doubles.getValue(), doubles.getIndex())).isEqualTo(List.of(1.5, 1));
        LongInt.Data longs = MPI.longInt.getData(buffer);
        longs.putValue(-rank);
        longs.putIndex(rank);
        world.allReduce(buffer, 1, MPI.longInt.getType(), MPI.MINLOC);
        assertThat(List.of(longs.getValue(), longs.getIndex())).isEqualTo(List.of(-3L, 3));
        FloatInt.Data floats = MPI.floatInt.getData(buffer);
        floats.putValue(2);
        floats.putIndex(9 - rank);
        world.allReduce(buffer, 1, MPI.FLOAT_INT, MPI.MINLOC);
        assertThat(List.of(floats.getValue(), floats.getIndex())).isEqualTo(List.of(2f, 6));
        byte[] array = new byte[8];
        ShortInt.Data shorts = MPI.shortInt.getData(array);
        shorts.putValue((short) rank);
        shorts.putIndex(70_000 + rank);
        world.allReduce(array, 1, MPI.SHORT_INT, MPI.MAXLOC);
        assertThat(List.of(shorts.getValue(), shorts.getIndex())).isEqualTo(List.of((short) 3, 70_003));
    }

    @Test
    void complexNumbersMultiply() throws Exception {
        double[] doubles = new double[4];
        DoubleComplex second = DoubleComplex.get(doubles, 1);
        second.putReal(1);
        second.putImag(1);
        world.allReduce(second.getBuffer(), 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
        assertThat(doubles).containsExactly(0, 0, -4, 0);
        FloatBuffer floats = MPI.newFloatBuffer(2);
        FloatComplex.get(floats).putImag(rank);
        world.allReduce(floats, 1, MPI.FLOAT_COMPLEX, SUM);
        assertThat(List.of(
                        FloatComplex.get(floats).getReal(),
                        FloatComplex.get(floats).getImag()))
                .containsExactly(0f, 6f);
    }

    @Test
    void eachPredefinedOpIsItsNamesake() throws Exception {
        Map<Op, Integer> ofSixAndThree = Map.of(
                MPI.MAX, 6, MPI.MIN, 3, SUM, 9, MPI.PROD, 18, MPI.LAND, 1, MPI.BAND, 2, MPI.LOR, 1, MPI.BOR, 7,
                MPI.LXOR, 0, MPI.BXOR, 5);
        for (Map.Entry<Op, Integer> each : ofSixAndThree.entrySet()) {
            int[] result = {3};
            Comm.reduceLocal(direct(6), result, 1, INT, each.getKey());
            assertThat(result).containsExactly(each.getValue());
        }
        fails(MPI.ERR_OP, SUM::free);
    }

    @Test
    void aUserFunctionOnArraysIsAppliedInRankOrder() throws Exception {
        Op digits = new Op(
                new UserFunction() {
                    @Override
                    public void call(Object in, Object inOut, int count, Datatype type) {
                        assertThat(type).isSameAs(MPI.LONG);
                        long[] right = (long[]) inOut;
                        Arrays.setAll(right, i -> Long.parseLong(((long[]) in)[i] + "" + right[i]));
                    }
                },
                false);
        long[] numbers = {rank + 1, 9 - rank};
        world.allReduce(numbers, 2, MPI.LONG, digits);
        assertThat(numbers).containsExactly(1234, 9876);
        assertThat(digits.isCommutative()).isFalse();
        digits.free();
        assertThat(digits.isNull()).isTrue();
        fails(MPI.ERR_OP, () -> world.allReduce(numbers, 2, MPI.LONG, digits));
    }

    @Test
    void aUserFunctionOnBuffersSeesWholeRecords() throws Exception {
        Op add = new Op(
                new UserFunction() {
                    @Override
                    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype type) throws MPIException {
                        for (int i = 0; i < count; i++) {
                            DoubleInt.Data left = MPI.doubleInt.getData(in, i);
                            DoubleInt.Data right = MPI.doubleInt.getData(inOut, i);
                            right.putIndex(left.getIndex() + right.getIndex());
                        }
                    }
                },
                true);
        ByteBuffer records = MPI.newByteBuffer(3000 * 16);
        DoubleInt.Data last = MPI.doubleInt.getData(records, 2999);
        last.putIndex(rank);
        world.iAllReduce(records, 3000, MPI.DOUBLE_INT, add).waitFor();
        assertThat(last.getIndex()).isEqualTo(6);
    }

    @Test
    void slicesShareTheirMemoryFromAnIndexOn() throws Exception {
        byte[] bytes = new byte[3];
        char[] chars = new char[3];
        short[] shorts = new short[3];
        long[] longs = new long[3];
        float[] floats = new float[3];
        double[] doubles = new double[3];
        MPI.slice(MPI.slice(bytes, 1), 1).put((byte) 1);
        MPI.slice(MPI.slice(chars, 1), 1).put('a');
        MPI.slice(MPI.slice(shorts, 1), 1).put((short) 2);
        MPI.slice(MPI.slice(longs, 1), 1).put(3);
        MPI.slice(MPI.slice(floats, 1), 1).put(4);
        MPI.slice(MPI.slice(doubles, 1).limit(0), 1).put(5);
        assertThat(List.of(bytes[2], chars[2], shorts[2], longs[2], floats[2], doubles[2]))
                .isEqualTo(List.of((byte) 1, 'a', (short) 2, 3L, 4f, 5.0));
        assertThat(List.of(
                        MPI.slice(MPI.newByteBuffer(2), 1).order(),
                        MPI.newCharBuffer(1).order(),
                        MPI.newShortBuffer(1).order(),
                        MPI.newLongBuffer(1).order(),
                        MPI.newDoubleBuffer(1).order()))
                .containsOnly(ByteOrder.nativeOrder());
    }

    /** Open MPI gives these figures for the same struct in C. */
    @Test
    void aStructsFieldsFollowEachOtherAndOnlyItsEndIsPadded() throws MPIException {
        Struct struct = new Struct() {
            @Override
            protected Data newData() {
                return new Data() {};
            }
        };
        assertThat(new int[] {struct.addByte(), struct.addDouble(), struct.addInt(3), struct.addChar()})
                .containsExactly(0, 1, 9, 21);
        assertThat(new int[] {struct.getType().getSize(), struct.getExtent()}).containsExactly(23, 24);
    }
}
