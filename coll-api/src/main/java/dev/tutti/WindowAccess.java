package dev.tutti;

/**
 * A {@link Window}'s reads and writes.
 *
 * <p>Each touches {@code count} elements of {@code type} at the rank {@code target}, the first with its origin at
 * {@code displacement} times that rank's {@linkplain Window#unit unit}. Forms without a count and a type take those of
 * the caller's data. An access to {@link Communicator#NULL_RANK} does nothing. One that lies outside the window or
 * outside an epoch throws, and changes nothing.
 *
 * <p>A call may return before the access is complete. Until a flush or the end of the epoch, the program must not
 * change {@code origin} nor touch {@code result}, and neither may belong to a confined arena. The request of an
 * {@code r} form ends when they are free again; a write may then still be on its way.
 *
 * <p>Accumulates, fetches and swaps are atomic for each predefined element, against each other, and those of one rank
 * apply in order. They take {@link Op}'s constants, and datatypes that are all made of the same predefined type.
 */
public sealed interface WindowAccess permits Window {
    /** Writes to the target. */
    default void put(Data origin, int target, long displacement) {
        put(origin, target, displacement, origin.count(), origin.type());
    }

    /** Writes to the target, whose elements must have room for all of {@code origin}. */
    void put(Data origin, int target, long displacement, long count, Datatype type);

    /** Reads from the target. */
    default void get(Data result, int target, long displacement) {
        get(result, target, displacement, result.count(), result.type());
    }

    /** Reads from the target, whose elements must fit in {@code result}. */
    void get(Data result, int target, long displacement, long count, Datatype type);

    /** Sets each element at the target to {@code element op origin}. */
    default void accumulate(Data origin, int target, long displacement, Op op) {
        accumulate(origin, target, displacement, origin.count(), origin.type(), op);
    }

    /** Sets each element at the target to {@code element op origin}. */
    void accumulate(Data origin, int target, long displacement, long count, Datatype type, Op op);

    /** Accumulates, and reads what was there before. {@link Op#NO_OP} ignores {@code origin}, which may be empty. */
    default void getAccumulate(Data origin, Data result, int target, long displacement, Op op) {
        getAccumulate(origin, result, target, displacement, result.count(), result.type(), op);
    }

    /** Accumulates, and reads what was there before. {@link Op#NO_OP} ignores {@code origin}, which may be empty. */
    void getAccumulate(Data origin, Data result, int target, long displacement, long count, Datatype type, Op op);

    /** A {@link #getAccumulate} of one element of {@code result}'s datatype. */
    default void fetchAndOp(Data origin, Data result, int target, long displacement, Op op) {
        getAccumulate(origin, result, target, displacement, 1, result.type(), op);
    }

    /** Sets a long at the target to {@code it op operand}, waits for that, and returns what it was before. */
    long fetchAndOp(long operand, int target, long displacement, Op op);

    /** Reads one primitive at the target, and replaces it by {@code origin} if its bits are those of {@code compare}. */
    void compareAndSwap(Data origin, Data compare, Data result, int target, long displacement);

    /** Sets a long at the target to {@code value} if it equals {@code compare}, waits, and returns what it was. */
    long compareAndSwap(long value, long compare, int target, long displacement);

    /** A {@link #put} with a request. */
    default Request rput(Data origin, int target, long displacement) {
        return rput(origin, target, displacement, origin.count(), origin.type());
    }

    /** A {@link #put} with a request. */
    Request rput(Data origin, int target, long displacement, long count, Datatype type);

    /** A {@link #get} with a request. */
    default Request rget(Data result, int target, long displacement) {
        return rget(result, target, displacement, result.count(), result.type());
    }

    /** A {@link #get} with a request. */
    Request rget(Data result, int target, long displacement, long count, Datatype type);

    /** An {@link #accumulate} with a request. */
    default Request raccumulate(Data origin, int target, long displacement, Op op) {
        return raccumulate(origin, target, displacement, origin.count(), origin.type(), op);
    }

    /** An {@link #accumulate} with a request. */
    Request raccumulate(Data origin, int target, long displacement, long count, Datatype type, Op op);

    /** A {@link #getAccumulate} with a request. */
    default Request rgetAccumulate(Data origin, Data result, int target, long displacement, Op op) {
        return rgetAccumulate(origin, result, target, displacement, result.count(), result.type(), op);
    }

    /** A {@link #getAccumulate} with a request. */
    Request rgetAccumulate(Data origin, Data result, int target, long displacement, long count, Datatype type, Op op);
}
