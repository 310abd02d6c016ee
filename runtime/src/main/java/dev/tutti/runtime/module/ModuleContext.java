package dev.tutti.runtime.module;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Topology;
import dev.tutti.base.execution.ScheduledModule;
import dev.tutti.base.stack.ChoiceListeners;
import dev.tutti.base.stack.PluginModule;
import dev.tutti.coll.Algorithm;
import dev.tutti.coll.BlockingChannel;
import dev.tutti.coll.Channel;
import dev.tutti.coll.CollContext;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.CollQuery;
import dev.tutti.coll.Companion;
import dev.tutti.coll.Form;
import dev.tutti.coll.MessageObserver;
import dev.tutti.coll.SendGuard;
import dev.tutti.coll.Shape;
import dev.tutti.coll.Task;
import dev.tutti.coll.Watch;
import dev.tutti.mca.Component;
import dev.tutti.mca.Parameters;
import dev.tutti.mca.config.InstalledComponent;
import dev.tutti.mca.config.PluginBoundary;
import dev.tutti.runtime.registry.CommunicatorState;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** The runtime's services for the module at one layer of a communicator's stack. */
public record ModuleContext(
        ModuleHost host,
        CommunicatorState communicator,
        int layer,
        InstalledComponent component,
        CollQuery query,
        CollModule below,
        ChoiceListeners choices)
        implements CollContext {
    @Override
    public Channel open(Collective call) {
        return communicator.collectives().open(layer, call);
    }

    @Override
    public Task blocking(Collective call, Consumer<BlockingChannel> body) {
        return communicator
                .collectives()
                .blocking(layer, call, component.isPlugin() ? PluginModule.guarded(boundary(), body) : body);
    }

    @Override
    public CollModule scheduled(Function<Shape, Algorithm> choice) {
        return ScheduledModule.of(this, choice);
    }

    @Override
    public Communicator subgroup(int color, int key) {
        return host.subgroup(communicator, component.name(), color, key);
    }

    @Override
    public Parameters parameters() {
        return query.parameters();
    }

    @Override
    public Parameters parametersOf(Component extension) {
        return query.parametersOf(extension);
    }

    @Override
    public int verbosity() {
        return query.verbosity();
    }

    @Override
    public int rank() {
        return communicator.members().rank();
    }

    @Override
    public int size() {
        return communicator.members().size();
    }

    @Override
    public int remoteSize() {
        return communicator.members().remoteSize();
    }

    @Override
    public String host(int rank) {
        return communicator.members().host(rank);
    }

    @Override
    public Optional<Topology> topology() {
        return communicator.members().topology();
    }

    @Override
    public int jobRank(int rank) {
        return communicator.members().jobRank(rank);
    }

    @Override
    public Set<String> attributes() {
        return communicator.members().attributes();
    }

    @Override
    public <T> Optional<T> service(Class<T> type) {
        return communicator.members().service(type);
    }

    @Override
    public Watch watch() {
        return communicator.collectives().watch();
    }

    @Override
    public Task prepareBelowLater(Collective call, Form form) {
        return communicator.collectives().prepareLater(below, call, form);
    }

    @Override
    public Form form() {
        return communicator.collectives().form();
    }

    @Override
    public String communicatorName() {
        return communicator.members().commonName();
    }

    @Override
    public void onChoice(BiConsumer<String, String> listener) {
        choices.listen(listener);
    }

    @Override
    public void guardSends(SendGuard guard) {
        communicator.addGuard(component.isPlugin() ? boundary().guard(SendGuard.class, guard) : guard);
    }

    @Override
    public void observeMessages(MessageObserver observer) {
        communicator.addObserver(observer);
    }

    @Override
    public void beforeCreation(Supplier<Task> tasks) {
        communicator
                .collectives()
                .beforeCreation(component.isPlugin() ? PluginModule.guarded(boundary(), tasks) : tasks);
    }

    @Override
    public <T extends Companion> T companion(Class<T> type, Function<Companion.Mail, T> factory) {
        return type.cast(host.companions().of(component, communicator, factory));
    }

    private PluginBoundary boundary() {
        return PluginModule.boundaryOf(component);
    }
}
