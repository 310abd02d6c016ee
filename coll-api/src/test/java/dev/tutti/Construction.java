package dev.tutti;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;

/** A datatype, and beside it the naive model of its type map: the displacement of every packed byte. */
record Construction(Datatype type, List<Long> bytes) {
    /** Returns the lines of the fixture that {@code datatype_oracle.c} made. */
    static List<String> fixture() throws IOException {
        try (InputStream in = Construction.class.getResourceAsStream("open-mpi-datatypes.txt")) {
            return new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .toList();
        }
    }

    static Construction parse(String line) throws ReflectiveOperationException {
        return parse(List.of(line.split(" ")).iterator());
    }

    private static Construction parse(Iterator<String> words) throws ReflectiveOperationException {
        String kind = words.next();
        return switch (kind) {
            case "contiguous" -> {
                int count = number(words);
                Construction old = parse(words);
                yield new Construction(Datatype.contiguous(count, old.type), old.block(0, count));
            }
            case "vector", "hvector" -> vector(kind.equals("hvector"), words);
            case "indexed", "hindexed", "indexedBlock", "hindexedBlock", "struct" -> blocks(kind, words);
            case "subarray" -> subarray(words);
            case "resized" -> {
                int lower = number(words);
                int extent = number(words);
                Construction old = parse(words);
                yield new Construction(Datatype.resized(old.type, lower, extent), old.bytes);
            }
            case "SHORT_INT" -> new Construction(Datatype.SHORT_INT, List.of(0L, 1L, 4L, 5L, 6L, 7L));
            default -> {
                Datatype type = (Datatype) Datatype.class.getField(kind).get(null);
                yield new Construction(
                        type, LongStream.range(0, type.size()).boxed().toList());
            }
        };
    }

    /** Returns the bytes of that many consecutive elements. */
    List<Long> block(long displacement, int length) {
        List<Long> block = new ArrayList<>();
        for (int i = 0; i < length; i++) {
            for (long at : bytes) {
                block.add(displacement + i * type.extent() + at);
            }
        }
        return block;
    }

    private static Construction vector(boolean inBytes, Iterator<String> words) throws ReflectiveOperationException {
        int count = number(words);
        int length = number(words);
        long stride = number(words);
        Construction old = parse(words);
        List<Long> bytes = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            bytes.addAll(old.block(i * stride * (inBytes ? 1 : old.type.extent()), length));
        }
        return new Construction(
                inBytes
                        ? Datatype.hvector(count, length, stride, old.type)
                        : Datatype.vector(count, length, stride, old.type),
                bytes);
    }

    private static Construction blocks(String kind, Iterator<String> words) throws ReflectiveOperationException {
        int[] lengths = new int[number(words)];
        int[] at = new int[lengths.length];
        for (int i = 0; i < lengths.length; i++) {
            lengths[i] = number(words);
            at[i] = number(words);
        }
        Datatype[] types = new Datatype[lengths.length];
        List<Long> bytes = new ArrayList<>();
        Construction old = null;
        for (int i = 0; i < lengths.length; i++) {
            old = i == 0 || kind.equals("struct") ? parse(words) : old;
            types[i] = old.type;
            bytes.addAll(old.block(at[i] * (kind.startsWith("indexed") ? old.type.extent() : 1), lengths[i]));
        }
        long[] wide = Arrays.stream(at).asLongStream().toArray();
        Datatype type = switch (kind) {
            case "indexed" -> Datatype.indexed(lengths, at, types[0]);
            case "hindexed" -> Datatype.hindexed(lengths, wide, types[0]);
            case "indexedBlock" -> Datatype.indexedBlock(lengths[0], at, types[0]);
            case "hindexedBlock" -> Datatype.hindexedBlock(lengths[0], wide, types[0]);
            default -> Datatype.struct(lengths, wide, types);
        };
        return new Construction(type, bytes);
    }

    private static Construction subarray(Iterator<String> words) throws ReflectiveOperationException {
        int[] sizes = new int[number(words)];
        int[] subsizes = new int[sizes.length];
        int[] starts = new int[sizes.length];
        int cells = 1;
        for (int i = 0; i < sizes.length; i++) {
            sizes[i] = number(words);
            subsizes[i] = number(words);
            starts[i] = number(words);
            cells *= sizes[i];
        }
        Datatype.Order order = Datatype.Order.values()[number(words)];
        Construction old = parse(words);
        List<Long> bytes = new ArrayList<>();
        for (int cell = 0; cell < cells; cell++) {
            boolean inside = true;
            int rest = cell;
            for (int step = 0; step < sizes.length; step++) {
                int i = order == Datatype.Order.COLUMN_MAJOR ? step : sizes.length - 1 - step;
                inside &= rest % sizes[i] >= starts[i] && rest % sizes[i] < starts[i] + subsizes[i];
                rest /= sizes[i];
            }
            bytes.addAll(old.block(cell * old.type.extent(), inside ? 1 : 0));
        }
        return new Construction(Datatype.subarray(sizes, subsizes, starts, order, old.type), bytes);
    }

    private static int number(Iterator<String> words) {
        return Integer.parseInt(words.next());
    }
}
