package dev.tutti.runtime.communicator;

import dev.tutti.Communicator;
import dev.tutti.Grid;
import dev.tutti.TuttiException;
import dev.tutti.mca.config.Configuration;
import dev.tutti.runtime.collective.Allgatherer;
import dev.tutti.runtime.creation.CommunicatorFactory;
import dev.tutti.runtime.creation.StackBuilder;
import dev.tutti.runtime.group.DisplayNames;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.group.TransportMap;
import dev.tutti.runtime.messaging.BufferedSends;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.MessageLayer;
import dev.tutti.runtime.module.CompanionRunner;
import dev.tutti.runtime.module.ModuleHost;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.registry.CommunicatorRegistry;
import dev.tutti.runtime.registry.CommunicatorState;
import dev.tutti.runtime.registry.StackSettings;
import dev.tutti.runtime.window.Windows;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the first communicators of a domain, and holds what all of them share. The caller holds the engine's lock. */
public final class Communicators implements ModuleHost {
    final DomainOwner job;
    final Windows windows;
    final boolean oneHost;
    private final ProgressEngine engine;
    private final MessageLayer messages;
    private final TransportMap transports;
    private final CommunicatorRegistry registry;
    private final BufferedSends buffered;
    private final String domain;
    private @Nullable CompanionRunner companions;

    /** {@code domain} is the id of the domain, and {@code oneHost} says whether loopback connects all of its ranks. */
    public Communicators(
            DomainOwner job,
            ProgressEngine engine,
            MessageLayer messages,
            TransportMap transports,
            String domain,
            boolean oneHost) {
        this.domain = domain;
        this.oneHost = oneHost;
        this.job = job;
        this.engine = engine;
        this.messages = messages;
        this.transports = transports;
        registry = new CommunicatorRegistry(engine, messages);
        buffered = new BufferedSends(engine);
        windows = new Windows(engine, messages);
    }

    /** Makes the communicator of all ranks, which compare their stacks by the allgather of the bootstrap. */
    public Communicator world(int rank, Configuration configuration, Allgatherer allgatherer) {
        int[] jobRanks = new int[transports.hosts().size()];
        for (int i = 0; i < jobRanks.length; i++) {
            jobRanks[i] = i;
        }
        // It is each rank's first context, so all know it as 0.
        MatchingContext matching = messages.openContext();
        matching.connect(jobRanks, new long[jobRanks.length], 0);
        return withoutParent(
                messages.numbers().isFirstDomain() ? "the world" : "the grown world",
                matching,
                rank,
                configuration,
                allgatherer);
    }

    /** Makes the communicator of this rank alone. */
    public Communicator self(int rank, Configuration configuration) {
        MatchingContext matching = messages.openContext();
        matching.connect(new int[] {rank}, new long[] {matching.id()}, 0);
        return withoutParent("self", matching, 0, configuration, List::of);
    }

    /** Has an action run when the last communicator or window is closed. It takes the lock itself. */
    public void whenUnused(Runnable action) {
        Runnable check = () -> {
            if (registry.isEmpty() && windows.isEmpty()) {
                action.run();
            }
        };
        engine.enter();
        registry.afterClose(check);
        windows.afterClose(check);
        engine.exit();
    }

    public CommunicatorRegistry registry() {
        return registry;
    }

    public BufferedSends buffered() {
        return buffered;
    }

    @Override
    public Communicator subgroup(CommunicatorState parent, String component, int color, int key) {
        CommunicatorState subgroup = CommunicatorFactory.of(
                this, parent, child -> child.ownedBy(component).split(color, key, Optional.empty()));
        parent.addSubgroup(subgroup);
        return frontOf(subgroup);
    }

    @Override
    public CompanionRunner companions() {
        if (companions == null) {
            companions = new CompanionRunner(engine, messages);
        }
        return companions;
    }

    /** Fails every pending call. */
    public void abort(TuttiException cause) {
        registry.abort(cause);
        windows.abort(cause);
        if (companions != null) {
            companions.abort();
        }
    }

    /** Closes all windows and communicators. */
    public void close(TuttiException cause) {
        windows.close();
        registry.close(cause);
    }

    /** Lets the components' companions finish, once all communicators are closed. */
    public void closeCompanions(boolean hurried) {
        if (companions != null) {
            companions.close(hurried);
        }
    }

    /** Returns the object that the program holds for a new communicator. */
    Communicator frontOf(CommunicatorState state) {
        if (state.members().topology().orElse(null) instanceof Grid grid) {
            return new GridCommunicator(this, state, grid);
        }
        return state.members().isInter() ? new TwoGroupCommunicator(this, state) : new Intracommunicator(this, state);
    }

    private Communicator withoutParent(
            String name, MatchingContext matching, int rank, Configuration configuration, Allgatherer allgatherer) {
        Members members = new Members(
                matching,
                rank,
                matching.peers(),
                Optional.empty(),
                transports,
                DisplayNames.of(domain, name),
                transports.common(matching.jobRanks()));
        CommunicatorState state = new CommunicatorState(registry, members);
        new StackBuilder(this, state)
                .build(new StackSettings(configuration, Set.of()), Map.of(), Map.of(), allgatherer);
        return new Intracommunicator(this, state);
    }
}
