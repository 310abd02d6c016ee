import org.jspecify.annotations.NullMarked;

/** Collectives by one-sided writes into registered memory. */
@NullMarked
module dev.tutti.coll.rdma {
    requires dev.tutti.base;
    requires dev.tutti.transport;

    provides dev.tutti.mca.Component with
            dev.tutti.coll.rdma.RdmaComponent;
}
