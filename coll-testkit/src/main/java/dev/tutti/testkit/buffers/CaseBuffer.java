package dev.tutti.testkit.buffers;

import dev.tutti.Blocks;
import dev.tutti.Data;
import dev.tutti.testkit.model.Case;
import dev.tutti.testkit.model.Case.MemoryKind;
import dev.tutti.testkit.model.PredefinedType;
import dev.tutti.testkit.model.SeededRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** One rank's send or receive buffer: its blocks, laid out at random in regions. */
final class CaseBuffer {
    /** A block: so many values of a region, from the n-th in packed order. */
    record Span(GuardedMemory region, int first, int length) {
        int offsetOf(int value) {
            return region.offsetOf(first + value);
        }
    }

    final List<GuardedMemory> regions = new ArrayList<>();
    final List<Span> spans = new ArrayList<>();
    /** The blocks, for the v and w collectives. */
    final Blocks blocks;

    private final Case test;
    private final SplittableRandom random;

    /**
     * @param apart whether the blocks lie in any order, with room between them
     */
    CaseBuffer(Case test, int[] lengths, boolean apart, SplittableRandom random) {
        this.test = test;
        this.random = random;
        if (test.isTyped()) {
            for (int length : lengths) {
                int width = width();
                spans.add(new Span(allocate(width, length / width), 0, length));
            }
            blocks = Blocks.of(regions.stream().map(region -> region.data).toArray(Data[]::new));
            return;
        }
        int width = width();
        int[] counts = Arrays.stream(lengths).map(length -> length / width).toArray();
        int[] displacements = new int[counts.length];
        int[] order = ModelDatatype.shuffled(counts.length, random);
        int elements = 0;
        for (int i = 0; i < counts.length; i++) {
            int block = apart ? order[i] : i;
            displacements[block] = elements + (apart ? random.nextInt(2) : 0);
            elements = displacements[block] + counts[block];
        }
        GuardedMemory region = allocate(width, elements);
        for (int block = 0; block < counts.length; block++) {
            spans.add(new Span(region, displacements[block] * width, lengths[block]));
        }
        blocks = Blocks.of(region.data, counts, displacements);
    }

    /** Returns all of a buffer whose blocks lie back to back. */
    Data data() {
        return regions.getFirst().data;
    }

    /** Returns the type of an op's whole elements, on which all buffers of all ranks agree. */
    static ModelDatatype sharedDatatype(Case test) {
        PredefinedType type = test.arithmetic().type();
        return test.derived()
                ? ModelDatatype.random(type, 2, SeededRandom.at(test.seed()))
                : ModelDatatype.plain(type, 2);
    }

    private int width() {
        return test.arithmetic().width() > 1 ? test.arithmetic().width() : ModelDatatype.divisor(test.grain(), random);
    }

    private GuardedMemory allocate(int width, int elements) {
        PredefinedType type = test.arithmetic().type();
        ModelDatatype datatype;
        if (test.arithmetic().width() > 1) {
            datatype = sharedDatatype(test);
        } else if (!test.derived()) {
            datatype = ModelDatatype.plain(type, 1);
        } else {
            datatype = switch (random.nextInt(6)) {
                case 0 -> ModelDatatype.plain(type, width);
                case 1 -> ModelDatatype.column(type, width, elements + 1);
                default -> ModelDatatype.random(type, width, random);
            };
        }
        boolean offHeap =
                test.place() == MemoryKind.HEAP_OR_NATIVE ? random.nextBoolean() : test.place() == MemoryKind.NATIVE;
        regions.add(new GuardedMemory(type, datatype, elements, offHeap));
        return regions.getLast();
    }

    @Override
    public String toString() {
        return test.varies() && spans.size() > 1
                ? blocks.toString()
                : regions.isEmpty() ? "nothing" : data().toString();
    }
}
