package dev.tutti.system.runtime;

import static dev.tutti.Datatype.BFLOAT16;
import static dev.tutti.Datatype.FLOAT16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tutti.BadArgumentException;
import dev.tutti.Blocks;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.ExactSums;
import dev.tutti.Intercommunicator;
import dev.tutti.Op;
import dev.tutti.PersistentRequest;
import dev.tutti.Request;
import dev.tutti.Tutti;
import dev.tutti.TuttiException;
import dev.tutti.Window;
import java.lang.foreign.Arena;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** AVG, exact sums and half precision, on the values and mistakes that the conformance suite leaves out. */
class ComposedReductionsTest {
    private static final int RANKS = 5;

    /** Enough for a call to be cut into shares, which are then uneven. */
    private static final int LONG = 1_003;

    private static final double MAX = Double.MAX_VALUE;
    private static final double INFINITY = Double.POSITIVE_INFINITY;

    /** The terms of one sum in each row. */
    private static final double[][] HARD = {
        {1e100, 1, -1e100, 1e-100, -1},
        {MAX, MAX, -MAX, -MAX, Double.MIN_VALUE},
        {MAX, Math.ulp(MAX) / 4, Math.ulp(MAX) / 4, 0, -Double.MIN_VALUE},
        {1, 0x1p-53, 0x1p-300, 0, 0},
        {1, 0x1p-24, 0x1p-60, 0, 0},
        {1, 0x1p-24, 0x1p-80, 0x1p-149, -0x1p-80},
        {Double.MIN_NORMAL, -Double.MIN_VALUE, Float.MIN_VALUE, -Float.MIN_VALUE, 0},
        {1, 2, Double.NaN, 3, 4},
        {INFINITY, 1, 2, -INFINITY, 3},
        {MAX, MAX, -INFINITY, 1, 2}
    };

    /** Returns the hard sums, and then random ones whose terms cancel and have any magnitude of a float. */
    private static double[][] terms() {
        Random random = new Random(1);
        double[][] terms = Arrays.copyOf(HARD, LONG);
        for (int i = HARD.length; i < LONG; i++) {
            double[] row = new double[RANKS];
            int spread = 1 << random.nextInt(9);
            Arrays.setAll(
                    row,
                    rank -> rank > 1 && random.nextInt(4) == 0
                            ? -row[random.nextInt(rank)]
                            : Math.scalb(random.nextDouble(-1, 1), 100 - random.nextInt(spread)));
            terms[i] = row;
        }
        return terms;
    }

    /** Returns the sum of the first terms, rounded to a double or, like each of the terms, to a float. */
    private static double exact(double[] terms, int count, boolean floats) {
        double[] used = Arrays.stream(terms, 0, count)
                .map(term -> floats ? (float) term : term)
                .toArray();
        double notFinite =
                Arrays.stream(used).filter(term -> !Double.isFinite(term)).reduce(0, Double::sum);
        if (notFinite != 0) {
            return notFinite;
        }
        if (Arrays.stream(used).allMatch(term -> term == 0)) {
            return Arrays.stream(used).reduce(-0.0, Double::sum);
        }
        BigDecimal sum = Arrays.stream(used).mapToObj(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
        return floats ? sum.floatValue() : sum.doubleValue();
    }

    private static Data of(Datatype format, double... numbers) {
        Data data = Data.of(new byte[numbers.length * (int) format.size()]).as(format);
        Data.of(numbers).convertTo(data);
        return data;
    }

    private static double[] numbers(Data data) {
        double[] numbers = new double[(int) data.count()];
        data.convertTo(Data.of(numbers));
        return numbers;
    }

    private static Tutti.Builder byHosts() {
        return Jobs.standard().set("coll_hierarchical_group_size", "2").set("coll_hierarchical_priority", "70");
    }

    @BothTransports
    void exactSumIsTheRoundedSumOfBigDecimals(String transport) {
        double[][] terms = terms();
        Jobs.over(transport).execute(RANKS, world -> {
            for (Datatype format : List.of(Datatype.DOUBLE, Datatype.FLOAT)) {
                for (int count : new int[] {HARD.length, LONG}) {
                    List<double[]> rows = Arrays.asList(terms).subList(0, count);
                    boolean floats = format == Datatype.FLOAT;
                    double[] own =
                            rows.stream().mapToDouble(row -> row[world.rank()]).toArray();
                    Data all = of(format, own);
                    Data upToHere = of(format, own);
                    Request.awaitAll(
                            world.start(Collective.allreduce(all, Op.EXACT_SUM)),
                            world.start(Collective.scan(upToHere, Op.EXACT_SUM)));
                    assertThat(numbers(all))
                            .containsExactly(rows.stream()
                                    .mapToDouble(row -> exact(row, RANKS, floats))
                                    .toArray());
                    assertThat(numbers(upToHere))
                            .containsExactly(rows.stream()
                                    .mapToDouble(row -> exact(row, world.rank() + 1, floats))
                                    .toArray());
                }
            }
            assertThat((Double) world.allreduce(-0.0, Op.EXACT_SUM)).isEqualTo(Double.valueOf(-0.0));
        });
    }

    @Test
    void exactSumsDoNotDependOnHowTheTermsWereDealt() {
        double[][] terms = terms();
        double[] expected = Arrays.stream(terms)
                .mapToDouble(row -> exact(row, RANKS, false))
                .toArray();
        for (int ranks = 1; ranks <= 4; ranks++) {
            Jobs.standard().execute(ranks, world -> {
                Random dealer = new Random(world.size());
                ExactSums sums = new ExactSums(LONG);
                world.allreduce(sums);
                for (int i = 0; i < LONG; i++) {
                    for (double term : terms[i]) {
                        if (dealer.nextInt(world.size()) == world.rank()) {
                            sums.add(i, term);
                        }
                    }
                }
                world.allreduce(sums);
                assertThat(IntStream.range(0, LONG).mapToDouble(sums::get).toArray())
                        .isEqualTo(expected);
            });
        }
    }

    @Test
    void exactSumsWithFullDigitsCanBeReducedAgainAndAgain() {
        Jobs.standard().execute(4, world -> {
            ExactSums sums = new ExactSums(3);
            for (int term = 0; term < 1024; term++) {
                sums.add(0, Math.nextDown(2.0));
            }
            sums.add(1, Double.NaN);
            sums.add(2, -MAX);
            for (int round = 0; round < 100; round++) {
                world.allreduce(sums);
            }
            assertThat(new double[] {sums.get(0), sums.get(1), sums.get(2)})
                    .isEqualTo(new double[] {Math.nextDown(0x1p211), Double.NaN, -INFINITY});
        });
    }

    @Test
    void halvesAreRoundedOnlyOnce() {
        Jobs.standard().execute(RANKS, world -> {
            // Each 1 would be lost if it were added to the large number by itself.
            Data brain = of(BFLOAT16, world.rank() == 0 ? 256 : 1);
            Data ieee = of(FLOAT16, world.rank() == 0 ? 2048 : 1, 60_000);
            Data mean = of(FLOAT16, 60_000);
            world.allreduce(brain, Op.SUM);
            world.allreduce(ieee, Op.SUM);
            world.allreduce(mean, Op.AVG);
            assertThat(numbers(brain)).containsExactly(260);
            assertThat(numbers(ieee)).containsExactly(2052, INFINITY);
            assertThat(numbers(mean)).containsExactly(60_000);
        });
    }

    @Test
    void aResultMayBeReceivedAsPlainBytes() {
        Jobs.standard().execute(3, world -> {
            for (Datatype format : List.of(Datatype.FLOAT, Datatype.DOUBLE, FLOAT16)) {
                double[] own = new double[4 * LONG];
                Arrays.fill(own, world.rank());
                Data bytes = Data.of(new byte[own.length * (int) format.size()]);
                world.reduceScatterBlock(
                        Data.of(List.of(of(format, own), of(format, own), of(format, own))), bytes, Op.AVG);
                assertThat(numbers(bytes.as(format))).containsOnly(1);
            }
        });
    }

    @Test
    void longCallsWorkInEveryFormAndInAnyOrderOfStarts() {
        for (Tutti.Builder job :
                List.of(Jobs.over("shm"), Jobs.over("tcp"), byHosts().set("coll_check_enable", "true"))) {
            job.execute(3, world -> {
                int rank = world.rank();
                double[] own = IntStream.range(0, 4 * LONG)
                        .mapToDouble(i -> i % 7 + rank)
                        .toArray();
                List<Data> results = new ArrayList<>();
                IntStream.range(0, 4).forEach(_ -> results.add(of(BFLOAT16, new double[own.length])));
                List<PersistentRequest> calls = List.of(
                        world.persistent(Collective.allreduce(of(BFLOAT16, own), results.get(0), Op.AVG)),
                        world.persistent(Collective.reduce(of(BFLOAT16, own), results.get(1), Op.MAX, 1)),
                        world.persistent(Collective.exscan(of(BFLOAT16, own), results.get(2), Op.AVG)));
                for (int round = 0; round < 2; round++) {
                    IntStream.range(0, 3).forEach(i -> calls.get((i + rank) % 3).start());
                    try (Arena arena = Arena.ofConfined()) {
                        Data confined = Data.of(arena.allocate(2L * own.length), BFLOAT16);
                        Data.of(own).convertTo(confined);
                        world.allreduce(confined, Op.MIN);
                        confined.copyTo(results.get(3));
                    }
                    Request.awaitAll(calls);
                }
                for (int i : new int[] {0, 2000, own.length - 1}) {
                    assertThat(results.stream().map(result -> numbers(result)[i]))
                            .containsExactly(
                                    i % 7 + 1.0,
                                    rank == 1 ? i % 7 + 2.0 : 0,
                                    rank == 0 ? 0 : i % 7 + (rank - 1) / 2.0,
                                    i % 7 + 0.0);
                }
            });
        }
    }

    @Test
    void aBystanderInTheRootsGroupNeedsNoData() {
        Jobs.standard().execute(RANKS, world -> {
            boolean left = world.rank() < 2;
            Intercommunicator inter = world.split(left ? 0 : 1, 0).intercommunicator(0, world, left ? 2 : 0, 0);
            Data data = of(FLOAT16, world.rank());
            switch (world.rank()) {
                case 0 -> inter.reduce(Data.empty(), null, Op.AVG, Communicator.NULL_RANK);
                case 1 -> inter.reduce(Data.empty(), data, Op.AVG, Intercommunicator.ROOT);
                default -> inter.reduce(data, null, Op.AVG, 1);
            }
            assertThat(numbers(data)).containsExactly(world.rank() == 1 ? 3 : world.rank());
            assertThat(inter.allreduce((double) world.rank(), Op.AVG)).isEqualTo(left ? 3 : 0.5);
            assertThatThrownBy(() -> inter.allreduce(new ExactSums(1))).hasMessageContaining("in place");
        });
    }

    @BothTransports
    void aWindowAccumulatesHalvesAndSaysWhyItCannotAverage(String transport) {
        Jobs.over(transport).execute(2, world -> {
            Data memory = Data.of(new short[1]).as(BFLOAT16);
            try (Window window = world.createWindow(memory)) {
                window.fence();
                window.accumulate(of(BFLOAT16, 1.5), 0, 0, 1, BFLOAT16, Op.SUM);
                for (Op op : List.of(Op.AVG, Op.EXACT_SUM)) {
                    assertThatThrownBy(() -> window.accumulate(of(BFLOAT16, 1), 0, 0, 1, BFLOAT16, op))
                            .isInstanceOf(BadArgumentException.class)
                            .hasMessageContaining(op + " needs all ranks' values at once");
                }
                window.fence();
            }
            assertThat(numbers(memory)).containsExactly(world.rank() == 0 ? 3 : 0);
        });
    }

    private static void assertTold(Tutti.Builder job, int ranks, Consumer<Communicator> mistake, String... words) {
        assertThatThrownBy(() -> job.execute(ranks, world -> {
                    world.barrier();
                    mistake.accept(world);
                    world.barrier();
                    throw new AssertionError("rank " + world.rank() + " went on");
                }))
                .isInstanceOf(TuttiException.class)
                .hasMessageContainingAll(words);
    }

    private static Consumer<Communicator> allreduce(int count, Datatype first, Op firstOp, Datatype rest, Op restOp) {
        return world -> world.allreduce(
                of(world.rank() == 0 ? first : rest, new double[count]), world.rank() == 0 ? firstOp : restOp);
    }

    @BothTransports
    void ranksThatDisagreeAreToldInTheProgramsTerms(String transport) {
        Datatype floats = Datatype.FLOAT;
        Tutti.Builder job = Jobs.over(transport);
        assertTold(job, 2, allreduce(1, floats, Op.AVG, floats, Op.SUM), "allreduce: op", "gave AVG", "gave SUM");
        for (int count : new int[] {1, 8 * LONG}) {
            assertTold(job, 2, allreduce(count, floats, Op.EXACT_SUM, floats, Op.SUM), "gave EXACT_SUM", "gave SUM");
            assertTold(job, 2, allreduce(count, FLOAT16, Op.MIN, FLOAT16, Op.AVG), "allreduce: op", "MIN", "AVG");
            assertTold(job, 2, allreduce(count, FLOAT16, Op.SUM, BFLOAT16, Op.SUM), " float16", " bfloat16");
        }
        Data shorts = Data.of(new short[2]);
        assertTold(
                job,
                2,
                world -> world.allreduce(world.rank() == 0 ? shorts : of(FLOAT16, 1, 2), Op.SUM),
                "short",
                "float16");
        assertTold(
                job,
                2,
                world -> world.alltoallv(Blocks.of(of(world.rank() == 0 ? FLOAT16 : BFLOAT16, 1, 2), new int[] {1, 1})),
                " float16",
                " bfloat16");
        assertTold(job, 2, world -> world.allreduce(new ExactSums(3 + world.rank())), "3 on one rank and 4 on another");
    }

    @Test
    void anAverageIsToldFromASumAlsoInAModulesSubgroups() {
        assertTold(byHosts(), 4, allreduce(1, Datatype.FLOAT, Op.AVG, Datatype.FLOAT, Op.SUM), "gave AVG", "gave SUM");
    }
}
