package dev.tutti;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SignatureTest {
    private static final List<Datatype> PRIMITIVES = List.of(Datatype.INT, Datatype.FLOAT, Datatype.DOUBLE);

    /** A datatype, and its primitives as letters. */
    private record Spelled(Datatype type, String letters) {}

    @Test
    void signaturesAreEqualJustWhenTheSequencesRepeatAlike() {
        Random random = new Random(1);
        List<Spelled> types =
                Stream.generate(() -> random(random, 2)).limit(300).toList();
        for (Spelled one : types) {
            for (Spelled other : types) {
                // Two words commute just when they are powers of one word.
                boolean alike = (one.letters + other.letters).equals(other.letters + one.letters);
                assertThat(one.type.signature() == other.type.signature())
                        .as("%s, %s", one, other)
                        .isEqualTo(alike);
            }
        }
    }

    @Test
    void aPairHasTheSignatureOfItsParts() {
        assertThat(Datatype.INT_INT.signature()).isEqualTo(Datatype.INT.signature());
        assertThat(Datatype.FLOAT_INT.signature())
                .isEqualTo(Datatype.struct(new int[] {1, 1}, new long[] {8, 0}, Datatype.FLOAT, Datatype.INT)
                        .signature());
    }

    @Test
    void aRangeHasTheSignatureOfATypeThatSpellsItOut() {
        Random random = new Random(2);
        for (int i = 0; i < 500; i++) {
            Spelled spelled = random(random, 3);
            List<Datatype> all = spelled.letters
                    .repeat(3)
                    .chars()
                    .mapToObj(letter -> PRIMITIVES.get("ifd".indexOf(letter)))
                    .toList();
            int from = random.nextInt(all.size());
            Datatype[] range =
                    all.subList(from, random.nextInt(from, all.size()) + 1).toArray(Datatype[]::new);
            int[] ones = Stream.of(range).mapToInt(_ -> 1).toArray();
            Datatype expected = Datatype.struct(ones, new long[range.length], range);
            long offset = all.stream().limit(from).mapToLong(Datatype::size).sum();

            assertThat(spelled.type.signature(offset, expected.size()))
                    .as("%s from %d", spelled, from)
                    .isEqualTo(expected.signature());
        }
    }

    private static Spelled random(Random random, int depth) {
        if (depth == 0) {
            int which = random.nextInt(PRIMITIVES.size());
            return new Spelled(PRIMITIVES.get(which), "ifd".substring(which, which + 1));
        }
        Spelled first = random(random, random.nextInt(depth));
        int count = 1 + random.nextInt(2);
        if (random.nextInt(3) == 0) {
            return new Spelled(Datatype.vector(count, 2, 3, first.type), first.letters.repeat(2 * count));
        }
        Spelled second = random(random, depth - 1);
        return new Spelled(
                Datatype.struct(new int[] {count, 1}, new long[] {0, 512}, first.type, second.type),
                first.letters.repeat(count) + second.letters);
    }
}
