package mpi;

/** What a receive or a probe found, or how another call ended. */
public final class Status {
    private final int source;
    private final int tag;
    private long bytes;
    private boolean cancelled;
    private int index;

    Status(dev.tutti.Status status) {
        this(status, false);
    }

    Status(dev.tutti.Status status, boolean cancelled) {
        source = status.source();
        tag = status.tag();
        bytes = status.bytes();
        this.cancelled = cancelled;
    }

    /** Returns the sender's rank. */
    public int getSource() {
        return source;
    }

    /** Returns the message's tag. */
    public int getTag() {
        return tag;
    }

    /** Returns {@link MPI#SUCCESS}: a call that fails gives no status. */
    public int getError() {
        return MPI.SUCCESS;
    }

    /** Returns the place of its request in the array that was waited for or tested. */
    public int getIndex() {
        return index;
    }

    /** Returns the message's length in elements of a datatype, or {@link MPI#UNDEFINED} if that is no whole number. */
    public int getCount(Datatype datatype) throws MPIException {
        long size = Errors.compute(() -> Datatype.layout(datatype)).size();
        if (size == 0) {
            return 0;
        }
        return bytes % size == 0 ? narrow(bytes / size) : MPI.UNDEFINED;
    }

    /** Returns how many predefined elements the message holds, also if it ends inside one of the datatype. */
    public int getElements(Datatype datatype) throws MPIException {
        return narrow(getElementsX(datatype).getCount());
    }

    /** As {@link #getElements}, beyond the range of an int. */
    public Count getElementsX(Datatype datatype) throws MPIException {
        long elements = elementSequence(datatype).elementsIn(bytes);
        return new Count(elements == ElementSequence.PARTIAL ? MPI.UNDEFINED : elements);
    }

    /** Sets what {@link #getElements} returns. */
    public void setElements(Datatype datatype, int count) throws MPIException {
        setElementsX(datatype, new Count(count));
    }

    /** Sets what {@link #getElementsX} returns. */
    public void setElementsX(Datatype datatype, Count count) throws MPIException {
        if (count.getCount() < 0) {
            throw Errors.raise(
                    Errors.defaultHandler(),
                    new ErrorClassException(MPI.ERR_COUNT, count.getCount() + " is negative."));
        }
        bytes = elementSequence(datatype).bytesOf(count.getCount());
    }

    /** Returns whether the call was cancelled, and so moved nothing. */
    public boolean isCancelled() throws MPIException {
        return cancelled;
    }

    /** Sets what {@link #isCancelled} returns. */
    public void setCancelled(boolean flag) throws MPIException {
        cancelled = flag;
    }

    /** Returns the status of a request that stands for no call. */
    static Status empty() {
        return new Status(new dev.tutti.Status(MPI.ANY_SOURCE, MPI.ANY_TAG, 0));
    }

    static int narrow(long value) {
        return value == (int) value ? (int) value : MPI.UNDEFINED;
    }

    Status at(int place) {
        index = place;
        return this;
    }

    private static ElementSequence elementSequence(Datatype type) throws MPIException {
        Errors.attempt(() -> Datatype.layout(type));
        return type.elementSequence;
    }
}
