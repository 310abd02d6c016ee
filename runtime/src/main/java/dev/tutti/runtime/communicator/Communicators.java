package dev.tutti.runtime.communicator;

import dev.tutti.Communicator;
import dev.tutti.TuttiException;
import dev.tutti.mca.config.Configuration;
import dev.tutti.runtime.collective.Names;
import dev.tutti.runtime.collective.ScratchPool;
import dev.tutti.runtime.messaging.BufferedSends;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.MessageLayer;
import dev.tutti.runtime.progress.Engine;
import dev.tutti.runtime.status.FinalLogs;
import dev.tutti.runtime.window.Windows;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A rank's open communicators, and what they share. Its methods are called with the engine's lock held. */
public final class Communicators {
    final Engine engine;
    final MessageLayer messages;
    final Fabric fabric;
    private final BufferedSends buffered;
    final Windows windows;
    final ScratchPool scratch = new ScratchPool();
    final SequencedSet<BaseCommunicator> open = new LinkedHashSet<>();
    private @Nullable Companions companions;
    private @Nullable ClosedLogs closedLogs;

    public Communicators(Engine engine, MessageLayer messages, Fabric fabric) {
        this.engine = engine;
        this.messages = messages;
        buffered = new BufferedSends(engine);
        windows = new Windows(engine, messages);
        this.fabric = fabric;
    }

    /** Makes the first communicator, whose ranks compare their stacks through the rendezvous. */
    public Communicator world(int rank, Configuration configuration, Function<byte[], List<byte[]>> allgather) {
        int size = fabric.hosts().size();
        MatchingContext matching = messages.openContext();
        matching.connect(firstNumbers(size), new long[size], 0);
        Members members = new Members(matching, rank, size, Optional.empty(), fabric, Names.of("the world"));
        BaseCommunicator world = new Intracommunicator(this, members);
        world.assemble(new Settings(configuration, Set.of()), Map.of(), Map.of(), allgather::apply);
        return world;
    }

    /** Makes the communicator of one rank. */
    public Communicator self(int rank, Configuration configuration) {
        MatchingContext matching = messages.openContext();
        matching.connect(new int[] {rank}, new long[] {matching.id()}, 0);
        BaseCommunicator self =
                new Intracommunicator(this, new Members(matching, 0, 1, Optional.empty(), fabric, Names.of("self")));
        self.assemble(new Settings(configuration, Set.of()), Map.of(), Map.of(), List::of);
        return self;
    }

    public BufferedSends buffered() {
        return buffered;
    }

    /** Fails every pending call. */
    public void abort(TuttiException cause) {
        List.copyOf(open).forEach(communicator -> communicator.collectives.abortAll(cause));
        windows.abort(cause);
        if (companions != null) {
            companions.abort();
        }
    }

    /** Lets the components' companions finish, once all communicators are closed. */
    public void dismissCompanions(boolean hurried) {
        if (companions != null) {
            companions.close(hurried);
        }
    }

    /** Returns what the rank says of its collectives as it leaves, once all communicators are closed. */
    public FinalLogs finalLogs() {
        return closedLogs().toFinalLogs();
    }

    ClosedLogs closedLogs() {
        if (closedLogs == null) {
            closedLogs = new ClosedLogs();
        }
        return closedLogs;
    }

    Companions companions() {
        if (companions == null) {
            companions = new Companions(engine, messages);
        }
        return companions;
    }

    /** Closes all, the oldest first, so that a module's subgroups outlive it. */
    public void close(TuttiException cause) {
        windows.close();
        while (!open.isEmpty()) {
            open.getFirst().close(cause);
        }
        scratch.close();
    }

    private static int[] firstNumbers(int count) {
        int[] numbers = new int[count];
        for (int i = 0; i < count; i++) {
            numbers[i] = i;
        }
        return numbers;
    }
}
