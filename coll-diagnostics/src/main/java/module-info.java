import org.jspecify.annotations.NullMarked;

/** The interposers that check and trace collectives. */
@NullMarked
module dev.tutti.coll.diagnostics {
    requires com.fasterxml.jackson.core;
    requires dev.tutti;

    provides dev.tutti.mca.Component with
            dev.tutti.coll.check.CheckComponent,
            dev.tutti.coll.trace.TraceComponent;
}
