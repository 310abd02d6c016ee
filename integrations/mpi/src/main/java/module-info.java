import org.jspecify.annotations.NullMarked;

/** Open MPI's Java API, as a layer over Tutti's. */
@NullMarked
module dev.tutti.mpi {
    requires dev.tutti;
    requires static transitive org.jspecify;

    exports mpi;
}
