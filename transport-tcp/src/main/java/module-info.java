import org.jspecify.annotations.NullMarked;

/** The transport {@code tcp}: one connection for each pair of ranks that talk, on any operating system. */
@NullMarked
module dev.tutti.transport.tcp {
    requires dev.tutti.transport;

    provides dev.tutti.mca.Component with
            dev.tutti.transport.tcp.TcpComponent;
}
