import org.jspecify.annotations.NullMarked;

/** The coll component {@code tuned}, which picks an algorithm for each call. */
@NullMarked
module dev.tutti.coll.tuned {
    requires com.fasterxml.jackson.core;
    requires dev.tutti.base;

    exports dev.tutti.coll.tuned.catalogue to
            dev.tutti.tools;
    exports dev.tutti.coll.tuned.rules to
            dev.tutti.tools;

    provides dev.tutti.mca.Component with
            dev.tutti.coll.tuned.TunedComponent;
}
