package dev.tutti.system.runtime;

import dev.tutti.Collective.Kind;
import dev.tutti.Communicator;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.coll.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A correct program of collectives that follows from a seed, and one mistake that one of its ranks can make. */
final class RandomProgram {
    enum Mistake {
        KIND,
        OP,
        ROOT,
        PRIMITIVE,
        SIZE,
        DUP,
        CLOSED_COMMUNICATOR,
        SKIPPED_LAST_CALL
    }

    /** The communicators: the world, a ring of all ranks, and a ring of the first ranks or of the rest. */
    private static final int WORLD = 0;

    private static final int PART = 2;

    private static final List<Integer> COUNTS = List.of(0, 1, 1, 7, 7, 600, 20_000);
    private static final List<Op> OPS = List.of(Op.SUM, Op.MAX, Op.MIN);
    private static final List<Class<?>> PRIMITIVES = List.of(int.class, long.class, float.class, double.class);

    final int size;
    final String transport;

    private final SplittableRandom random;
    private final int firstPart;
    private final boolean closes;
    private final List<RandomCall> calls = new ArrayList<>();
    private final Mistake mistake;
    private final int culprit;
    private final int place;
    private final RandomCall wrong;

    RandomProgram(long seed) {
        random = new SplittableRandom(seed);
        mistake = Mistake.values()[(int) (seed % Mistake.values().length)];
        size = random.nextInt(2, 6);
        transport = pick(List.of("shm", "tcp"));
        firstPart = random.nextInt(2, size + 1);
        closes = random.nextBoolean();
        for (int left = random.nextInt(1, 25); left > 0; left--) {
            calls.add(anyCall());
        }
        place = mistake == Mistake.SKIPPED_LAST_CALL ? calls.size() - 1 : random.nextInt(calls.size());
        while (!allowsMistake(calls.get(place))) {
            calls.set(place, anyCall());
        }
        // The other part may be a single rank, which has nobody to disagree with.
        culprit = random.nextInt(calls.get(place).team() == PART ? firstPart : size);
        wrong = altered(calls.get(place));
    }

    /** Runs one rank, and tells of each call that returns a wrong result. */
    void run(Communicator world, boolean withMistake, Consumer<String> wrongResults) {
        List<Communicator> teams = List.of(world, ring(world), ring(world.split(world.rank() < firstPart ? 0 : 1, 0)));
        boolean errs = withMistake && world.rank() == culprit;
        Runnable pending = () -> {};
        for (int i = 0; i < calls.size(); i++) {
            RandomCall call = errs && i == place ? wrong : calls.get(i);
            Communicator team = teams.get(call.team());
            if (errs && i >= place && isOmitted(i)) {
                pending.run();
                pending = () -> {};
                if (i == place && mistake == Mistake.DUP) {
                    team.dup();
                } else if (i == place && mistake == Mistake.CLOSED_COMMUNICATOR) {
                    team.close();
                }
            } else {
                Runnable earlier = pending;
                String name = "call " + i + " on rank " + world.rank() + ", " + call;
                pending = begin(team, call, () -> wrongResults.accept(name));
                earlier.run();
            }
        }
        pending.run();
        if (closes) {
            teams.subList(1, teams.size()).forEach(Communicator::close);
        }
    }

    @Override
    public String toString() {
        return "%d ranks (%d in the first part) over %s; %s by rank %d in call %d of %d: %s in place of %s"
                .formatted(size, firstPart, transport, mistake, culprit, place, calls.size(), wrong, calls.get(place));
    }

    /** Returns what ends the call, so that one which does not block overlaps the next. */
    private static Runnable begin(Communicator team, RandomCall call, Runnable ifWrong) {
        RandomCall own = new RandomCall(
                call.team(),
                call.kind(),
                call.form(),
                call.root() % team.size(),
                call.count(),
                call.op(),
                call.primitive(),
                call.salt());
        RandomCall.Prepared prepared = own.prepare(team.rank(), team.size());
        Runnable verify = () -> {
            if (!prepared.isRight().getAsBoolean()) {
                ifWrong.run();
            }
        };
        if (call.form() == Form.BLOCKING) {
            team.run(prepared.collective());
            verify.run();
            return () -> {};
        }
        Request request = call.form() == Form.PERSISTENT
                ? team.persistent(prepared.collective()).start()
                : team.start(prepared.collective());
        return () -> {
            request.await();
            verify.run();
        };
    }

    private boolean isOmitted(int index) {
        return switch (mistake) {
            case DUP, SKIPPED_LAST_CALL -> index == place;
            case CLOSED_COMMUNICATOR -> calls.get(index).team() == wrong.team();
            default -> false;
        };
    }

    private RandomCall anyCall() {
        int team = random.nextInt(PART + 1);
        return new RandomCall(
                team,
                pick(kinds(team)),
                pick(List.of(Form.values())),
                pick(roots(team)),
                pick(COUNTS),
                pick(OPS),
                pick(PRIMITIVES),
                random.nextInt(10_000));
    }

    private boolean allowsMistake(RandomCall call) {
        return switch (mistake) {
            case OP -> call.reduces();
            case ROOT -> call.isRooted();
            case PRIMITIVE -> call.kind() != Kind.BARRIER && call.count() > 0;
            case SIZE -> call.kind() != Kind.BARRIER;
            case CLOSED_COMMUNICATOR -> call.team() != WORLD;
            default -> true;
        };
    }

    /** Its values differ too, so that a rank which accepts any of them has a wrong result. */
    private RandomCall altered(RandomCall call) {
        return new RandomCall(
                call.team(),
                another(Mistake.KIND, call.kind(), kinds(call.team())),
                call.form(),
                another(Mistake.ROOT, call.root(), roots(call.team())),
                another(Mistake.SIZE, call.count(), COUNTS),
                another(Mistake.OP, call.op(), OPS),
                another(Mistake.PRIMITIVE, call.primitive(), PRIMITIVES),
                call.salt() + 1);
    }

    private <T> T another(Mistake when, T right, List<T> choices) {
        return mistake == when
                ? pick(choices.stream().filter(choice -> !choice.equals(right)).toList())
                : right;
    }

    private List<Integer> roots(int team) {
        return IntStream.range(0, team == PART ? firstPart : size).boxed().toList();
    }

    private static List<Kind> kinds(int team) {
        return List.of(Kind.values())
                .subList(0, team == WORLD ? Kind.NEIGHBOR_ALLGATHER.ordinal() : Kind.values().length);
    }

    private static Communicator ring(Communicator ranks) {
        return ranks.cartesian(new int[] {ranks.size()}, new boolean[] {true});
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
