import org.jspecify.annotations.NullMarked;

/** The modular component architecture: components, their typed parameters, and how both are found. */
@NullMarked
module dev.tutti.mca {
    requires transitive org.jspecify;
    requires transitive typesafe.config;
    requires transitive org.slf4j;
    requires org.pf4j;

    exports dev.tutti.jit to
            dev.tutti,
            dev.tutti.base,
            dev.tutti.coll.shm,
            dev.tutti.mpi,
            dev.tutti.runtime,
            dev.tutti.transport,
            dev.tutti.transport.shm,
            dev.tutti.transport.tcp;
    exports dev.tutti.mca;
    exports dev.tutti.mca.config to
            dev.tutti.base,
            dev.tutti.coll.testkit,
            dev.tutti.launcher,
            dev.tutti.runtime,
            dev.tutti.tools;
    exports dev.tutti.mca.context to
            dev.tutti.base,
            dev.tutti.runtime,
            dev.tutti.tools;
    exports dev.tutti.mca.text;

    uses dev.tutti.mca.Component;
}
