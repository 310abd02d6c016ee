import org.jspecify.annotations.NullMarked;

/** MPJ Express's Java API, the mpiJava 1.2 dialect, as a layer over Tutti's. */
@NullMarked
module dev.tutti.mpj {
    requires dev.tutti;
    requires static transitive org.jspecify;

    exports mpi;
    exports mpjbuf;
    exports mpjdev;
    exports xdev;
}
