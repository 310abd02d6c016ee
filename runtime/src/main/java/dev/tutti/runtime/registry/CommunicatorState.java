package dev.tutti.runtime.registry;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.base.stack.ChoiceListeners;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.MessageObserver;
import dev.tutti.coll.SendGuard;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.collective.CollectiveQueue;
import dev.tutti.runtime.collective.InternalAllgather;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressEngine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One communicator on this rank, from its creation to its close. The object that the program holds is a front for it.
 * The engine's lock guards it.
 */
public final class CommunicatorState {
    private final CommunicatorRegistry registry;
    private final ProgressEngine engine;
    private final Members members;
    private final CollectiveQueue collectives;
    private final List<CommunicatorState> subgroups = new ArrayList<>(0);
    private @Nullable StackSettings settings;

    /** Null unless a module has asked to watch the buffers of sends. */
    private @Nullable SendGuard guard;

    /** Null unless a module has asked to observe point-to-point calls. */
    private @Nullable List<MessageObserver> observers;

    /** Null unless it is the communicator of an open file. */
    private @Nullable Consumer<TuttiException> onClose;

    @Nullable
    Consumer<Duration> beforeLeaving;

    private boolean closed;
    private boolean isSubgroup;

    /** Whether all members must end with the same log of collectives: from when it has a stack, until it is shrunk. */
    private boolean logsMustMatch;

    public CommunicatorState(CommunicatorRegistry registry, Members members) {
        this.registry = registry;
        this.members = members;
        engine = registry.engine;
        collectives = new CollectiveQueue(engine, members, registry.scratch);
    }

    public CommunicatorRegistry registry() {
        return registry;
    }

    public ProgressEngine engine() {
        return engine;
    }

    public Members members() {
        return members;
    }

    public CollectiveQueue collectives() {
        return collectives;
    }

    /** Returns what its stack was chosen by, which the communicators made from it inherit. */
    public StackSettings settings() {
        return Objects.requireNonNull(settings);
    }

    public void setSettings(StackSettings chosen) {
        settings = chosen;
    }

    /** Adds it to the registry, and starts to handle revocations. It must be closed from now on. */
    public void open() {
        registry.open.add(this);
        members.matching().listen(collectives);
    }

    public void setStack(CollModule stack, ChoiceListeners choices) {
        collectives.setStack(stack, choices);
        logsMustMatch = true;
    }

    /** Leaves it out of the final comparison of logs, since its ranks may have stopped at different calls. */
    public void markShrunk() {
        logsMustMatch = false;
    }

    /** Takes over a communicator that one of its modules has made. That one fails and closes with this one. */
    public void addSubgroup(CommunicatorState subgroup) {
        subgroup.isSubgroup = true;
        subgroup.collectives.stopReporting();
        subgroups.add(subgroup);
        collectives.addDependent(subgroup.collectives);
    }

    /** Has an action run, with the longest that it may wait, if the rank closes its job while this is open. */
    public void beforeLeaving(Consumer<Duration> action) {
        beforeLeaving = action;
    }

    /** Has an action run with the cause once it is closed, as it is at the latest when the job ends. */
    public void onClose(Consumer<TuttiException> action) {
        onClose = action;
    }

    /** Returns whether a module made it for its own use. */
    public boolean isSubgroup() {
        return isSubgroup;
    }

    /** Returns an allgather among its peers, each use of which counts as one of its collectives. */
    public InternalAllgather allgather() {
        return InternalAllgather.over(
                collectives, members.rank(), members.matching().peers());
    }

    public void addGuard(SendGuard added) {
        guard = guard == null ? added : new BothGuards(guard, added);
    }

    public void addObserver(MessageObserver added) {
        if (observers == null) {
            observers = new ArrayList<>();
        }
        observers.add(added);
    }

    /** Returns the modules' observers of point-to-point calls, or null if there are none. */
    public @Nullable List<MessageObserver> observers() {
        return observers;
    }

    /** Shows a non-blocking collective to the guards, and returns their check for its end, if there are any. */
    public @Nullable Runnable guard(Collective call) {
        return guard == null ? null : guard.starting(call);
    }

    /** Shows a non-blocking send to the guards, and returns their check for its end, if there are any. */
    public @Nullable Runnable guard(Data data, int destination, int tag) {
        return guard == null || destination == Communicator.NULL_RANK ? null : guard.starting(data, destination, tag);
    }

    /** Throws if the job is over, or the communicator is closed or has failed. */
    public void checkUsable() {
        checkOpen();
        collectives.checkNotFailed();
    }

    /** Throws if the job is over or the communicator is closed. */
    public void checkOpen() {
        engine.checkRunning();
        if (closed) {
            throw closedException();
        }
    }

    /** Closes it as the program's {@code close} does. */
    public void close() {
        close(Failures.withoutTrace(
                "Rank " + members.rank() + " closed " + members.name() + " while a call was pending."));
    }

    /** Closes it, and fails its pending calls with the cause. */
    @NotInlined
    public void close(TuttiException cause) {
        if (closed) {
            return;
        }
        closed = true;
        registry.open.remove(this);
        collectives.close(cause);
        if (!isSubgroup) {
            registry.closedLogs().add(members, collectives.log(), !logsMustMatch || collectives.hasSeenFailure());
        }
        try {
            collectives.closeStack();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(CommunicatorState.class).warn("A coll module of {} failed to close.", this, e);
        }
        for (CommunicatorState subgroup : subgroups) {
            subgroup.close(cause);
        }
        members.matching().close();
        if (onClose != null) {
            onClose.accept(cause);
        }
        engine.noteEvent();
        registry.closed();
    }

    @Override
    public String toString() {
        return "rank " + members.rank() + " of " + members.size() + " in " + members.name();
    }

    private TuttiException closedException() {
        return new TuttiException("The communicator is closed: " + this + ".");
    }

    private record BothGuards(SendGuard first, SendGuard second) implements SendGuard {
        @Override
        public Runnable starting(Data data, int destination, int tag) {
            return both(first.starting(data, destination, tag), second.starting(data, destination, tag));
        }

        @Override
        public Runnable starting(Collective call) {
            return both(first.starting(call), second.starting(call));
        }

        private static Runnable both(Runnable one, Runnable other) {
            return () -> {
                one.run();
                other.run();
            };
        }
    }
}
