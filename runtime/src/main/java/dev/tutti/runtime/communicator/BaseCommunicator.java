package dev.tutti.runtime.communicator;

import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.ConfigurationException;
import dev.tutti.Data;
import dev.tutti.Group;
import dev.tutti.PendingCommunicator;
import dev.tutti.PersistentRequest;
import dev.tutti.Request;
import dev.tutti.Topology;
import dev.tutti.TuttiException;
import dev.tutti.Window;
import dev.tutti.base.stack.Choices;
import dev.tutti.base.stack.Selection;
import dev.tutti.coll.CollModule;
import dev.tutti.jit.NotInlined;
import dev.tutti.mca.McaException;
import dev.tutti.runtime.collective.CollectiveOperation;
import dev.tutti.runtime.collective.CollectiveQueue;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.request.OperationRequest;
import dev.tutti.runtime.request.RepeatedRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** What every kind of communicator has: a stack of modules, the calls that go through it, and an end. */
abstract class BaseCommunicator extends ModalMessenger implements Communicator {
    private static final CollModule NO_STACK = _ -> {
        throw new TuttiException("The communicator's stack is not built yet.");
    };

    final Communicators all;
    final CollectiveQueue collectives;
    private final List<BaseCommunicator> subgroups = new ArrayList<>(0);

    /** Those that fail with this one, whose ranks may have given up on them here: subgroups, and those being made. */
    final List<BaseCommunicator> dependents = new ArrayList<>(0);

    private final Recovery recovery;
    private CollModule stack = NO_STACK;
    private @Nullable Settings settings;
    private boolean closed;

    /** Whether all members must end with the same log: from when it is assembled, until it is shrunk. */
    private boolean comparable;

    private boolean isSubgroup;

    BaseCommunicator(Communicators all, Members members) {
        super(all, members);
        this.all = all;
        collectives = new CollectiveQueue(engine, members.matching(), members, all.scratch, members.names());
        collectives.onFailure(
                cause -> List.copyOf(dependents).forEach(dependent -> dependent.collectives.failPending(cause)));
        recovery = new Recovery(this);
    }

    /**
     * Chooses the stack, compares it with the other ranks' and builds it; on a failure the communicator is closed.
     *
     * @param arguments what else the ranks must agree on, by name
     */
    @NotInlined
    final void assemble(
            Settings inherited,
            Map<String, String> overrides,
            Map<String, String> arguments,
            Agreement.Exchange exchange) {
        all.open.add(this);
        members.matching().listen(collectives);
        try {
            Selection selection = select(inherited, overrides, arguments, exchange);
            stack = build(selection);
            comparable = true;
        } catch (TuttiException e) {
            close(e);
            throw e;
        }
    }

    final Settings settings() {
        return Objects.requireNonNull(settings);
    }

    /** Returns whether a component made it for its own use. */
    final boolean isSubgroup() {
        return isSubgroup;
    }

    final Census census() {
        return Census.over(collectives, members.rank(), members.matching().peers());
    }

    final Communicator subgroup(String component, int color, int key) {
        BaseCommunicator subgroup =
                CommunicatorFactory.of(this, child -> child.ownedBy(component).split(color, key, Optional.empty()));
        subgroup.isSubgroup = true;
        subgroups.add(subgroup);
        dependents.add(subgroup);
        return subgroup;
    }

    @Override
    public final int rank() {
        return members.rank();
    }

    @Override
    public final int size() {
        return members.size();
    }

    @Override
    public final Group group() {
        return members.group(0, size());
    }

    @Override
    public final String host(int rank) {
        return members.host(rank);
    }

    @Override
    public final Optional<Topology> topology() {
        return members.topology();
    }

    @Override
    public final Optional<Communicator> create(Group group) {
        return CommunicatorFactory.of(this, child -> child.create(group));
    }

    @Override
    public final PendingCommunicator idup() {
        engine.enter();
        try {
            checkUsable();
            return new Duplication(this);
        } finally {
            engine.exit();
        }
    }

    @Override
    public final Window createWindow(Data memory, int unit) {
        return all.windows.create(new WindowParent(this), memory, unit);
    }

    @Override
    public final Window allocateWindow(long bytes, int unit) {
        return all.windows.allocate(new WindowParent(this), bytes, unit, false);
    }

    @Override
    public final Window allocateSharedWindow(long bytes, int unit) {
        return all.windows.allocate(new WindowParent(this), bytes, unit, true);
    }

    @Override
    public final Window createDynamicWindow() {
        return all.windows.dynamic(new WindowParent(this));
    }

    @Override
    public final Group failedRanks() {
        return recovery.failedRanks();
    }

    @Override
    public final void revoke() {
        recovery.revoke();
    }

    @Override
    public final int agree(int flags) {
        return recovery.agree(flags);
    }

    @Override
    public final Communicator shrink() {
        comparable = false;
        return recovery.shrink();
    }

    @Override
    @NotInlined
    public final void run(Collective call) {
        engine.enter();
        try {
            checkUsable();
            collectives.run(stack, call);
        } finally {
            engine.exit();
        }
    }

    @Override
    @NotInlined
    public final Request start(Collective call) {
        engine.enter();
        try {
            checkUsable();
            CollectiveOperation run = collectives.prepareNonBlocking(stack, call);
            Runnable guard = guard(call);
            collectives.start(run);
            run.overlap();
            return new OperationRequest(engine, run).guardedBy(guard);
        } finally {
            engine.exit();
        }
    }

    @Override
    public final PersistentRequest persistent(Collective call) {
        engine.enter();
        try {
            checkUsable();
            CollectiveOperation run = collectives.persistent(stack, call);
            Runnable restart = () -> {
                checkUsable();
                collectives.restart(run);
                run.overlap();
            };
            return new RepeatedRequest(engine, run, restart, () -> collectives.release(run), () -> guard(call));
        } finally {
            engine.exit();
        }
    }

    @Override
    public final void close() {
        engine.enter();
        try {
            close(Failures.withoutTrace("Rank " + rank() + " closed " + members.name() + " while a call was pending."));
        } finally {
            engine.exit();
        }
    }

    @Override
    public final String toString() {
        return "rank " + rank() + " of " + size() + " in " + members.name();
    }

    @Override
    final void checkUsable() {
        checkOpen();
        collectives.checkSound();
    }

    final void checkOpen() {
        engine.checkRunning();
        if (closed) {
            throw closedException();
        }
    }

    @NotInlined
    final void close(TuttiException cause) {
        if (closed) {
            return;
        }
        closed = true;
        all.open.remove(this);
        collectives.close(cause);
        if (!isSubgroup) {
            all.closedLogs().add(members, collectives.log(), !comparable || collectives.hasSeenFailure());
        }
        try {
            stack.close();
        } catch (RuntimeException e) {
            LoggerFactory.getLogger(BaseCommunicator.class).warn("A coll module of {} failed to close.", this, e);
        }
        stack = NO_STACK;
        for (BaseCommunicator subgroup : subgroups) {
            subgroup.close(cause);
        }
        members.matching().close();
        engine.noteEvent();
    }

    private @Nullable Runnable guard(Collective call) {
        return guards == null ? null : guards.starting(call);
    }

    private Selection select(
            Settings inherited,
            Map<String, String> overrides,
            Map<String, String> arguments,
            Agreement.Exchange exchange) {
        Settings own;
        try {
            own = inherited.with(overrides);
        } catch (McaException e) {
            Agreement.refuse(String.valueOf(e.getMessage()), exchange);
            throw new ConfigurationException(String.valueOf(e.getMessage()), e);
        }
        Selection selection = own.select(members);
        settings = new Settings(own.configuration(), own.leftOut(), selection);
        Agreement.require(selection, arguments, exchange);
        return selection;
    }

    private CollModule build(Selection selection) {
        try {
            Choices choices = new Choices();
            return selection.build(
                    (layer, component, query, below) ->
                            new ModuleContext(this, layer, component, query, below, choices),
                    choices);
        } catch (Throwable e) {
            TuttiException cause = Failures.of(e, "A coll component failed to make its module");
            collectives.fail(cause);
            throw cause;
        }
    }

    private TuttiException closedException() {
        return new TuttiException("The communicator is closed: " + this + ".");
    }
}
