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
