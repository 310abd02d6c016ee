package dev.tutti.testkit.buffers;

import dev.tutti.Datatype;
import dev.tutti.testkit.model.PredefinedType;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A datatype, and the offsets of its values as the kit works them out without the library. All figures count values,
 * not bytes.
 */
final class ModelDatatype {
    final Datatype type;
    final int[] offsets;
    final int extent;
    private final int lower;
    private final long unit;

    private ModelDatatype(Datatype type, int[] offsets, int lower, int extent, long unit) {
        this.type = type;
        this.offsets = offsets;
        this.lower = lower;
        this.extent = extent;
        this.unit = unit;
    }

    /** Returns so many values with no gaps. */
    static ModelDatatype plain(PredefinedType predefined, int values) {
        Datatype type = predefined.datatype;
        ModelDatatype one = new ModelDatatype(type, new int[1], 0, 1, predefined.extent);
        return values == 1 ? one : one.at(Datatype.contiguous(values, type), IntStream.range(0, values));
    }

    /** Returns a random type of so many values, two levels deep, whose elements do not overlap. */
    static ModelDatatype random(PredefinedType predefined, int values, SplittableRandom random) {
        int inner = divisor(values, random);
        ModelDatatype nested = plain(predefined, 1).repeated(inner, random).repeated(values / inner, random);
        return random.nextInt(8) == 0 ? nested.resized(nested.lower, -nested.extent) : nested;
    }

    /** Returns one column of a matrix, resized so that the next element is the next column. */
    static ModelDatatype column(PredefinedType predefined, int rows, int columns) {
        ModelDatatype one = plain(predefined, 1);
        return one.at(
                        Datatype.vector(rows, 1, columns, one.type),
                        IntStream.range(0, rows).map(row -> row * columns))
                .resized(0, 1);
    }

    static int divisor(int number, SplittableRandom random) {
        int[] divisors =
                IntStream.rangeClosed(1, number).filter(d -> number % d == 0).toArray();
        return divisors[random.nextInt(divisors.length)];
    }

    static int[] shuffled(int length, SplittableRandom random) {
        int[] order = new int[length];
        for (int i = 0; i < length; i++) {
            int other = random.nextInt(i + 1);
            order[i] = order[other];
            order[other] = i;
        }
        return order;
    }

    private ModelDatatype repeated(int copies, SplittableRandom random) {
        int length = divisor(copies, random);
        int blocks = copies / length;
        int pitch = length + random.nextInt(3);
        int stride = random.nextInt(4) == 0 ? -pitch : pitch;
        int shift = random.nextInt(-3, 3);
        int[] regular = IntStream.range(0, blocks).map(block -> block * stride).toArray();
        int[] scattered = Arrays.stream(shuffled(blocks, random))
                .map(slot -> slot * pitch + shift)
                .toArray();
        int[] lengths = IntStream.range(0, blocks).map(_ -> length).toArray();
        long[] bytes = Arrays.stream(scattered)
                .mapToLong(start -> start * unit * extent)
                .toArray();
        return switch (random.nextInt(9)) {
            case 0 -> at(Datatype.contiguous(copies, type), IntStream.range(0, copies));
            case 1 -> at(Datatype.vector(blocks, length, stride, type), runs(regular, length));
            case 2 -> at(Datatype.hvector(blocks, length, stride * unit * extent, type), runs(regular, length));
            case 3 -> at(Datatype.indexed(lengths, scattered, type), runs(scattered, length));
            case 4 -> at(Datatype.hindexed(lengths, bytes, type), runs(scattered, length));
            case 5 -> at(Datatype.indexedBlock(length, scattered, type), runs(scattered, length));
            case 6 -> {
                Datatype[] types = new Datatype[blocks];
                Arrays.fill(types, type);
                yield at(Datatype.struct(lengths, bytes, types), runs(scattered, length));
            }
            case 7 -> {
                ModelDatatype tight = at(Datatype.contiguous(copies, type), IntStream.range(0, copies));
                yield tight.resized(tight.lower - 1, tight.extent + 2);
            }
            default -> {
                int[] sizes = {blocks + 1, length + 1};
                Datatype box = Datatype.subarray(
                        sizes, new int[] {blocks, length}, new int[] {1, 1}, Datatype.Order.ROW_MAJOR, type);
                int[] rows = IntStream.rangeClosed(1, blocks)
                        .map(row -> row * sizes[1] + 1)
                        .toArray();
                ModelDatatype tight = at(box, runs(rows, length));
                // Its bounds are the whole array's, wherever its values lie; as an inner type it needs them around
                // those.
                yield lower == 0
                        ? new ModelDatatype(box, tight.offsets, 0, sizes[0] * sizes[1] * extent, unit)
                        : tight.resized(tight.lower, tight.extent);
            }
        };
    }

    /** Describes a type that holds copies of this one, at these multiples of its extent. */
    private ModelDatatype at(Datatype outer, IntStream places) {
        int[] slots = places.toArray();
        int[] all = Arrays.stream(slots)
                .flatMap(slot -> Arrays.stream(offsets).map(offset -> slot * extent + offset))
                .toArray();
        var range = Arrays.stream(slots).summaryStatistics();
        return new ModelDatatype(
                outer, all, range.getMin() * extent + lower, (range.getMax() - range.getMin() + 1) * extent, unit);
    }

    private ModelDatatype resized(int newLower, int newExtent) {
        return new ModelDatatype(
                Datatype.resized(type, newLower * unit, newExtent * unit), offsets, newLower, newExtent, unit);
    }

    private static IntStream runs(int[] starts, int length) {
        return Arrays.stream(starts).flatMap(start -> IntStream.range(start, start + length));
    }
}
