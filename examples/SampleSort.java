// Sorts a million random keys that are spread over the ranks: afterwards, each rank's keys follow
// those of the one
// before it. Regular samples choose the splitters, and one alltoall moves every key to its rank.
//
//     ./tutti run -n 4 examples/SampleSort.java

import dev.tutti.*;

static final int KEYS = 1_000_000;

void main() {
    try (Job job = Tutti.join()) {
        Communicator world = job.world();
        long[] keys =
                LongStream.iterate(world.rank(), i -> i < KEYS, i -> i + world.size())
                        .map(i -> new SplittableRandom(i).nextLong(1_000_000_000))
                        .toArray();
        long[] sorted = sort(world, keys);

        // Each key times its place in the whole order: a sum that a misplaced key changes.
        long before = world.exscan((long) sorted.length, Op.SUM);
        long own = IntStream.range(0, sorted.length).mapToLong(i -> (before + i) * sorted[i]).sum();
        long checksum = world.reduce(own, Op.SUM, 0);
        int[] sizes = world.allgather(sorted.length);
        if (world.rank() == 0) {
            IO.println("keys " + IntStream.of(sizes).sum());
            IO.println("checksum " + checksum);
            IO.println("keys on each rank " + Arrays.toString(sizes));
        }
    }
}

long[] sort(Communicator world, long[] keys) {
    int ranks = world.size();
    Arrays.sort(keys);
    long[] sample =
            LongStream.range(0, ranks).map(i -> keys[(int) (i * keys.length / ranks)]).toArray();
    long[] samples = merge(world.allgather(sample));

    long[][] buckets = new long[ranks][];
    for (int rank = 0, from = 0; rank < ranks; rank++) {
        int to = from;
        while (to < keys.length
                && (rank == ranks - 1 || keys[to] < samples[(rank + 1) * ranks + ranks / 2])) {
            to++;
        }
        buckets[rank] = Arrays.copyOfRange(keys, from, to);
        from = to;
    }
    return merge(world.alltoall(buckets));
}

long[] merge(long[][] parts) {
    return Stream.of(parts).flatMapToLong(LongStream::of).sorted().toArray();
}
