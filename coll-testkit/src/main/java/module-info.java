import org.jspecify.annotations.NullMarked;

/** The conformance suite for coll components. */
@NullMarked
module dev.tutti.coll.testkit {
    requires transitive dev.tutti;
    requires transitive org.junit.jupiter.api;

    exports dev.tutti.testkit;
}
