package mpi;

/**
 * Where an item of a datatype begins and ends, in array elements. A bound that the marker LB or UB has set wins over
 * all that data gives, in every type that is built on it.
 *
 * @param empty whether there is neither data nor a marker
 */
record Bounds(int lower, int upper, boolean lowerMarked, boolean upperMarked, boolean empty) {
    static final Bounds EMPTY = new Bounds(0, 0, false, false, true);

    static Bounds of(int elements) {
        return new Bounds(0, elements, false, false, false);
    }

    int extent() {
        return upper - lower;
    }

    /** Returns the bounds of so many copies, a stride apart. */
    Bounds repeated(int count, long first, long stride) {
        if (count == 0 || empty) {
            return EMPTY;
        }
        long last = first + (count - 1) * stride;
        return new Bounds(
                Datatype.narrow(lower + Math.min(first, last)),
                Datatype.narrow(upper + Math.max(first, last)),
                lowerMarked,
                upperMarked,
                false);
    }

    Bounds with(Bounds other) {
        if (empty || other.empty) {
            return empty ? other : this;
        }
        return new Bounds(
                lowerMarked == other.lowerMarked ? Math.min(lower, other.lower) : lowerMarked ? lower : other.lower,
                upperMarked == other.upperMarked ? Math.max(upper, other.upper) : upperMarked ? upper : other.upper,
                lowerMarked || other.lowerMarked,
                upperMarked || other.upperMarked,
                false);
    }
}
