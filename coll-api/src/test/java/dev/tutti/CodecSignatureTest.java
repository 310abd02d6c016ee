package dev.tutti;

import static dev.tutti.BuiltInCodec.signatureOf;
import static dev.tutti.Codec.DOUBLE;
import static dev.tutti.Codec.INT;
import static dev.tutti.Codec.LONG;
import static dev.tutti.Codec.STRING;
import static dev.tutti.Codec.list;
import static dev.tutti.Codec.map;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.datatype.CodecSignature;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CodecSignatureTest {
    private static final Codec<byte[]> OWN = new Codec<>() {
        @Override
        public byte[] encode(byte[] value) {
            return value;
        }

        @Override
        public byte[] decode(byte[] bytes) {
            return bytes;
        }
    };

    @Test
    void aBuiltInCodecFitsOnlyItself() {
        List<Codec<?>> codecs = distinctCodecs();
        List<Codec<?>> again = distinctCodecs();
        for (int i = 0; i < codecs.size(); i++) {
            for (int j = 0; j < codecs.size(); j++) {
                assertThat(fit(codecs.get(i), again.get(j))).as("%d, %d", i, j).isEqualTo(i == j);
            }
        }
    }

    @Test
    void anOwnCodecFitsAnyInItsPlace() {
        for (Codec<?> codec : distinctCodecs()) {
            assertThat(fit(OWN, codec) && fit(codec, OWN)).isTrue();
            assertThat(fit(list(OWN), list(codec))).isTrue();
            assertThat(fit(map(codec, INT), map(OWN, INT))).isTrue();
            assertThat(fit(map(codec, OWN), map(OWN, codec))).isTrue();
            assertThat(fit(list(OWN), map(codec, OWN))).isFalse();
        }
        assertThat(fit(map(OWN, LONG), map(list(INT), DOUBLE))).isFalse();
    }

    @Test
    void aConvertedCodecCountsAsTheOneThatWritesItsBytes() {
        Codec<String> digits = LONG.convert(Long::valueOf, String::valueOf);
        assertThat(fit(digits, LONG)).isTrue();
        assertThat(fit(digits, STRING)).isFalse();
        assertThat(fit(OWN.convert(bytes -> bytes, bytes -> bytes), STRING)).isTrue();
    }

    @Test
    void aCodecIsNamedAsItIsWritten() {
        assertThat(name(map(list(Codec.array(float[].class)), DOUBLE)))
                .isEqualTo("Codec.map(list(array(float[])), DOUBLE)");
        assertThat(name(list(OWN))).isEqualTo("Codec.list(a codec of the program's)");
        assertThat(name(map(INT, lists(9, INT))))
                .startsWith("Codec.map(INT, list(...)) #")
                .isNotEqualTo(name(map(INT, lists(9, LONG))));
    }

    @Test
    void anyBitsFromAPeerHaveAName() {
        new Random(1).ints(10_000).forEach(bits -> {
            assertThat(CodecSignature.name(bits)).startsWith("Codec.");
            assertThat(CodecSignature.fit(bits, signatureOf(OWN))).isTrue();
        });
    }

    private static List<Codec<?>> distinctCodecs() {
        List<Codec<?>> leaves = new ArrayList<>(
                List.of(STRING, INT, LONG, DOUBLE, Codec.FLOAT, Codec.BOOLEAN, Codec.record(Status.class)));
        for (Class<?> primitive : List.of(
                byte.class, boolean.class, char.class, short.class, int.class, long.class, float.class, double.class)) {
            leaves.add(Codec.array(primitive.arrayType()));
        }
        List<Codec<?>> codecs = new ArrayList<>(leaves);
        for (Codec<?> leaf : leaves) {
            codecs.addAll(List.of(list(leaf), map(leaf, list(INT)), map(list(INT), leaf)));
            codecs.addAll(List.of(lists(7, leaf), lists(8, leaf), lists(20, leaf)));
        }
        return codecs;
    }

    private static Codec<?> lists(int levels, Codec<?> leaf) {
        return levels == 0 ? leaf : list(lists(levels - 1, leaf));
    }

    private static boolean fit(Codec<?> sent, Codec<?> receiving) {
        return CodecSignature.fit(signatureOf(sent), signatureOf(receiving));
    }

    private static String name(Codec<?> codec) {
        return CodecSignature.name(signatureOf(codec));
    }
}
