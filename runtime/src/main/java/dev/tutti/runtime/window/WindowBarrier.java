package dev.tutti.runtime.window;

/** A window's own dissemination barrier: in round k each rank tells the one 2^k ahead that it has come so far. */
final class WindowBarrier {
    private final WindowState state;
    private final int size;

    /** How often each round's signal has come. A neighbour may be one barrier ahead. */
    private final long[] arrivals = new long[Integer.SIZE];

    private long begun;

    WindowBarrier(WindowState state, int size) {
        this.state = state;
        this.size = size;
    }

    void arrived(int round) {
        arrivals[round]++;
    }

    /** {@code what} continues the sentence "Rank 3 waited for rank 1 ...". */
    void pass(String what) {
        long number = ++begun;
        for (int k = 0; 1L << k < size; k++) {
            int round = k;
            state.signal(Math.floorMod(state.rank + (1L << k), size), RmaProtocol.ARRIVED, round, 0);
            state.await(() -> arrivals[round] >= number, Math.floorMod(state.rank - (1 << k), size), what);
        }
    }
}
