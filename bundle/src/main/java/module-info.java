import org.jspecify.annotations.NullMarked;

/** The one module that programs require: the API and the runtime. The components are bound as services. */
@NullMarked
module dev.tutti.bundle {
    requires transitive dev.tutti;
    requires dev.tutti.runtime;
}
