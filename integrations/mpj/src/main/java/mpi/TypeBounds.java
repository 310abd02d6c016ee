package mpi;

/**
 * Where an item of a datatype begins and ends, in array elements. A bound that the marker LB or UB has set wins over
 * all that data gives, in every type that is built on it.
 *
 * @param empty whether there is neither data nor a marker
 */
record TypeBounds(int lower, int upper, boolean lowerMarked, boolean upperMarked, boolean empty) {
    static final TypeBounds EMPTY = new TypeBounds(0, 0, false, false, true);

    static TypeBounds of(int elements) {
        return new TypeBounds(0, elements, false, false, false);
    }

    int extent() {
        return upper - lower;
    }

    /** Returns the bounds of so many copies, a stride apart. */
    TypeBounds repeated(int count, long first, long stride) {
        if (count == 0 || empty) {
            return EMPTY;
        }
        long last = first + (count - 1) * stride;
        return new TypeBounds(
                Datatype.narrow(lower + Math.min(first, last)),
                Datatype.narrow(upper + Math.max(first, last)),
                lowerMarked,
                upperMarked,
                false);
    }

    TypeBounds with(TypeBounds other) {
        if (empty || other.empty) {
            return empty ? other : this;
        }
        return new TypeBounds(
                lowerMarked == other.lowerMarked ? Math.min(lower, other.lower) : lowerMarked ? lower : other.lower,
                upperMarked == other.upperMarked ? Math.max(upper, other.upper) : upperMarked ? upper : other.upper,
                lowerMarked || other.lowerMarked,
                upperMarked || other.upperMarked,
                false);
    }
}
