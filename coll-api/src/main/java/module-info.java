import org.jspecify.annotations.NullMarked;

/** What programs and coll plugins compile against. */
@NullMarked
module dev.tutti {
    requires transitive dev.tutti.mca;

    exports dev.tutti;
    exports dev.tutti.call;
    exports dev.tutti.coll;
    exports dev.tutti.datatype to
            dev.tutti.coll.shm,
            dev.tutti.runtime;
    exports dev.tutti.memory to
            dev.tutti.runtime;
    exports dev.tutti.reduction to
            dev.tutti.runtime;
    exports dev.tutti.spi to
            dev.tutti.runtime;

    uses dev.tutti.Tutti.Builder;
}
