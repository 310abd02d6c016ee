package dev.tutti.system.window;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Random;

/** Random accesses whose origin, result and target each have a datatype of their own, against a model of bytes. */
class DatatypesTest {
    private static final int WINDOW = 640 << 10;
    private static final int GUARD = 64;
    private static final List<Datatype> ELEMENTS =
            List.of(Datatype.BYTE, Datatype.SHORT, Datatype.INT, Datatype.LONG, Datatype.SHORT_INT, Datatype.LONG_LONG);
    private static final int[] COUNTS = {1, 1, 2, 6, 12, 60, 360, 4200};

    private enum Call {
        PUT,
        GET,
        ACCUMULATE,
        GET_ACCUMULATE
    }

    /** Random bytes, with guards, of which a view touches some. */
    private record Buffer(Arrangement arrangement, MemorySegment memory, int origin) {
        static Buffer random(Random random, Datatype element, int elements) {
            Arrangement arrangement = Arrangement.random(random, element, elements);
            int origin = GUARD + Math.max(0, -arrangement.lowest());
            byte[] bytes = new byte[origin + Math.max(0, arrangement.highest()) + 1 + GUARD];
            random.nextBytes(bytes);
            MemorySegment heap = MemorySegment.ofArray(bytes);
            return new Buffer(
                    arrangement,
                    random.nextBoolean()
                            ? heap
                            : Arena.ofAuto().allocate(bytes.length).copyFrom(heap),
                    origin);
        }

        Data data() {
            return Data.of(memory).slice(origin, 0).as(arrangement.count(), arrangement.type());
        }

        byte[] bytes() {
            return memory.toArray(ValueLayout.JAVA_BYTE);
        }
    }

    @EverySetup
    void anAccessTouchesExactlyTheBytesOfItsThreeDatatypes(Setup setup) {
        setup.run(2, WINDOW, (world, exposed) -> {
            byte[][] models = new byte[2][WINDOW];
            new Random(0).nextBytes(models[0]);
            new Random(1).nextBytes(models[1]);
            exposed.memory().copyFrom(MemorySegment.ofArray(models[world.rank()]));
            exposed.window().fence();
            Random random = new Random(setup.kind().ordinal());
            for (int i = 0; i < setup.scaled(120); i++) {
                check(random, world.rank(), exposed, models);
            }
        });
    }

    // Both ranks draw the same case, and model both memories. Rank 0 is the origin, and now and then the target too.
    private static void check(Random random, int rank, Setup.Exposed exposed, byte[][] models) {
        Datatype element = ELEMENTS.get(random.nextInt(ELEMENTS.size()));
        int elements = COUNTS[random.nextInt(COUNTS.length)];
        Call call = Call.values()[random.nextInt(4)];
        Op op = switch (random.nextInt(4)) {
            case 0 -> Op.REPLACE;
            case 1 -> Op.NO_OP;
            default -> element == Datatype.SHORT_INT || element == Datatype.LONG_LONG ? Op.MAXLOC : Op.SUM;
        };
        Buffer origin = Buffer.random(random, element, elements);
        Buffer result = Buffer.random(random, element, elements);
        Arrangement there = Arrangement.random(random, element, elements);
        int target = random.nextInt(6) == 0 ? 0 : 1;
        int first = Math.max(0, -there.lowest());
        int last = WINDOW - 1 - there.highest();
        int at = switch (random.nextInt(4)) {
            case 0 -> first;
            case 1 -> last;
            default -> Math.max(first, random.nextInt(first, last) & -16);
        };
        String claim = "%s %s from %s into %s at %d of rank %d as %s"
                .formatted(call, op, origin.arrangement, result.arrangement, at, target, there);
        byte[] originBytes = origin.bytes();
        byte[] resultBytes = result.bytes();
        Window window = exposed.window();
        boolean withRequest = random.nextBoolean();

        byte[] old = there.gather(models[target], at);
        if (call == Call.GET || call == Call.GET_ACCUMULATE) {
            result.arrangement.scatter(old, resultBytes, result.origin);
        }
        if (call != Call.GET) {
            byte[] operands = origin.arrangement.gather(originBytes, origin.origin);
            there.scatter(combine(call == Call.PUT ? Op.REPLACE : op, element, old, operands), models[target], at);
        }

        if (rank == 0 && withRequest) {
            request(window, call, origin.data(), result.data(), target, exposed.at(target, at), there, op)
                    .await();
            assertThat(result.bytes()).as(claim).isEqualTo(resultBytes);
        } else if (rank == 0) {
            access(window, call, origin.data(), result.data(), target, exposed.at(target, at), there, op);
        }
        window.fence();
        assertThat(exposed.memory().mismatch(MemorySegment.ofArray(models[rank])))
                .as(claim)
                .isEqualTo(-1);
        if (rank == 0) {
            assertThat(result.bytes()).as(claim).isEqualTo(resultBytes);
            assertThat(origin.bytes()).as(claim).isEqualTo(originBytes);
        }
        window.fence();
    }

    private static void access(
            Window window, Call call, Data origin, Data result, int target, long at, Arrangement there, Op op) {
        switch (call) {
            case PUT -> window.put(origin, target, at, there.count(), there.type());
            case GET -> window.get(result, target, at, there.count(), there.type());
            case ACCUMULATE -> window.accumulate(origin, target, at, there.count(), there.type(), op);
            case GET_ACCUMULATE -> window.getAccumulate(origin, result, target, at, there.count(), there.type(), op);
        }
    }

    private static Request request(
            Window window, Call call, Data origin, Data result, int target, long at, Arrangement there, Op op) {
        return switch (call) {
            case PUT -> window.rput(origin, target, at, there.count(), there.type());
            case GET -> window.rget(result, target, at, there.count(), there.type());
            case ACCUMULATE -> window.raccumulate(origin, target, at, there.count(), there.type(), op);
            case GET_ACCUMULATE -> window.rgetAccumulate(origin, result, target, at, there.count(), there.type(), op);
        };
    }

    private static byte[] combine(Op op, Datatype element, byte[] old, byte[] operands) {
        if (op == Op.REPLACE || op == Op.NO_OP) {
            return op == Op.REPLACE ? operands : old;
        }
        int size = (int) element.size();
        byte[] combined = old.clone();
        for (int at = 0; at < old.length; at += size) {
            if (op == Op.SUM) {
                long sum = number(old, at, size) + number(operands, at, size);
                for (int i = 0; i < size; i++) {
                    combined[at + i] = (byte) (sum >> (8 * i));
                }
                continue;
            }
            int value = element == Datatype.SHORT_INT ? 2 : 8;
            int order = Long.compare(number(operands, at, value), number(old, at, value));
            if (order > 0
                    || (order == 0
                            && number(operands, at + value, size - value) < number(old, at + value, size - value))) {
                System.arraycopy(operands, at, combined, at, size);
            }
        }
        return combined;
    }

    /** Reads a signed little-endian number. */
    private static long number(byte[] bytes, int at, int size) {
        long number = bytes[at + size - 1];
        for (int i = size - 2; i >= 0; i--) {
            number = number << 8 | (bytes[at + i] & 0xff);
        }
        return number;
    }
}
