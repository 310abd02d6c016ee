import org.jspecify.annotations.NullMarked;

/** The algorithm library, the stacking of modules by priority, and the components basic, self and inter. */
@NullMarked
module dev.tutti.base {
    requires transitive dev.tutti;

    exports dev.tutti.base.algorithm;
    exports dev.tutti.base.execution;
    exports dev.tutti.base.pattern;
    exports dev.tutti.base.stack to
            dev.tutti.runtime,
            dev.tutti.tools;

    provides dev.tutti.mca.Component with
            dev.tutti.base.component.BasicComponent,
            dev.tutti.base.component.InterComponent,
            dev.tutti.base.component.SelfComponent;
}
