package dev.tutti;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.tutti.codec.ValueWriter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.module.Configuration;
import java.lang.module.ModuleFinder;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings({"ArrayRecordComponent", "UnusedVariable"}) // The records are compared component by component.
class RecordCodecTest {
    private enum Color {
        RED,
        GREEN {
            @Override
            public String toString() {
                return "a constant with a class of its own";
            }
        }
    }

    private sealed interface Shape {}

    private sealed interface Round extends Shape {}

    private record Circle(double radius) implements Round {
        Circle {
            if (radius < 0) {
                throw new IllegalArgumentException("a negative radius");
            }
        }
    }

    private record Union(List<? extends Shape> parts) implements Shape {}

    private record Nothing() implements Shape {}

    private enum Unit implements Shape {
        SQUARE,
        LINE
    }

    private record Pair<A, B>(A first, B[] second) {}

    private sealed interface Outcome<E, T> {}

    private record Good<T, E>(T value) implements Outcome<E, T> {}

    private record Bad<E, T>(E error) implements Outcome<E, T> {}

    private record Scalars(byte b, boolean z, char c, short s, int i, long j, float f, double d) {}

    private record Boxes(Byte b, Boolean z, Character c, Short s, Integer i, Long j, Float f, Double d) {}

    private record Rows(byte[] b, boolean[] z, char[] c, short[] s, int[] i, long[] j, float[][] f, double[] d) {}

    private record Everything(
            Scalars scalars,
            Boxes boxes,
            Rows rows,
            String[] texts,
            Optional<Color> color,
            Optional<Shape> none,
            Set<Long> set,
            Map<String, List<Shape>> shapes,
            Pair<Integer, String> pair,
            List<Outcome<String, Circle>> outcomes,
            Circle missing) {}

    private record Chain(Optional<Chain> next) {}

    private static final Codec<Everything> CODEC = Codec.record(Everything.class);

    private static final Everything EVERYTHING = new Everything(
            new Scalars((byte) -1, true, '\uffff', (short) -2, -3, Long.MIN_VALUE, -0f, Double.MIN_VALUE),
            new Boxes((byte) 1, false, 'c', (short) 2, 3, 4L, 5.5f, 6.5),
            new Rows(
                    new byte[] {1, -2},
                    new boolean[] {true, false},
                    new char[] {'a'},
                    new short[] {-300},
                    new int[0],
                    new long[] {1L << 40, 2},
                    new float[][] {{1, 2}, null, {}},
                    new double[] {0.1, 0.2, 0.3}),
            new String[] {"", "größer", "合奏 🎻", "half a pair \ud83c", null, "x".repeat(130)},
            Optional.of(Color.GREEN),
            Optional.empty(),
            new LinkedHashSet<>(List.of(3L, 1L, 2L)),
            Map.of("all", List.of(new Circle(1), Unit.LINE, new Union(List.of(new Nothing(), new Circle(2))))),
            new Pair<>(7, new String[] {"seven"}),
            List.of(new Good<>(new Circle(3)), new Bad<>("no")),
            null);

    @Test
    void everyKindOfComponentComesBack() throws IOException {
        Everything copy = CODEC.decode(CODEC.encode(EVERYTHING));
        assertSame(copy, EVERYTHING);
        assertThat(copy.set()).containsExactly(3L, 1L, 2L);
        assertThat(copy.pair().second()).isInstanceOf(String[].class);
    }

    @Test
    void sealedInterfacesEnumsAndEmptyRecordsAreValuesToo() throws IOException {
        assertComesBack(Codec.list(Codec.record(Shape.class)), List.of(Unit.SQUARE, new Nothing(), new Circle(1)));
        assertComesBack(Codec.list(Codec.record(Nothing.class)), List.of(new Nothing(), new Nothing()));
        assertComesBack(
                Codec.map(Codec.record(Color.class), Codec.record(Circle.class)), Map.of(Color.RED, new Circle(2)));
        assertComesBack(Codec.list(Codec.record(Circle.class).convert(Circle::new, Circle::radius)), List.of(1.0, 2.0));
    }

    @Test
    void anotherRecordsBytesAreRefusedByName() throws IOException {
        record Ring(double radius) {}
        byte[] circle = Codec.record(Circle.class).encode(new Circle(1));
        assertThatIOException()
                .isThrownBy(() -> Codec.record(Ring.class).decode(circle))
                .withMessageContaining("are of Circle, but are read as Ring");
        byte[] noRings = Codec.list(Codec.record(Ring.class)).encode(List.of());
        assertThatIOException()
                .isThrownBy(() -> Codec.list(Codec.record(Circle.class)).decode(noRings))
                .withMessageContaining("are of Ring, but are read as Circle");
        assertThatIOException()
                .isThrownBy(() -> Codec.record(Ring.class).decode(Codec.DOUBLE.encode(1.0)))
                .withMessageContaining("not from Codec.record");
    }

    @Test
    void aRecordOfTheSameNameFitsOnlyIfItIsDeclaredAlike() throws IOException {
        interface Twin {
            record Circle(double radius) {}
        }
        interface Renamed {
            record Circle(double diameter) {}
        }
        interface Retyped {
            record Circle(long radius) {}
        }
        byte[] circle = Codec.record(Circle.class).encode(new Circle(1));
        assertThat(Codec.record(Twin.Circle.class).decode(circle).radius()).isEqualTo(1);
        for (Class<?> other : List.of(Renamed.Circle.class, Retyped.Circle.class)) {
            assertThatIOException()
                    .isThrownBy(() -> Codec.record(other).decode(circle))
                    .withMessageContaining("another Circle");
        }
    }

    @Test
    void anUnsupportedComponentIsRefusedWhenTheCodecIsMade() {
        record Event(Optional<Instant> when) {}
        record Log(List<Event> events) {}
        record Index(HashMap<String, String> entries) {}
        record Growing<T>(Optional<Growing<List<T>>> next) {}
        record Seed(Growing<String> start) {}
        assertRefused(Log.class, "Event.when holds java.time.Instant");
        assertRefused(Index.class, "Declare it as a Map");
        assertRefused(Pair.class, "Pair.first holds java.lang.Object");
        assertRefused(Seed.class, "grow without end");
        assertRefused(String.class, "java.lang.String is no record");
    }

    @Test
    void theDeepestValueThatIsEncodedIsDecodedAndACycleIsRefused() throws IOException {
        Chain chain = new Chain(Optional.empty());
        for (int depth = 1; depth < 500; depth++) {
            chain = new Chain(Optional.of(chain));
        }
        Codec<Chain> codec = Codec.record(Chain.class);
        byte[] bytes = codec.encode(chain);
        assertThat(codec.encode(codec.decode(bytes))).isEqualTo(bytes);

        byte[] endless = Arrays.copyOf(bytes, 100_000);
        Arrays.fill(endless, bytes.length - 1, endless.length, (byte) 1);
        assertThatIOException().isThrownBy(() -> codec.decode(endless)).withMessageContaining("500 deep");

        List<Shape> parts = new ArrayList<>();
        Union cycle = new Union(parts);
        parts.add(cycle);
        assertThatIOException()
                .isThrownBy(() -> Codec.record(Shape.class).encode(cycle))
                .withMessageContaining("contains itself");
    }

    @Test
    void damagedBytesGiveAValueOrAnIoExceptionAndAllocateLittle() throws IOException {
        byte[] whole = CODEC.encode(EVERYTHING);
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertThatIOException().isThrownBy(() -> CODEC.decode(cut));
        }
        assertThatIOException().isThrownBy(() -> CODEC.decode(Arrays.copyOf(whole, whole.length + 1)));

        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        Random random = new Random(19);
        int refused = 0;
        for (int trial = 0; trial < 20_000; trial++) {
            byte[] damaged = damage(whole, random);
            long before = threads.getCurrentThreadAllocatedBytes();
            try {
                // Whatever is built has the declared types throughout, or it could not be encoded.
                assertThat(CODEC.encode(CODEC.decode(damaged))).isNotEmpty();
            } catch (IOException _) {
                refused++;
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(4 << 20);
        }
        assertThat(refused).isBetween(5_000, 19_000);
    }

    @Test
    void bytesMayBeCutIntoPiecesAnywhereAndPartsBeLong() throws IOException {
        StreamingCodec<Map<String, List<Everything>>> nested =
                StreamingCodec.of(Codec.map(Codec.STRING, Codec.list(CODEC)));
        StreamingCodec<List<List<double[]>>> arrays =
                StreamingCodec.of(Codec.list(Codec.list(Codec.array(double[].class))));
        for (int piece = 8; piece < 40; piece++) {
            assertComesBackInPieces(nested, Map.of("", List.of(), "two", List.of(EVERYTHING, EVERYTHING)), piece);
            assertComesBackInPieces(
                    arrays,
                    List.of(List.of(new double[] {1}, new double[] {2, 3, 4, 5}, new double[0]), List.of()),
                    piece);
        }
    }

    @Test
    void aNamedModuleMustOpenItsPrivateRecordsAndIsToldSo(@TempDir Path folder) throws Exception {
        Path info = Files.writeString(folder.resolve("module-info.java"), "module shop { exports shop; opens open; }");
        Path shop = Files.writeString(
                folder.resolve("Order.java"),
                "package shop; public record Order(int id) { private record Own(int id) {} }");
        Path open = Files.writeString(
                folder.resolve("Main.java"), "package open; class Main { private record Own(int id) {} }");
        Path classes = folder.resolve("classes");
        assertThat(ToolProvider.findFirst("javac")
                        .orElseThrow()
                        .run(System.out, System.err, "-d", "" + classes, "" + info, "" + shop, "" + open))
                .isZero();
        Configuration modules =
                ModuleLayer.boot().configuration().resolve(ModuleFinder.of(classes), ModuleFinder.of(), Set.of("shop"));
        ClassLoader loader =
                ModuleLayer.boot().defineModulesWithOneLoader(modules, null).findLoader("shop");

        record Order(int id) {}
        record Own(int id) {}
        assertThat(Codec.record(loader.loadClass("shop.Order"))
                        .decode(Codec.record(Order.class).encode(new Order(1))))
                .hasToString("Order[id=1]");
        assertThat(Codec.record(loader.loadClass("open.Main$Own"))
                        .decode(Codec.record(Own.class).encode(new Own(2))))
                .hasToString("Own[id=2]");
        assertRefused(loader.loadClass("shop.Order$Own"), "is hidden in module shop. Add \"opens shop");
    }

    /** Overwrites a few bytes, often with what makes a length huge. */
    private static byte[] damage(byte[] whole, Random random) {
        byte[] damaged = whole.clone();
        for (int hits = 1 + random.nextInt(3); hits > 0; hits--) {
            int at = random.nextInt(damaged.length);
            if (random.nextInt(4) == 0) {
                Arrays.fill(damaged, Math.max(0, at - 3), at, (byte) 0xFF);
            }
            damaged[at] = (byte) random.nextInt(256);
        }
        return damaged;
    }

    /** A part counts as long from a piece's length on, and the reader gets other pieces than the writer made. */
    private static <T> void assertComesBackInPieces(StreamingCodec<T> codec, T value, int piece) throws IOException {
        for (int longestShortPart : new int[] {piece, Integer.MAX_VALUE}) {
            ValueWriter out = new ValueWriter(piece, longestShortPart);
            codec.write(value, out);
            assertSame(codec.decode(out.pieces()), value);

            ByteBuffer all = ByteBuffer.allocate((int) out.size());
            for (ByteBuffer written : out.pieces()) {
                assertThat(written.remaining()).isLessThanOrEqualTo(piece);
                all.put(written);
            }
            List<ByteBuffer> cut = new ArrayList<>();
            for (int at = 0; at < all.limit(); at += piece - 7) {
                cut.add(all.slice(at, Math.min(piece - 7, all.limit() - at)));
            }
            assertSame(codec.decode(cut), value);
        }
    }

    private static <T> void assertComesBack(Codec<T> codec, T value) throws IOException {
        assertThat(codec.decode(codec.encode(value))).isEqualTo(value);
    }

    private static void assertSame(Object copy, Object value) {
        assertThat(copy).usingRecursiveComparison().isEqualTo(value);
    }

    private static void assertRefused(Class<?> type, String message) {
        assertThatThrownBy(() -> Codec.record(type))
                .isInstanceOf(BadArgumentException.class)
                .hasMessageContaining(message);
    }
}
