import org.jspecify.annotations.NullMarked;

/** Collectives within each host, and then between hosts. */
@NullMarked
module dev.tutti.coll.hierarchical {
    requires dev.tutti.base;

    provides dev.tutti.mca.Component with
            dev.tutti.coll.hierarchical.HierarchicalComponent;
}
