package dev.tutti.system.failure;

import dev.tutti.Codec;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Op;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToLongFunction;

/** Makes the same random collectives on every rank, and checks each result against a formula. */
final class RandomCalls {
    private static final int[] COUNTS = {0, 1, 7, 600, 9_000, 40_000};

    private final Communicator team;
    private final Random random;
    private final int rank;
    private final int size;
    private long salt;

    RandomCalls(Communicator team, long seed) {
        this.team = team;
        random = new Random(seed);
        rank = team.rank();
        size = team.size();
    }

    void next() {
        salt = random.nextInt();
        int count = COUNTS[random.nextInt(COUNTS.length)];
        int root = random.nextInt(size);
        long[] one = new long[count];
        long[] all = new long[count * size];
        Data out = Data.of(one);
        switch (random.nextInt(12)) {
            case 0 -> run(Collective.barrier());
            case 1 -> {
                Arrays.setAll(one, i -> value(rank, i));
                run(Collective.bcast(out, root));
                check("bcast", one, i -> value(root, i));
            }
            case 2 -> {
                run(Collective.allreduce(mine(count), out, Op.SUM));
                check("allreduce", one, i -> sum(size, i));
            }
            case 3 -> {
                run(Collective.reduce(mine(count), out, Op.SUM, root));
                check("reduce", one, i -> rank == root ? sum(size, i) : 0);
            }
            case 4 -> {
                run(Collective.gather(mine(count), Data.of(all), root));
                check("gather", all, i -> rank == root ? value(i / count, i % count) : 0);
            }
            case 5 -> {
                run(Collective.scatter(mine(all.length), out, root));
                check("scatter", one, i -> value(root, rank * count + i));
            }
            case 6 -> {
                run(Collective.allgather(mine(count), Data.of(all)));
                check("allgather", all, i -> value(i / count, i % count));
            }
            case 7 -> {
                run(Collective.alltoall(mine(all.length), Data.of(all)));
                check("alltoall", all, i -> value(i / count, rank * count + i % count));
            }
            case 8 -> {
                run(Collective.reduceScatterBlock(mine(all.length), out, Op.SUM));
                check("reduceScatterBlock", one, i -> sum(size, rank * count + i));
            }
            case 9 -> {
                run(Collective.scan(mine(count), out, Op.SUM));
                check("scan", one, i -> sum(rank + 1, i));
            }
            case 10 -> {
                Arrays.setAll(one, i -> value(rank, i));
                int source = Math.floorMod(rank - root, size);
                Map<Integer, long[]> received =
                        team.exchange(Codec.array(long[].class), Map.of((rank + root) % size, one));
                check("exchange", received.get(source), i -> value(source, i));
            }
            default -> {
                try (Communicator half = team.split(rank % 2, 0)) {
                    check("split", new long[] {half.rank()}, _ -> rank / 2);
                }
            }
        }
    }

    private void run(Collective call) {
        if (random.nextInt(4) == 0) {
            team.start(call).await();
        } else {
            team.run(call);
        }
    }

    private Data mine(int count) {
        long[] values = new long[count];
        Arrays.setAll(values, i -> value(rank, i));
        return Data.of(values);
    }

    private long value(int owner, int index) {
        return (owner + 1) * (salt + index);
    }

    private long sum(int ranks, int index) {
        return ranks * (ranks + 1L) / 2 * (salt + index);
    }

    private void check(String call, long[] got, IntToLongFunction expected) {
        for (int i = 0; i < got.length; i++) {
            if (got[i] != expected.applyAsLong(i)) {
                throw new AssertionError("%s on %s: element %d of %d is %d, not %d"
                        .formatted(call, team, i, got.length, got[i], expected.applyAsLong(i)));
            }
        }
    }
}
