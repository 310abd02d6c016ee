import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.tutti.Codec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The time to encode and decode records with {@code Codec.record} and with Kryo 5, which must be on the class path. Kryo
 * has its classes registered, tracks no references and reuses its buffers, as its manual advises for speed.
 *
 * <p>The argument {@code tutti} or {@code kryo} times the making of that codec and one round trip of an order, in a cold
 * JVM. A number times so many turns of both in one JVM, after as many to warm up, and gives the medians.
 */
public final class RecordCost {
    public enum State {
        OPEN,
        PAID
    }

    public record Row(long key, int count, double amount) {}

    public record Order(long id, String customer, State state, List<Row> rows, Map<String, Integer> tags) {}

    public record Table(List<Row> rows) {}

    private static final long TURN_NANOS = 30_000_000;

    public static void main(String[] arguments) throws IOException {
        Order order = new Order(7, "a customer's name", State.PAID, rows(5), new HashMap<>(Map.of("a", 1, "b", 2)));
        if (arguments[0].equals("tutti") || arguments[0].equals("kryo")) {
            long start = System.nanoTime();
            Codec<Order> codec = arguments[0].equals("tutti") ? Codec.record(Order.class) : KryoCodec.of(Order.class);
            Order copy = codec.decode(codec.encode(order));
            double millis = (System.nanoTime() - start) / 1e6;
            check(order, copy);
            System.out.printf("first round trip with %s: %.1f ms%n", arguments[0], millis);
        } else {
            int turns = Integer.parseInt(arguments[0]);
            compare("one row", Row.class, rows(1).getFirst(), turns);
            compare("an order", Order.class, order, turns);
            compare("10,000 rows", Table.class, new Table(rows(10_000)), turns);
        }
    }

    private static <T> void compare(String name, Class<T> type, T value, int turns) throws IOException {
        Codec<T> tutti = Codec.record(type);
        Codec<T> kryo = KryoCodec.of(type);
        double[] ours = new double[turns];
        double[] theirs = new double[turns];
        for (int turn = 0; turn < 2 * turns; turn++) {
            ours[turn % turns] = nanos(tutti, value);
            theirs[turn % turns] = nanos(kryo, value);
        }
        Arrays.sort(ours);
        Arrays.sort(theirs);
        System.out.printf(
                "%s: Tutti %.0f ns and %d B, Kryo %.0f ns and %d B, ratio %.2f%n",
                name,
                ours[turns / 2],
                tutti.encode(value).length,
                theirs[turns / 2],
                kryo.encode(value).length,
                ours[turns / 2] / theirs[turns / 2]);
    }

    private static <T> double nanos(Codec<T> codec, T value) throws IOException {
        long start = System.nanoTime();
        long trips = 0;
        T copy = value;
        for (long batch = 1; System.nanoTime() - start < TURN_NANOS; batch += 1 + batch / 4) {
            for (int i = 0; i < batch; i++) {
                copy = codec.decode(codec.encode(value));
            }
            trips += batch;
        }
        double nanos = (double) (System.nanoTime() - start) / trips;
        check(value, copy);
        return nanos;
    }

    private static void check(Object value, Object copy) {
        if (!copy.equals(value)) {
            throw new AssertionError(copy + " is not " + value);
        }
    }

    private static List<Row> rows(int count) {
        List<Row> rows = new ArrayList<>();
        for (int i = 1; i <= count; i++) {
            rows.add(new Row(i * 0x9E3779B97F4A7C15L, i, i / 7.0));
        }
        return rows;
    }

    private record KryoCodec<T>(Class<T> type, Kryo kryo, Output output, Input input) implements Codec<T> {
        static <T> Codec<T> of(Class<T> type) {
            Kryo kryo = new Kryo();
            for (Class<?> used : List.of(type, Row.class, State.class, ArrayList.class, HashMap.class)) {
                kryo.register(used);
            }
            return new KryoCodec<>(type, kryo, new Output(4096, -1), new Input());
        }

        @Override
        public byte[] encode(T value) {
            output.reset();
            kryo.writeObject(output, value);
            return output.toBytes();
        }

        @Override
        public T decode(byte[] bytes) {
            input.setBuffer(bytes);
            return kryo.readObject(input, type);
        }
    }
}
