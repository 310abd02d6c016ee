import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.ExactSums;
import dev.tutti.Job;
import dev.tutti.Op;
import dev.tutti.Tutti;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/**
 * What many tensors, AVG, half precision and exact sums cost, each beside its plain counterpart. The two take turns, and
 * the figures are medians. The argument is {@code calls}, for a job of several ranks, or {@code terms}, for one rank.
 */
public final class TrainingCost {
    private static final int TURNS = 15;
    private static final long TURN_NANOS = 10_000_000;
    private static final int TERMS = 1 << 16;

    private final Communicator world;
    private final Random random;

    TrainingCost(Communicator world) {
        this.world = world;
        random = new Random(world.rank());
    }

    public static void main(String[] arguments) {
        try (Job job = Tutti.join()) {
            new TrainingCost(job.world()).run(arguments[0]);
        }
    }

    void run(String part) {
        if (part.equals("terms")) {
            terms(1, 0);
            terms(1024, 0);
            terms(TERMS, 0);
            terms(1024, 60);
            return;
        }
        tensors(100, 4096);
        tensors(1000, 256);
        tensors(4000, 64);
        for (int count : new int[] {1, 1 << 20}) {
            ops(count);
        }
    }

    private void tensors(int count, int length) {
        List<float[]> tensors = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            tensors.add(new float[length]);
        }
        Data view = Data.of(tensors);
        Data flat = Data.of(new float[count * length]);
        String name = count + " tensors of " + length + " floats";
        Runnable one = () -> world.allreduce(flat, Op.SUM);
        compare(name + ", view kept", () -> world.allreduce(view, Op.SUM), "one tensor", one);
        compare(name + ", view made anew", () -> world.allreduce(Data.of(tensors), Op.SUM), "one tensor", one);
    }

    private void ops(int count) {
        Data doubles = Data.of(random.doubles(count, -1, 1).toArray());
        Data floats = Data.of(new float[count]);
        doubles.convertTo(floats);
        Data doubleSums = Data.of(new double[count]);
        Data floatSums = Data.of(new float[count]);
        Runnable sumFloats = () -> world.allreduce(floats, floatSums, Op.SUM);
        Runnable sumDoubles = () -> world.allreduce(doubles, doubleSums, Op.SUM);
        compare("AVG of " + count + " floats", () -> world.allreduce(floats, floatSums, Op.AVG), "SUM", sumFloats);
        for (Datatype format : List.of(Datatype.FLOAT16, Datatype.BFLOAT16)) {
            Data halves = Data.of(new short[count]).as(format);
            Data sums = Data.of(new short[count]).as(format);
            floats.convertTo(halves);
            compare("SUM of " + halves, () -> world.allreduce(halves, sums, Op.SUM), "floats", sumFloats);
        }
        Runnable exact = () -> world.allreduce(doubles, doubleSums, Op.EXACT_SUM);
        compare("EXACT_SUM of " + count + " doubles", exact, "SUM", sumDoubles);
        ExactSums sums = new ExactSums(count);
        double[] terms = random.doubles(count, -1, 1).toArray();
        Runnable wholeRound = () -> {
            sums.clear();
            for (int i = 0; i < count; i++) {
                sums.add(i, terms[i]);
            }
            world.allreduce(sums);
            for (int i = 0; i < count; i++) {
                terms[i] = sums.get(i) / world.size();
            }
        };
        compare("clear, add, allreduce and get of " + count + " ExactSums", wholeRound, "SUM", sumDoubles);
    }

    /** Adds terms of either sign to sums that are drawn at random. Their exponents spread over so many more bits. */
    private void terms(int length, int spread) {
        double[] terms = new double[TERMS];
        Arrays.setAll(terms, _ -> Math.scalb(random.nextGaussian(), -random.nextInt(spread + 1)));
        int[] indices = random.ints(TERMS, 0, length).toArray();
        ExactSums exact = new ExactSums(length);
        double[] plain = new double[length];
        compare(
                TERMS + " terms into " + length + " sums" + (spread == 0 ? "" : ", over " + spread + " more bits"),
                () -> {
                    for (int i = 0; i < TERMS; i++) {
                        exact.add(indices[i], terms[i]);
                    }
                },
                "+=",
                () -> {
                    for (int i = 0; i < TERMS; i++) {
                        plain[indices[i]] += terms[i];
                    }
                });
    }

    private void compare(String name, Runnable subject, String peerName, Runnable peer) {
        double[] micros = new double[TURNS];
        double[] peerMicros = new double[TURNS];
        double[] ratios = new double[TURNS];
        double latest = micros(subject, TURN_NANOS);
        double peerLatest = micros(peer, TURN_NANOS);
        // The clock starts once no rank's compilers have finished a method for a while.
        long compiled = 0;
        for (int turn = 0, quiet = 0; turn < 10 * TURNS && quiet < TURNS; turn++) {
            latest = micros(subject, latest);
            peerLatest = micros(peer, peerLatest);
            long before = compiled;
            compiled = world.allreduce(ManagementFactory.getCompilationMXBean().getTotalCompilationTime(), Op.SUM);
            quiet = compiled - before > 1 ? 0 : quiet + 1;
        }
        for (int turn = 0; turn < TURNS; turn++) {
            micros[turn] = micros(subject, latest);
            peerMicros[turn] = micros(peer, peerLatest);
            ratios[turn] = micros[turn] / peerMicros[turn];
        }
        if (world.rank() == 0) {
            System.out.printf(
                    "%s: %.2f us; %s %.2f us; ratio %.2f%n",
                    name, median(micros), peerName, median(peerMicros), median(ratios));
        }
    }

    /** Returns the time of one run, over as many as fill a turn if each takes the expected time. */
    private double micros(Runnable action, double expected) {
        int runs = world.bcast((int) Math.ceil(TURN_NANOS / 1e3 / expected), 0);
        world.barrier();
        long start = System.nanoTime();
        for (int run = 0; run < runs; run++) {
            action.run();
        }
        return (System.nanoTime() - start) / 1e3 / runs;
    }

    private static double median(double[] values) {
        Arrays.sort(values);
        return values[values.length / 2];
    }
}
