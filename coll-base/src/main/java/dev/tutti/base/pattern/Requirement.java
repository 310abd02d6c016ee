package dev.tutti.base.pattern;

import dev.tutti.coll.Shape;
import java.util.Optional;

/** A condition that a call must meet for an algorithm to run it. Each rests only on what is equal on all ranks. */
public enum Requirement {
    /** The op's operands may change places. */
    COMMUTATIVE_OP,
    /** 1, 2, 4, 8 ranks and so on. */
    POWER_OF_TWO_RANKS,
    /** An even number of ranks. */
    EVEN_RANKS,
    /** Exactly two ranks. */
    TWO_RANKS,
    /** At least as many elements (bytes, where there is no op) as ranks. */
    ELEMENT_PER_RANK,
    /** At least as many elements as a {@link Fold} has virtual ranks. */
    ELEMENT_PER_VIRTUAL_RANK;

    /** Returns how a shape falls short, if it does. */
    public Optional<String> unmetBy(Shape shape) {
        int size = shape.size();
        long count = shape.bytes() / shape.unit();
        int virtualSize = Integer.highestOneBit(size);
        return Optional.ofNullable(
                switch (this) {
                    case COMMUTATIVE_OP -> shape.commutative() ? null : "the op does not commute";
                    case POWER_OF_TWO_RANKS ->
                        size == virtualSize ? null : "it needs a power of two of ranks, not " + size;
                    case EVEN_RANKS -> size % 2 == 0 ? null : "it needs an even number of ranks, not " + size;
                    case TWO_RANKS -> size == 2 ? null : "it needs exactly 2 ranks, not " + size;
                    case ELEMENT_PER_RANK -> count >= size ? null : tooFew(size, count);
                    case ELEMENT_PER_VIRTUAL_RANK -> count >= virtualSize ? null : tooFew(virtualSize, count);
                });
    }

    private static String tooFew(int parts, long count) {
        return "it cuts the data into " + parts + " parts, but the count is only " + count;
    }
}
