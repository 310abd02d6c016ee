// Counts the primes below 20 million, in a task farm that outlives its workers. Rank 0 hands out
// ranges, and the other ranks sieve them. Each RANK that is named dies in its first task, as under
// kill -9: its range goes to another worker, and a new rank takes its place.
//
//     ./tutti run -n 3 --keep-going examples/PrimeFarm.java [RANK]...

import dev.tutti.*;

static final int LIMIT = 20_000_000;
static final int STEP = 500_000;

record Range(int from, int to) {}

void main(String[] args) {
    try (Job job = Tutti.join()) {
        Communicator world = job.world();
        boolean doomed = List.of(args).contains(String.valueOf(job.self().group().jobRanks()[0]));
        TaskPool.Work<Range, Integer> work =
                range -> {
                    if (doomed) {
                        Runtime.getRuntime().halt(137);
                    }
                    return countPrimes(range);
                };
        // The workers stay in open() until rank 0 closes the pool. So does a new rank.
        try (TaskPool<Range, Integer> pool =
                TaskPool.builder(Codec.record(Range.class), Codec.INT, work)
                        .replaceWorkers()
                        .open(world)) {
            if (world.rank() == 0) {
                List<CompletableFuture<Integer>> counts = new ArrayList<>();
                for (int from = 0; from < LIMIT; from += STEP) {
                    counts.add(pool.submit(new Range(Math.max(2, from), from + STEP)));
                }
                IO.println("primes " + counts.stream().mapToInt(CompletableFuture::join).sum());
            }
        }
    }
}

int countPrimes(Range range) {
    BitSet composite = new BitSet();
    for (int factor = 2; factor * factor < range.to(); factor++) {
        int first = factor * Math.max(factor, Math.ceilDiv(range.from(), factor));
        for (int multiple = first; multiple < range.to(); multiple += factor) {
            composite.set(multiple - range.from());
        }
    }
    return range.to() - range.from() - composite.cardinality();
}
