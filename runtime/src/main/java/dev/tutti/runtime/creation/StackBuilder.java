package dev.tutti.runtime.creation;

import dev.tutti.ConfigurationException;
import dev.tutti.TuttiException;
import dev.tutti.base.stack.ChoiceListeners;
import dev.tutti.base.stack.ContextFactory;
import dev.tutti.base.stack.Selection;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.CollQuery;
import dev.tutti.jit.NotInlined;
import dev.tutti.mca.McaException;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.runtime.collective.Allgatherer;
import dev.tutti.runtime.module.ModuleContext;
import dev.tutti.runtime.module.ModuleHost;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.registry.CommunicatorState;
import dev.tutti.runtime.registry.StackSettings;
import java.util.Map;

/** Gives a new communicator its coll stack: it selects the modules, compares them among the ranks, and makes them. */
public final class StackBuilder implements ContextFactory {
    private final ModuleHost host;
    private final CommunicatorState communicator;
    private final ChoiceListeners choices = new ChoiceListeners();

    public StackBuilder(ModuleHost host, CommunicatorState communicator) {
        this.host = host;
        this.communicator = communicator;
    }

    /**
     * Opens the communicator with its stack. On a failure it is closed.
     *
     * @param overrides the parameters that the program has set for this communicator
     * @param arguments what else the ranks must agree on, by name
     */
    @NotInlined
    public void build(
            StackSettings inherited,
            Map<String, String> overrides,
            Map<String, String> arguments,
            Allgatherer allgatherer) {
        communicator.open();
        try {
            Selection selection = select(inherited, overrides, allgatherer);
            StackAgreement.require(selection, arguments, allgatherer);
            communicator.setStack(makeModules(selection), choices);
        } catch (TuttiException e) {
            communicator.close(e);
            throw e;
        }
    }

    @Override
    public CollContext contextFor(int layer, InstalledComponent component, CollQuery query, CollModule below) {
        return new ModuleContext(host, communicator, layer, component, query, below, choices);
    }

    private Selection select(StackSettings inherited, Map<String, String> overrides, Allgatherer allgatherer) {
        StackSettings own;
        try {
            own = inherited.with(overrides);
        } catch (McaException e) {
            StackAgreement.refuse(String.valueOf(e.getMessage()), allgatherer);
            throw new ConfigurationException(String.valueOf(e.getMessage()), e);
        }
        Selection selection = own.select(communicator.members());
        communicator.setSettings(new StackSettings(own.configuration(), own.leftOut(), selection));
        return selection;
    }

    private CollModule makeModules(Selection selection) {
        try {
            return selection.build(this, choices);
        } catch (Throwable e) {
            TuttiException cause = Failures.of(e, "A coll component failed to make its module");
            communicator.collectives().fail(cause);
            throw cause;
        }
    }
}
