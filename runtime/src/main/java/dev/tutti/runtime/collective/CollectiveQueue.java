package dev.tutti.runtime.collective;

import dev.tutti.Collective;
import dev.tutti.Data;
import dev.tutti.TuttiException;
import dev.tutti.base.stack.ChoiceListeners;
import dev.tutti.call.Calls;
import dev.tutti.call.OperationNames;
import dev.tutti.coll.BlockingChannel;
import dev.tutti.coll.Channel;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Form;
import dev.tutti.coll.Task;
import dev.tutti.coll.Watch;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.group.Members;
import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.runtime.messaging.Revocation;
import dev.tutti.runtime.messaging.UnexpectedMessage;
import dev.tutti.runtime.progress.CallCounters;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressEngine;
import dev.tutti.runtime.progress.WaitDependency;
import dev.tutti.runtime.request.OperationRequest;
import dev.tutti.spi.ValueTransfers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One communicator's collectives on this rank: it prepares and starts them, and revokes the communicator on all ranks
 * when one fails.
 *
 * <p>Operations get an ordinal as they start. A revocation names the first ordinal that fails, so that a rank which
 * lags behind still completes the calls before it. Ranks may start persistent calls in different orders, so those use
 * up no ordinal, and any revocation fails them all.
 */
public final class CollectiveQueue implements MatchingContext.Listener {
    /**
     * How long a collective may stay pending after a member has died. What that member sent before may still complete
     * it.
     */
    private static final long STALL_NANOS = 500_000_000;

    private final ProgressEngine engine;
    private final Members members;
    private final MatchingContext matching;
    private final int ownNumber;
    private final ArgumentCheck check;
    private final ChannelTable channels;
    private final MemoryWatch watch;
    private final CollectiveLog log;
    private final IntrusiveList<CollectiveOperation> active = new IntrusiveList<>();
    private final Set<CollectiveOperation> persistent = new HashSet<>(0);
    private final List<Supplier<Task>> beforeCreation = new ArrayList<>(0);

    /** The queues of subgroups, and of communicators that are being made from this one. They fail when this one does. */
    private final List<CollectiveQueue> dependents = new ArrayList<>(0);

    /** Null until the communicator has been built, and once it is closed. */
    private @Nullable CollModule stack;

    private @Nullable ChoiceListeners choices;
    private @Nullable CollectiveEvents events;

    /** False for a component's subgroup, whose calls are not the program's. */
    private boolean reported = true;

    /** The number of calls that have been prepared. */
    private long calls;

    /** The index in the {@link CallCounters} of the blocking call that runs. */
    private int blockingOperation = CallCounters.UNREPORTED;

    private @Nullable CollectiveOperation spare;
    private @Nullable Revocation revocation;

    /** The ordinal of the next operation. */
    private long started;

    /** Set once this rank has sent the revocation to its peers, so that it is sent only once. */
    private boolean revocationSent;

    /** Whether a call here has failed or revoked. A stray message fails the communicator outside any call. */
    private boolean failureSeen;

    /** The collective that was last seen pending after a member's death, and since when. */
    private long stalled = -1;

    private long stalledSince;

    /** The id of the thread that is in a blocking call, or 0. */
    private long blockedThreadId;

    private Form form = Form.BLOCKING;

    /** Whether the task that is being started or tested may wait on the calling thread. */
    private boolean mayBlock;

    public CollectiveQueue(ProgressEngine engine, Members members, ScratchPool scratch) {
        this.engine = engine;
        this.members = members;
        matching = members.matching();
        ownNumber = matching.number(members.rank());
        check = new ArgumentCheck(members);
        log = new CollectiveLog(members);
        channels = new ChannelTable(engine, members, scratch, log);
        watch = new MemoryWatch(engine, members, log);
    }

    public void setStack(CollModule built, ChoiceListeners builtChoices) {
        stack = built;
        choices = builtChoices;
    }

    /** Leaves its calls out of the counters and of flight recordings. */
    public void stopReporting() {
        reported = false;
    }

    /** Closes the stack's modules, once the queue is closed. */
    public void closeStack() {
        CollModule closing = stack;
        stack = null;
        choices = null;
        if (closing != null) {
            closing.close();
        }
    }

    public Form form() {
        return form;
    }

    public CollectiveLog log() {
        return log;
    }

    /** Returns the collectives that have started and not ended, the oldest first. */
    public List<CollectiveOperation> pending() {
        return active.snapshot();
    }

    public boolean hasFailed() {
        return revocation != null;
    }

    /** Returns whether the program has met a failure of the communicator on this rank. */
    public boolean hasSeenFailure() {
        return failureSeen;
    }

    public Watch watch() {
        return watch;
    }

    /** Opens a channel for the module at that place in the stack. */
    public Channel open(int module, Collective call) {
        return channels.open(ChannelTable.FIRST_MODULE_LAYER + module, call);
    }

    /** Makes a task of blocking code for the module at that place in the stack. */
    public Task blocking(int module, Collective call, Consumer<BlockingChannel> body) {
        return blocking(channels.open(ChannelTable.FIRST_MODULE_LAYER + module, call), body);
    }

    /** Runs a blocking call. */
    public void run(Collective call) {
        check.check(call);
        Task task = prepare(call, Form.BLOCKING);
        blockedThreadId = Thread.currentThread().threadId();
        try {
            runNow(task, call, isConfined(call));
        } finally {
            blockingOperation = CallCounters.UNREPORTED;
            blockedThreadId = 0;
        }
        // Ranks that both only sent in an earlier call have left each other a message that no call will take.
        if (revocation == null && active.isEmpty()) {
            matching.checkStrayMessages();
            checkNotFailed();
        }
    }

    /** Runs one sparse exchange, as {@link ValueTransfers#exchangeMessages} describes. It bypasses the stack. */
    public long exchange(
            boolean shuffle,
            Map<Integer, Data> messages,
            int codecSignature,
            ValueTransfers.Inbox<Data> inbox,
            long vote) {
        checkNextCall();
        if (blockedThreadId != 0) {
            throw overlappingCalls();
        }
        log.add(shuffle ? Signature.SHUFFLE : Signature.EXCHANGE);
        ExchangeTask task = new ExchangeTask(channels, matching, messages, codecSignature, inbox, vote);
        CollectiveOperation operation = new CollectiveOperation(engine, this);
        operation.assign(task, log.count() - 1, false, false);
        operation.operation = reported ? OperationNames.EXCHANGE : CallCounters.UNREPORTED;
        operation.call = ++calls;
        for (Data message : messages.values()) {
            operation.bytes += message.bytes();
        }
        blockedThreadId = Thread.currentThread().threadId();
        try {
            start(operation);
            operation.await();
        } finally {
            blockedThreadId = 0;
        }
        return task.result();
    }

    /** Prepares a call below a module, in the form that it had when it came. */
    public Task prepareLater(CollModule below, Collective call, Form callForm) {
        Form current = form;
        form = callForm;
        try {
            return below.prepare(call);
        } finally {
            form = current;
        }
    }

    /** Has a module's task run before each step of making a communicator. */
    public void beforeCreation(Supplier<Task> tasks) {
        beforeCreation.add(tasks);
    }

    public void runCreationStep(Consumer<BlockingChannel> body) {
        checkNextCall();
        runNow(creation(body), null, false);
    }

    /** As {@link #runCreationStep}, on a thread of its own. */
    public CollectiveOperation startCreationStep(Consumer<BlockingChannel> body) {
        checkNextCall();
        CollectiveOperation operation = new CollectiveOperation(engine, this);
        operation.assign(creation(body), log.count() - 1, false, false);
        start(operation);
        return operation;
    }

    /** Prepares a non-blocking call, which the caller must {@link #start} at once. */
    public CollectiveOperation prepareNonBlocking(Collective call) {
        return prepareRequest(call, false);
    }

    public CollectiveOperation persistent(Collective call) {
        CollectiveOperation operation = prepareRequest(call, true);
        persistent.add(operation);
        return operation;
    }

    @NotInlined
    public void restart(CollectiveOperation operation) {
        if (revocation != null && revocation.ordinal() > started) {
            failFrom(started, revocation.toException());
        }
        checkNextCall();
        if (operation.isReleased()) {
            throw new TuttiException("The persistent request is closed.");
        }
        if (!operation.ready()) {
            throw new TuttiException("The persistent request is still running. Await it before starting it again.");
        }
        active.add(operation);
        operation.start(started);
    }

    public void release(CollectiveOperation operation) {
        operation.abort(new TuttiException("A persistent request was closed while it ran."));
        operation.release();
        persistent.remove(operation);
    }

    /** Throws if a collective that this rank has come to has failed. */
    public void checkNotFailed() {
        if (revocation != null && revocation.ordinal() < started) {
            failureSeen = true;
            throw revocation.toException();
        }
    }

    /** Revokes the communicator for a failure outside any call, since the other ranks would wait for this one. */
    public void fail(TuttiException cause) {
        failureSeen = true;
        failFrom(started++, cause);
    }

    /** Fails every call on every rank. A death that is known stays the cause, so that all ranks' calls name it. */
    public void revoke(TuttiException cause) {
        failureSeen = true;
        TuttiException death = matching.knownLoss();
        failFrom(Revocation.AT_ONCE, revocation != null ? revocation.toException() : death != null ? death : cause);
    }

    /** Fails the collectives that are pending, and all later ones. */
    public void failPending(TuttiException cause) {
        CollectiveOperation oldest = active.first();
        failFrom(oldest == null ? started : oldest.ordinal(), cause);
    }

    /** Has a failure here fail another queue too, since a task of this one may be waiting in that one. */
    public void addDependent(CollectiveQueue dependent) {
        dependents.add(dependent);
    }

    public void removeDependent(CollectiveQueue dependent) {
        dependents.remove(dependent);
    }

    /** Fails everything that is pending without sending a revocation, for when all ranks know the cause. */
    public void abortAll(TuttiException cause) {
        for (CollectiveOperation operation : active.snapshot()) {
            operation.fail(cause);
        }
        channels.failAll(cause);
        matching.abortPointToPoint(cause);
    }

    public void close(TuttiException cause) {
        CollectiveOperation oldest = active.first();
        if (oldest != null) {
            oldest.abort(cause);
        }
        abortAll(cause);
        for (CollectiveOperation operation : List.copyOf(persistent)) {
            release(operation);
        }
    }

    @Override
    public void revoked(Revocation revoked) {
        if (revocation == null || revoked.ordinal() < revocation.ordinal()) {
            revocation = revoked;
            revocationSent = false;
            CollectiveOperation unordered = oldestPersistent();
            if (unordered != null && unordered.ordinal() < revoked.ordinal()) {
                failFrom(unordered.ordinal(), revoked.toException());
            } else if (unordered != null || revoked.ordinal() < started) {
                abortFrom(revoked);
            }
        }
    }

    @Override
    public void memberDied(TuttiException death) {
        if (revocation != null && !revocationSent) {
            // The rank that began to tell all others may be the one that died.
            revocationSent = true;
            matching.revoke(revocation);
        }
        // A collective may wait for a live rank that has yet to call it, and so to find that the dead one is missing.
        CollectiveOperation oldest = active.first();
        if (oldest != null && oldest.ordinal() != stalled) {
            stalled = oldest.ordinal();
            stalledSince = System.nanoTime();
        } else if (oldest != null && System.nanoTime() - stalledSince >= STALL_NANOS) {
            oldest.abort(death);
        }
    }

    @Override
    public void inspect(UnexpectedMessage unexpected) {
        TuttiException strayError = revocation == null ? channels.strayError(unexpected) : null;
        if (strayError != null) {
            CollectiveOperation oldest = active.first();
            if (oldest != null) {
                oldest.abort(strayError);
            } else {
                failFrom(started - 1, strayError);
            }
        }
    }

    void failFrom(long ordinal, TuttiException cause) {
        if (revocation == null || ordinal < revocation.ordinal()) {
            CollectiveOperation unordered = oldestPersistent();
            long first = unordered == null ? ordinal : Math.min(ordinal, unordered.ordinal());
            Revocation revoked = Revocation.of(first, ownNumber, cause);
            revocation = revoked;
            revocationSent = true;
            matching.revoke(revoked);
            abortFrom(revoked);
        }
    }

    /** Notes that the program has seen an operation fail, so that its next call throws too. */
    void reached(long ordinal) {
        failureSeen = true;
        started = Math.max(started, ordinal + 1);
    }

    /** Returns the maker of Flight Recorder events, once the recorder runs. */
    CollectiveEvents events() {
        if (events == null) {
            events = new CollectiveEvents(
                    Objects.requireNonNull(engine.counters.recordedJob), members, Objects.requireNonNull(choices));
        }
        return events;
    }

    void mayBlock(boolean allowed) {
        mayBlock = allowed;
    }

    String describeWait() {
        TaskChannel waiting = channels.oldestWaiting();
        return waiting != null ? waiting.describe() : watch.describe().orElse("a collective") + " on " + channels;
    }

    WaitDependency dependency() {
        TaskChannel waiting = channels.oldestWaiting();
        return waiting != null ? waiting.dependency() : watch.dependency();
    }

    private @Nullable CollectiveOperation oldestPersistent() {
        CollectiveOperation operation = active.first();
        while (operation != null && !operation.isPersistent()) {
            operation = operation.next();
        }
        return operation;
    }

    private void abortFrom(Revocation revoked) {
        TuttiException cause = revoked.toException();
        for (CollectiveOperation operation : active.snapshot()) {
            if (operation.ordinal() >= revoked.ordinal() && !operation.ready()) {
                operation.fail(cause);
            }
        }
        if (active.isEmpty()) {
            // A task that blocks inside its own code has to be woken.
            channels.failAll(cause);
            List.copyOf(dependents).forEach(dependent -> dependent.failPending(cause));
        }
        matching.abortPointToPoint(cause);
        engine.noteEvent();
    }

    private Task creation(Consumer<BlockingChannel> body) {
        log.add(Signature.CREATION);
        Task task = blocking(channels.open(ChannelTable.RUNTIME_LAYER, null), body);
        for (Supplier<Task> tasks : beforeCreation) {
            task = new TaskSequence(tasks.get(), task);
        }
        return task;
    }

    private Task blocking(TaskChannel channel, Consumer<BlockingChannel> body) {
        return new BlockingTask(engine, channel, channels.scratch(), () -> claimBlocking(channel), body);
    }

    /**
     * Returns whether blocking code may run on the calling thread. Only the first to ask in a step may, since other
     * threads get the lock while that code waits.
     */
    private boolean claimBlocking(TaskChannel channel) {
        boolean allowed = mayBlock;
        // The waits of another thread are not the program's.
        channel.operation = allowed ? blockingOperation : CallCounters.UNREPORTED;
        mayBlock = false;
        return allowed;
    }

    @NotInlined
    private void runNow(Task task, @Nullable Collective call, boolean confined) {
        CollectiveOperation operation = spare == null ? new CollectiveOperation(engine, this) : spare;
        spare = null;
        operation.assign(task, log.count() - 1, false, confined);
        label(operation, call);
        blockingOperation = operation.operation;
        mayBlock = true;
        start(operation);
        operation.await();
        spare = operation;
    }

    @NotInlined
    private CollectiveOperation prepareRequest(Collective call, boolean isPersistent) {
        check.check(call);
        if (isConfined(call)) {
            throw OperationRequest.confined(call.output().isConfined() ? "receive" : "send");
        }
        CollectiveOperation operation = new CollectiveOperation(engine, this);
        Task task = prepare(call, isPersistent ? Form.PERSISTENT : Form.NON_BLOCKING);
        operation.assign(task, log.count() - 1, isPersistent, false);
        label(operation, call);
        return operation;
    }

    /** Says what an operation counts as. A step of making a communicator has no call. */
    @NotInlined
    private void label(CollectiveOperation operation, @Nullable Collective call) {
        if (call == null || !reported) {
            operation.operation = CallCounters.UNREPORTED;
            return;
        }
        operation.operation = Calls.kind(call).ordinal();
        operation.bytes = Math.max(Calls.input(call).bytes(), Calls.output(call).bytes());
        operation.call = ++calls;
        if (events != null) {
            operation.choice = events.latest;
        }
    }

    @NotInlined
    private Task prepare(Collective call, Form callForm) {
        checkNextCall();
        if (blockedThreadId != 0) {
            throw overlappingCalls();
        }
        form = callForm;
        boolean mayBeComposed = log.begin(call);
        if (engine.counters.recordedJob != null && reported) {
            events().nextCall();
        }
        try {
            return mayBeComposed ? ComposedReductions.prepare(this, members, call) : fromStack(call);
        } catch (RuntimeException | Error e) {
            TuttiException cause = Failures.of(e, "A coll module failed to prepare " + call.kind());
            fail(cause);
            throw cause;
        } finally {
            log.end();
        }
    }

    /** Has the stack prepare a call in the current {@link #form}. */
    Task fromStack(Collective call) {
        return Objects.requireNonNull(Objects.requireNonNull(stack).prepare(call), "it returned no task");
    }

    /** Has the stack prepare a call in a form of the caller's choice. */
    Task fromStack(Collective call, Form callForm) {
        return prepareLater(this::fromStack, call, callForm);
    }

    ScratchPool scratch() {
        return channels.scratch();
    }

    private TuttiException overlappingCalls() {
        return new TuttiException(
                blockedThreadId == Thread.currentThread().threadId()
                        ? "An op must not call Tutti, nor a module its own communicator."
                        : "Two threads of one rank are making collective calls on " + channels
                                + " at once, so the ranks cannot agree on their order. Give each thread a dup.");
    }

    public void start(CollectiveOperation operation) {
        active.add(operation);
        operation.start(started++);
    }

    private void checkNextCall() {
        if (revocation != null && revocation.ordinal() <= started) {
            started++;
            failureSeen = true;
            abortFrom(revocation);
            throw revocation.toException();
        }
    }

    @NotInlined
    private static boolean isConfined(Collective call) {
        return Calls.input(call).isConfined() || Calls.output(call).isConfined();
    }
}
