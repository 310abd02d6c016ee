import org.jspecify.annotations.NullMarked;

/** The modular component architecture: components, their typed parameters, and how both are found. */
@NullMarked
module dev.tutti.mca {
    requires transitive org.jspecify;
    requires transitive typesafe.config;
    requires transitive org.slf4j;
    requires org.pf4j;

    exports dev.tutti.mca;

    uses dev.tutti.mca.Component;
}
