import org.jspecify.annotations.NullMarked;

/** What a transport implements. */
@NullMarked
module dev.tutti.transport {
    requires transitive dev.tutti.mca;

    exports dev.tutti.transport;
    exports dev.tutti.transport.network to
            dev.tutti.launcher,
            dev.tutti.runtime,
            dev.tutti.transport.tcp;
    exports dev.tutti.transport.tls to
            dev.tutti.runtime,
            dev.tutti.transport.tcp;
}
