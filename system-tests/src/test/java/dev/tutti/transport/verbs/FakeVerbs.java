package dev.tutti.transport.verbs;

import dev.tutti.mca.Parameter;
import dev.tutti.mca.Parameters;
import dev.tutti.transport.Transport;
import dev.tutti.transport.TransportComponent;
import dev.tutti.transport.TransportContext;
import dev.tutti.transport.verbs.ibv.FakeFabric;
import java.io.IOException;
import java.util.List;

/** The transport {@code verbs} on a fake fabric, under the name {@code card}. */
record FakeVerbs(FakeFabric fabric) implements TransportComponent {
    @Override
    public String name() {
        return "card";
    }

    @Override
    public String description() {
        return "Verbs on a fake fabric.";
    }

    @Override
    public List<Parameter<?>> parameters() {
        return new VerbsComponent().parameters();
    }

    @Override
    public int priority(Parameters parameters) {
        return parameters.get(VerbsComponent.PRIORITY);
    }

    @Override
    public Transport open(TransportContext context) throws IOException {
        return VerbsTransport.open(fabric.library(context.rank()), context);
    }
}
