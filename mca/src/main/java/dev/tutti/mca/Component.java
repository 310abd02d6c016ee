package dev.tutti.mca;

import java.util.List;

/**
 * One implementation of a framework, found at run time.
 *
 * <p>A jar lists its components in {@code META-INF/services/dev.tutti.mca.Component}; a plugin may mark them with pf4j's
 * {@code @Extension} instead. Each job makes its own instance, and closes it at its end if it is {@link AutoCloseable}.
 * Ranks that are threads of one job share that instance, so it keeps no state of theirs.
 */
public interface Component {
    /** Returns the framework that this component belongs to, such as {@code coll}. */
    String framework();

    /** Returns the name that users know it by: lower-case letters, digits and underscores. */
    String name();

    /** Returns one sentence for {@code tutti info}. */
    String description();

    /** Returns the parameters that it reads; users set each as {@code framework_name_parameter}. */
    default List<Parameter<?>> parameters() {
        return List.of();
    }

    /**
     * Returns the component to use in this one's place, once all are known and before parameters are read. A component
     * that others extend overrides this.
     */
    default Component boundTo(List<Component> all) {
        return this;
    }
}
