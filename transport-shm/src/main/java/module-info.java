import org.jspecify.annotations.NullMarked;

/** The transport {@code shm}: rings in shared memory between the ranks of one Linux host. */
@NullMarked
module dev.tutti.transport.shm {
    requires dev.tutti.transport;

    provides dev.tutti.mca.Component with
            dev.tutti.transport.shm.ShmComponent;
}
