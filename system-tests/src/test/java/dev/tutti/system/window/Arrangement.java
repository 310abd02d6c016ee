package dev.tutti.system.window;

import dev.tutti.Datatype;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * A random datatype and count for so many elements, with where each packed byte lies. That is worked out here from the
 * construction, and not asked of the datatype.
 *
 * @param places by packed byte, from the origin
 */
record Arrangement(Datatype type, int count, List<Integer> places) {
    static Arrangement random(Random random, Datatype element, int elements) {
        List<Integer> bytes = element == Datatype.SHORT_INT
                ? List.of(0, 1, 4, 5, 6, 7)
                : IntStream.range(0, (int) element.size()).boxed().toList();
        Arrangement one = new Arrangement(element, 1, bytes);
        if (random.nextInt(5) == 0) {
            return one.times(elements, (int) element.extent(), element, elements);
        }
        // Now and then nothing is aligned.
        int step = random.nextInt(6) == 0 ? 1 : (int) element.extent();
        int left = elements;
        for (int level = random.nextInt(3); level > 0; level--) {
            int copies = divisor(random, left);
            one = one.nested(random, copies, step);
            left /= copies;
        }
        int extent = one.stride(random, step);
        return one.times(left, extent, Datatype.resized(one.type, random.nextInt(-40, 40), extent), left);
    }

    int lowest() {
        return Collections.min(places);
    }

    int highest() {
        return Collections.max(places);
    }

    byte[] gather(byte[] memory, int origin) {
        byte[] packed = new byte[places.size()];
        for (int i = 0; i < packed.length; i++) {
            packed[i] = memory[origin + places.get(i)];
        }
        return packed;
    }

    void scatter(byte[] packed, byte[] memory, int origin) {
        for (int i = 0; i < packed.length; i++) {
            memory[origin + places.get(i)] = packed[i];
        }
    }

    private Arrangement nested(Random random, int copies, int step) {
        int stride = stride(random, step);
        if (random.nextBoolean()) {
            return times(copies, stride, Datatype.hvector(copies, 1, stride, type), 1);
        }
        int shift = step * random.nextInt(-9, 9);
        List<Integer> starts = new ArrayList<>(
                IntStream.range(0, copies).mapToObj(i -> shift + i * stride).toList());
        Collections.shuffle(starts, random);
        long[] displacements = starts.stream().mapToLong(start -> start).toArray();
        return at(starts, Datatype.hindexedBlock(1, displacements, type), 1);
    }

    /** Returns a distance, in either direction, at which copies do not overlap. */
    private int stride(Random random, int step) {
        int least = Math.ceilDiv(highest() - lowest() + 1, step) * step;
        return (least + step * random.nextInt(2)) * (random.nextInt(4) == 0 ? -1 : 1);
    }

    private Arrangement times(int copies, int stride, Datatype whole, int wholeCount) {
        return at(IntStream.range(0, copies).mapToObj(i -> i * stride).toList(), whole, wholeCount);
    }

    private Arrangement at(List<Integer> starts, Datatype whole, int wholeCount) {
        return new Arrangement(
                whole,
                wholeCount,
                starts.stream()
                        .flatMap(start -> places.stream().map(place -> start + place))
                        .toList());
    }

    private static int divisor(Random random, int number) {
        int[] divisors =
                IntStream.rangeClosed(1, number).filter(d -> number % d == 0).toArray();
        return divisors[random.nextInt(divisors.length)];
    }

    @Override
    public String toString() {
        return count + " x " + type;
    }
}
