import org.jspecify.annotations.NullMarked;

/** Collectives of one host, straight through shared memory. */
@NullMarked
module dev.tutti.coll.shm {
    requires dev.tutti;
    requires dev.tutti.transport;

    provides dev.tutti.mca.Component with
            dev.tutti.coll.shm.ShmCollComponent;
}
