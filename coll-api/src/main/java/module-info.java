import org.jspecify.annotations.NullMarked;

/** What programs ({@link dev.tutti}) and coll plugins compile against. */
@NullMarked
module dev.tutti {
    requires transitive dev.tutti.mca;

    exports dev.tutti;
}
