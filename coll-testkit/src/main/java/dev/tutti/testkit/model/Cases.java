package dev.tutti.testkit.model;

import dev.tutti.Collective.Kind;
import dev.tutti.testkit.model.Case.Form;
import dev.tutti.testkit.model.Case.MemoryKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** Makes the cases of one kind on one communicator. */
public final class Cases {
    /** The sweeps of 2 to this many ranks share out the types and ops among them. */
    public static final int MOST_RANKS = 9;
    /** Beyond the default eager limit of shared memory. */
    public static final int LONG_BYTES = 70_000;
    /** Beyond that of TCP. */
    private static final int LONGEST_BYTES = 270_000;
    /** With fewer operands, a wrong op too often gives the right result by chance. */
    private static final int TELLING_COUNT = 5;
    /** The size of a block that is cheap, and still holds many operands of any type. */
    private static final double MODERATE_BYTES = 512;

    /** For long blocks, as the model's time goes by the number of values. */
    private static final List<Arithmetic> WIDE = Arithmetic.ALL.stream()
            .filter(arithmetic -> arithmetic.type().first.size == Long.BYTES)
            .toList();

    private final Kind kind;
    private final int ranks;
    private final CommunicatorKind communicator;
    private final long seed;
    private final SplittableRandom random;

    public Cases(Kind kind, int ranks, CommunicatorKind communicator, long seed) {
        this.kind = kind;
        this.ranks = ranks;
        this.communicator = communicator;
        this.seed = seed;
        random = SeededRandom.at(seed, kind.ordinal(), ranks, communicator.ordinal());
    }

    /** Returns the communicators on which a kind is defined. */
    public static List<CommunicatorKind> communicatorKinds(Kind kind, int ranks) {
        if (Case.isNeighborhood(kind)) {
            return List.of(CommunicatorKind.RING, CommunicatorKind.GRID, CommunicatorKind.GRAPH);
        }
        boolean scans = kind == Kind.SCAN || kind == Kind.EXSCAN;
        return scans || ranks == 1
                ? List.of(CommunicatorKind.WORLD)
                : List.of(CommunicatorKind.WORLD, CommunicatorKind.INTER);
    }

    /**
     * Returns a case for each type and op that is missing from the cases of one kind that a component took. They have
     * the ranks and the bytes of one that it took, so a component that serves only some sizes still meets them all.
     */
    public static List<Case> missingFrom(List<Case> taken) {
        Case pattern = Collections.min(
                taken,
                Comparator.comparingInt(Case::ranks)
                        .thenComparingDouble(test -> Math.abs(Math.log(test.bytes() / MODERATE_BYTES))));
        boolean reduces = Case.reduces(pattern.kind());
        List<Arithmetic> missing = new ArrayList<>(Arithmetic.distinctIn(pattern.kind()));
        missing.removeIf(arithmetic -> reduces && arithmetic.isGathered());
        for (Case test : taken) {
            if (test.count() >= TELLING_COUNT) {
                Arithmetic met = test.arithmetic();
                missing.removeIf(other -> reduces ? other.equals(met) : other.type() == met.type());
            }
        }
        return missing.stream().map(pattern::withSameBytesOf).toList();
    }

    /**
     * Returns cases that go through each form, count and root in turn, and leave the other choices to chance. They have
     * this number of ranks' share of the types, both plain and derived, and of the ops on each type.
     */
    public List<Case> sweep() {
        List<Case> cases = new ArrayList<>();
        int slot = 2 * Form.values().length * ranks;
        for (Form form : Form.values()) {
            for (boolean inPlace : new boolean[] {false, true}) {
                PredefinedType type =
                        PredefinedType.values()[Math.floorMod(seed + slot++, PredefinedType.values().length)];
                cases.add(anyOf(type)
                        .withForm(form)
                        .withCount(TELLING_COUNT)
                        .withBuffers(inPlace, false, MemoryKind.HEAP));
                if (kind != Kind.BARRIER) {
                    cases.add(anyOf(type)
                            .withForm(form)
                            .withCount(6 * (ranks + 1))
                            .withBuffers(inPlace, true, pick(List.of(MemoryKind.values()))));
                }
            }
        }
        for (int root = 0; root < ranks && (Case.isRooted(kind) || kind == Kind.BARRIER); root++) {
            cases.add(any().withRoot(root).withCount(2 * ranks + 1));
        }
        if (kind == Kind.BARRIER) {
            return cases;
        }
        for (int count : new int[] {0, 1, ranks - 1, ranks, ranks + 1, 1031}) {
            cases.add(any().withCount(count));
        }
        if (!Case.reduces(kind)) {
            cases.addAll(List.of(any().withCount(0), any().withCount(1), any().withCount(67)));
        } else {
            for (Arithmetic arithmetic : shareOfOps()) {
                Case test = any().withArithmetic(arithmetic).withCount(6 * ranks + 31);
                cases.add(test.withBuffers(test.inPlace(), false, test.place()));
            }
            cases.add(any().withArithmetic(Arithmetic.LONG_ORDERED).withCount(1));
            cases.add(any().withArithmetic(Arithmetic.LONG_ELEMENTS).withCount(12 * ranks + 6));
        }
        if (kind == Kind.ALLREDUCE) {
            Case rounding = any().withArithmetic(ranks % 2 == 0 ? Arithmetic.FLOAT_SUM : Arithmetic.DOUBLE_SUM)
                    .withCount(67);
            cases.addAll(List.of(rounding, rounding)); // a second run must give the same bits
        }
        // Long cases take most of the time, so larger groups get them only where algorithms differ by size.
        if (ranks <= 5 || communicator == CommunicatorKind.WORLD) {
            cases.add(ofBytes(LONG_BYTES, ranks));
        }
        boolean pipelined = kind == Kind.BCAST || kind == Kind.REDUCE || kind == Kind.ALLREDUCE;
        if (ranks <= 3 || (pipelined && communicator == CommunicatorKind.WORLD)) {
            cases.add(ofBytes(LONGEST_BYTES, ranks + 2));
        }
        return cases;
    }

    /** Returns a case of short blocks. Half have an op that shows the order of its operands, as most faults lie there. */
    public Case any() {
        int count = switch (random.nextInt(4)) {
            case 0 -> random.nextInt(ranks + 1);
            case 1 -> 6 * random.nextInt(1, 40);
            default -> random.nextInt(1, 100);
        };
        Arithmetic arithmetic = switch (Case.reduces(kind) ? random.nextInt(6) : -1) {
            case 0 -> Arithmetic.LONG_ORDERED;
            case 1 -> Arithmetic.LONG_ELEMENTS;
            case 2 -> random.nextBoolean() ? Arithmetic.FLOAT_SUM : Arithmetic.DOUBLE_SUM;
            default -> pick(Arithmetic.ALL);
        };
        return new Case(
                kind,
                ranks,
                communicator,
                random.nextInt(ranks),
                count,
                arithmetic,
                pick(List.of(Form.values())),
                random.nextInt(3) == 0,
                random.nextBoolean(),
                pick(List.of(MemoryKind.values())),
                random.nextLong());
    }

    /** Returns a case whose blocks have at least so many bytes. */
    public Case ofBytes(int bytes) {
        return ofBytes(bytes, random.nextInt(4));
    }

    /** Sums of floats and of doubles have their turns, as they are what long messages usually hold. */
    private Case ofBytes(int bytes, int turn) {
        Arithmetic arithmetic = switch (turn % 4) {
            case 0 -> Arithmetic.FLOAT_SUM;
            case 1 -> Arithmetic.DOUBLE_SUM;
            case 2 -> Arithmetic.LONG_ORDERED;
            default -> pick(WIDE);
        };
        return any().withArithmetic(arithmetic).withCount(bytes / arithmetic.bytes() + random.nextInt(1, 13));
    }

    private List<Arithmetic> shareOfOps() {
        List<Arithmetic> all = new ArrayList<>(Arithmetic.ALL);
        Collections.shuffle(all, new Random(SeededRandom.mix(seed, kind.ordinal(), communicator.ordinal())));
        int shares = MOST_RANKS - 1;
        int share = ranks % shares;
        return all.subList(share * all.size() / shares, (share + 1) * all.size() / shares);
    }

    private Case anyOf(PredefinedType type) {
        return any().withArithmetic(pick(Arithmetic.on(type)));
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
