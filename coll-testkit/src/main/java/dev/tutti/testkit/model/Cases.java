package dev.tutti.testkit.model;

import dev.tutti.Collective.Kind;
import dev.tutti.testkit.model.Case.Form;
import dev.tutti.testkit.model.Case.MemoryKind;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Makes the cases of one kind on one communicator. */
public final class Cases {
    /** Beyond the default eager limit of shared memory. */
    public static final int LONG_BYTES = 70_000;
    /** Beyond that of TCP. */
    private static final int LONGEST_BYTES = 270_000;

    private final Kind kind;
    private final int ranks;
    private final CommunicatorKind communicator;
    private final SplittableRandom random;

    public Cases(Kind kind, int ranks, CommunicatorKind communicator, long seed) {
        this.kind = kind;
        this.ranks = ranks;
        this.communicator = communicator;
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

    /** Returns cases that go through each form, count, root and op in turn, and leave the other choices to chance. */
    public List<Case> sweep() {
        List<Case> cases = new ArrayList<>();
        for (Form form : Form.values()) {
            for (boolean inPlace : new boolean[] {false, true}) {
                cases.add(any().withForm(form).withCount(2).withBuffers(inPlace, false, MemoryKind.HEAP));
                if (kind != Kind.BARRIER) {
                    cases.add(any().withForm(form)
                            .withCount(6 * (ranks + 1))
                            .withBuffers(inPlace, true, pick(MemoryKind.values())));
                }
            }
        }
        for (int root = 0; root < ranks && (Case.isRooted(kind) || kind == Kind.BARRIER); root++) {
            cases.add(any().withRoot(root).withCount(2 * ranks + 1));
        }
        if (kind == Kind.BARRIER) {
            return cases;
        }
        for (int count : new int[] {0, 0, 1, 1, ranks - 1, ranks, ranks + 1, 67, 1031}) {
            cases.add(any().withCount(count));
        }
        if (Case.reduces(kind)) {
            for (Arithmetic arithmetic : Arithmetic.values()) {
                cases.add(any().withArithmetic(arithmetic).withCount(1));
                cases.add(any().withArithmetic(arithmetic).withCount(12 * ranks + 6));
            }
        }
        if (kind == Kind.ALLREDUCE) {
            Case rounding = any().withArithmetic(Arithmetic.DOUBLE_SUM).withCount(67);
            cases.addAll(List.of(rounding, rounding)); // a second run must give the same bits
        }
        // Long cases take most of the time, so larger groups get them only where algorithms differ by size.
        if (ranks <= 5 || communicator == CommunicatorKind.WORLD) {
            cases.add(ofBytes(LONG_BYTES));
        }
        boolean pipelined = kind == Kind.BCAST || kind == Kind.REDUCE || kind == Kind.ALLREDUCE;
        if (ranks <= 3 || (pipelined && communicator == CommunicatorKind.WORLD)) {
            cases.add(ofBytes(LONGEST_BYTES));
        }
        return cases;
    }

    /** Returns a case of short blocks. */
    public Case any() {
        int count = switch (random.nextInt(4)) {
            case 0 -> random.nextInt(ranks + 1);
            case 1 -> 6 * random.nextInt(1, 40);
            default -> random.nextInt(1, 100);
        };
        return new Case(
                kind,
                ranks,
                communicator,
                random.nextInt(ranks),
                count,
                pick(Arithmetic.values()),
                pick(Form.values()),
                random.nextInt(3) == 0,
                random.nextBoolean(),
                pick(MemoryKind.values()),
                random.nextLong());
    }

    /** Returns a case whose blocks have at least so many bytes. */
    public Case ofBytes(int bytes) {
        Arithmetic wide = pick(new Arithmetic[] {Arithmetic.DOUBLE_SUM, Arithmetic.DOUBLE_MAX, Arithmetic.COMPOSE});
        return any().withArithmetic(wide).withCount(bytes / wide.primitive.size + random.nextInt(1, 13));
    }

    private <T> T pick(T[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
