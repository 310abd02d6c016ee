package dev.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CodecTest {
    @Test
    void nestedValuesComeBackEqual() throws IOException {
        assertComesBack(
                Codec.map(Codec.STRING, Codec.list(Codec.DOUBLE)),
                Map.of("", List.of(), "π", List.of(-0.0, Double.NaN)));
        assertComesBack(Codec.list(Codec.INT), List.of(Integer.MIN_VALUE, 7));
        assertComesBack(Codec.map(Codec.BOOLEAN, Codec.FLOAT), Map.of(true, -0f, false, Float.NaN));
        assertComesBack(Codec.LONG.convert(Duration::toNanos, Duration::ofNanos), Duration.ofDays(3));
    }

    @Test
    void arraysOfEveryPrimitiveComeBackEqual() throws IOException {
        assertComesBack(Codec.array(byte[].class), new byte[] {-1, 2});
        assertComesBack(Codec.array(boolean[].class), new boolean[] {true, false});
        assertComesBack(Codec.array(char[].class), new char[] {'a', '\uffff'});
        assertComesBack(Codec.array(short[].class), new short[] {-300});
        assertComesBack(Codec.array(int[].class), new int[0]);
        assertComesBack(Codec.array(long[].class), new long[] {Long.MIN_VALUE});
        assertComesBack(Codec.array(float[].class), new float[] {0.1f});
        assertComesBack(Codec.array(double[].class), new double[] {0.1, 2});
    }

    @Test
    void onlyArraysOfPrimitivesHaveAnArrayCodec() {
        assertThatThrownBy(() -> Codec.array(int[][].class)).hasMessageContaining("int[][] is no array of primitives");
    }

    @Test
    void lengthsThatDoNotFitTheBytesAreRefused() {
        Codec<List<String>> list = Codec.list(Codec.STRING);
        assertThatIOException()
                .isThrownBy(() -> list.decode(new byte[] {127, -1, -1, -1, 0}))
                .withMessageContaining("1 B are left");
        assertThatIOException()
                .isThrownBy(() -> list.decode(new byte[] {-1, -1, -1, -1}))
                .withMessageContaining("claims -1 B");
        assertThatIOException().isThrownBy(() -> list.decode(new byte[2]));
        assertThatIOException().isThrownBy(() -> Codec.INT.decode(new byte[8]));
        assertThatIOException().isThrownBy(() -> Codec.array(long[].class).decode(new byte[12]));
    }

    private static <T> void assertComesBack(Codec<T> codec, T value) throws IOException {
        assertThat(codec.decode(codec.encode(value))).isEqualTo(value);
    }
}
