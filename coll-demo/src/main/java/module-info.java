import org.jspecify.annotations.NullMarked;

/** The interposer that logs every call and delegates it. */
@NullMarked
module dev.tutti.coll.demo {
    requires dev.tutti;

    provides dev.tutti.mca.Component with
            dev.tutti.coll.demo.DemoComponent;
}
