import org.jspecify.annotations.NullMarked;

/** The algorithm library, the stacking of modules by priority, and the components basic, self and inter. */
@NullMarked
module dev.tutti.base {
    requires transitive dev.tutti;

    exports dev.tutti.base.algorithm to
            dev.tutti.coll.tuned,
            dev.tutti.coll.rdma,
            dev.tutti.tools;
    exports dev.tutti.base.execution to
            dev.tutti.coll.tuned,
            dev.tutti.coll.rdma,
            dev.tutti.runtime;
    exports dev.tutti.base.pattern to
            dev.tutti.tools;
    exports dev.tutti.base.stack to
            dev.tutti.runtime,
            dev.tutti.tools;

    provides dev.tutti.mca.Component with
            dev.tutti.base.component.BasicComponent,
            dev.tutti.base.component.InterComponent,
            dev.tutti.base.component.SelfComponent;
}
