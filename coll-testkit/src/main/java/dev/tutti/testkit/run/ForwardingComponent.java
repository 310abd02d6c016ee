package dev.tutti.testkit.run;

import dev.tutti.mca.Component;
import dev.tutti.mca.Parameter;
import dev.tutti.mca.config.ComponentWrapper;
import java.util.List;

/** Wraps the component under test, under the same name. */
abstract class ForwardingComponent<C extends Component> implements Component, ComponentWrapper {
    final C inner;

    ForwardingComponent(C inner) {
        this.inner = inner;
    }

    @Override
    public String name() {
        return inner.name();
    }

    @Override
    public String description() {
        return inner.description();
    }

    @Override
    public List<Parameter<?>> parameters() {
        return inner.parameters();
    }

    @Override
    public Class<?> wrappedClass() {
        return inner.getClass();
    }
}
