import org.jspecify.annotations.NullMarked;

/** The transport {@code verbs}: InfiniBand and RoCE, through libibverbs. */
@NullMarked
module dev.tutti.transport.verbs {
    requires dev.tutti.transport;

    provides dev.tutti.mca.Component with
            dev.tutti.transport.verbs.VerbsComponent;
}
