package mpi;

/** What a receive or a probe found. */
public final class Status {
    /** The sender's rank. */
    public int source = MPI.ANY_SOURCE;

    /** The message's tag. */
    public int tag = MPI.ANY_TAG;

    /** After a wait or test for any or some requests, the place of this one among them. */
    public int index = MPI.UNDEFINED;

    /** After a receive, {@link #Get_count} for its datatype; after a probe, the array elements in the message. */
    public int count;

    /** As {@link #count}, in array elements. */
    public int numEls;

    private long bytes;
    private int itemsAskedFor;
    private boolean cancelled;

    /** Makes the status of a call that received nothing. */
    public Status() {}

    Status(dev.tutti.Status found) {
        source = Envelope.programRank(found.source());
        tag = Envelope.programTag(found.tag());
        bytes = found.bytes();
    }

    static Status cancelled() {
        Status status = new Status();
        status.cancelled = true;
        return status;
    }

    /** Returns the number of items in the message, or {@link MPI#UNDEFINED} if it ends inside one. */
    public int Get_count(Datatype datatype) {
        return datatype.size == 0 ? itemsAskedFor : whole(Get_elements(datatype), datatype.size);
    }

    /** Returns the number of array elements in the message. */
    public int Get_elements(Datatype datatype) {
        return datatype.size == 0 ? MPI.UNDEFINED : elementsOf(datatype.base);
    }

    /** Returns whether the request was withdrawn by {@link Request#Cancel}. */
    public boolean Test_cancelled() {
        return cancelled;
    }

    /** Does nothing: the garbage collector frees it. */
    public void free() {}

    /** As in MPJ Express, a receive of items without elements has got all that it asked for. */
    Status receivedInto(Slice buffer) {
        itemsAskedFor = buffer.count();
        return measure(buffer.type());
    }

    Status measure(Datatype type) {
        numEls = Get_elements(type);
        count = Get_count(type);
        return this;
    }

    Status holding(ElementType base) {
        numEls = elementsOf(base);
        count = numEls;
        return this;
    }

    private int elementsOf(ElementType base) {
        return base == ElementType.OBJECT ? ObjectMessages.objectsIn(bytes) : whole(bytes, base.bytes);
    }

    private static int whole(long amount, int unit) {
        return amount < 0 || amount % unit != 0 ? MPI.UNDEFINED : Datatype.narrow(amount / unit);
    }
}
