package dev.tutti.runtime.collective;

import dev.tutti.Data;

/** Combines rows of numbers, column by column, in a wider format than their own. The rows are short and equally long. */
sealed interface Accumulator permits FloatAccumulator, ExactAccumulator {
    /** Forgets the rows so far, and begins with this one. */
    void begin(Data row);

    void add(Data row);

    /** Rounds the result of the rows so far into a row. More may be added afterwards. */
    void round(Data row);
}
