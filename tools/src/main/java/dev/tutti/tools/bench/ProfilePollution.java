package dev.tutti.tools.bench;

import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Uses every type and kind of buffer, as a large program would. The JIT then compiles the library for all of them, and
 * not just for the one that a benchmark goes on to time.
 */
final class ProfilePollution {
    private static final List<Datatype> NUMBERS = List.of(
            Datatype.BYTE, Datatype.CHAR, Datatype.SHORT, Datatype.INT, Datatype.LONG, Datatype.FLOAT, Datatype.DOUBLE);

    /** It lasts as long as this many warm-ups, since the JIT has that much more to compile. */
    private static final int WARMUPS = 10;

    private record Pair(Data send, Data receive) {}

    private ProfilePollution() {}

    static void run(Communicator world, Duration warmup) {
        try (Arena arena = Arena.ofShared()) {
            List<Pair> pairs = new ArrayList<>();
            for (int block : new int[] {2, 128, 8192}) {
                List<Data> sends = everyKind(block * world.size(), arena);
                List<Data> receives = everyKind(block * world.size(), arena);
                for (int i = 0; i < sends.size(); i++) {
                    pairs.add(new Pair(sends.get(i), receives.get(i)));
                }
            }
            Stopwatch stopwatch = new Stopwatch(world);
            long start = System.nanoTime();
            do {
                pairs.forEach(pair -> everyOperation(world, pair.send, pair.receive));
            } while (stopwatch.allreduce((double) (System.nanoTime() - start), Op.MAX)
                    < (double) warmup.toNanos() * WARMUPS);
        }
    }

    private static List<Data> everyKind(int count, Arena arena) {
        int bytes = count * Double.BYTES;
        List<Data> kinds = new ArrayList<>(List.of(
                Data.of(new boolean[count]),
                Data.of(new byte[count]),
                Data.of(new char[count]),
                Data.of(new short[count]),
                Data.of(new int[count]),
                Data.of(new long[count]),
                Data.of(new float[count]),
                Data.of(new double[count]),
                Data.of(new double[count + 1], 1, count),
                Data.of(new double[2][count / 2]),
                Data.of(new int[2][count / 2]),
                Data.of(DoubleBuffer.allocate(count)),
                Data.of(ByteBuffer.allocate(count)),
                Data.of(ByteBuffer.allocateDirect(count)),
                Data.of(ByteBuffer.allocateDirect(bytes)
                        .order(ByteOrder.BIG_ENDIAN)
                        .asDoubleBuffer()),
                Data.of(ByteBuffer.allocateDirect(bytes)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .asDoubleBuffer()),
                Data.of(MemorySegment.ofArray(new byte[bytes]), Datatype.DOUBLE),
                Data.of(MemorySegment.ofArray(new double[count]), Datatype.DOUBLE),
                Data.of(new double[2 * count]).as(count, Datatype.resized(Datatype.DOUBLE, 0, 2 * Double.BYTES))));
        for (Datatype type : NUMBERS) {
            kinds.add(Data.of(arena.allocate(count * type.size(), Double.BYTES), type));
        }
        return kinds;
    }

    private static void everyOperation(Communicator world, Data send, Data receive) {
        boolean logical = send.type().equals(Datatype.BOOLEAN);
        world.allreduce(send, receive, logical ? Op.LOR : Op.SUM);
        world.allreduce(receive, logical ? Op.LAND : Op.MAX);
        world.reduce(send, receive, logical ? Op.LXOR : Op.SUM, 0);
        world.bcast(receive, 0);
        world.allgather(send.slice(0, send.count() / world.size()), receive);
        world.alltoall(send, receive);
        int partner = world.rank() ^ 1;
        if (partner < world.rank()) {
            world.recv(receive, partner, 0);
            world.send(send, partner, 0);
        } else if (partner < world.size()) {
            world.send(send, partner, 0);
            world.recv(receive, partner, 0);
        }
        world.barrier();
    }
}
