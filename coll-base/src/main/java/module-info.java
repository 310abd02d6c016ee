import org.jspecify.annotations.NullMarked;

/** The algorithm library, the stacking of modules by priority, and the components basic, self and inter. */
@NullMarked
module dev.tutti.base {
    requires transitive dev.tutti;

    exports dev.tutti.base.algorithm;
}
