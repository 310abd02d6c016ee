package dev.tutti.runtime.collective;

import dev.tutti.Collective;
import dev.tutti.TuttiException;
import dev.tutti.call.Calls;
import dev.tutti.coll.BlockingChannel;
import dev.tutti.coll.Channel;
import dev.tutti.coll.CollModule;
import dev.tutti.coll.Form;
import dev.tutti.coll.Membership;
import dev.tutti.coll.Task;
import dev.tutti.coll.Watch;
import dev.tutti.runtime.matching.Arrival;
import dev.tutti.runtime.matching.Revocation;
import dev.tutti.runtime.matching.Space;
import dev.tutti.runtime.progress.Chain;
import dev.tutti.runtime.progress.Engine;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.request.OperationRequest;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One communicator's collectives on this rank: it starts them, and spreads the failure of one to all ranks.
 *
 * <p>Runs are numbered as they start. A failure names the first number that it concerns, so that a rank which lags
 * behind still completes the calls before it. Ranks may start persistent runs in different orders, so those use up no
 * number, and any failure concerns them all.
 */
public final class Runs implements Space.Listener {
    /** How long a collective may still take, from what a member sent before it died. */
    private static final long STALL_NANOS = 500_000_000;

    private final Engine engine;
    private final Space space;
    private final int jobRank;
    private final CallCheck check;
    private final Channels channels;
    private final MemoryWatch watch;
    private final Chain<Run> active = new Chain<>();
    private final Set<Run> persistent = new HashSet<>(0);
    private final List<Supplier<Task>> preludes = new ArrayList<>(0);
    private @Nullable Run spare;
    private @Nullable Revocation revocation;
    private long started;
    private Consumer<TuttiException> onFailure = _ -> {};

    /** Whether this rank has told the others of {@link #revocation}. */
    private boolean spread;

    /** The collective that was last seen pending after a member's death, and since when. */
    private long stalled = -1;

    private long stalledSince;

    /** The id of the thread that is in a blocking call, or 0. */
    private long blocked;

    private Form form = Form.BLOCKING;

    /** The thread whose blocking call is starting its task, which may therefore block. */
    private @Nullable Thread blockingCaller;

    public Runs(Engine engine, Space space, Membership members, ScratchPool scratch, Names names) {
        this.engine = engine;
        this.space = space;
        jobRank = space.jobRank(members.rank());
        check = new CallCheck(members);
        channels = new Channels(engine, space, members, scratch, names);
        watch = new MemoryWatch(engine, space, members, names);
    }

    public Form form() {
        return form;
    }

    public Watch watch() {
        return watch;
    }

    /** Opens a channel for the module at that place in the stack. */
    public Channel open(int module, Collective call) {
        return channels.open(Channels.FIRST_MODULE_LAYER + module, call);
    }

    /** Makes a task of blocking code for the module at that place in the stack. */
    public Task blocking(int module, Collective call, Consumer<BlockingChannel> body) {
        return blocking(channels.open(Channels.FIRST_MODULE_LAYER + module, call), body);
    }

    public void run(CollModule stack, Collective call) {
        check.check(call);
        Task task = prepare(stack, call, Form.BLOCKING);
        blocked = Thread.currentThread().threadId();
        try {
            runNow(task, isConfined(call));
        } finally {
            blocked = 0;
        }
    }

    /** Has a module's task run before each step of making a communicator. */
    public void beforeCreation(Supplier<Task> tasks) {
        preludes.add(tasks);
    }

    /** Runs a step of making a communicator as one of this communicator's collectives. */
    public void converse(Consumer<BlockingChannel> body) {
        checkNext();
        runNow(creation(body), false);
    }

    /** As {@link #converse}, on a thread of its own. */
    public Run converseLater(Consumer<BlockingChannel> body) {
        checkNext();
        Run run = new Run(engine, this);
        run.assign(creation(body), false, false);
        forbidBlocking();
        start(run);
        return run;
    }

    /** Prepares a non-blocking call, which the caller must {@link #start} at once. */
    public Run prepareUnattended(CollModule stack, Collective call) {
        return unattended(stack, call, false);
    }

    public Run persistent(CollModule stack, Collective call) {
        Run run = unattended(stack, call, true);
        persistent.add(run);
        return run;
    }

    public void restart(Run run) {
        if (revocation != null && revocation.ordinal() > started) {
            failedAt(started, revocation.toException());
        }
        checkNext();
        if (run.isReleased()) {
            throw new TuttiException("The persistent request is closed.");
        }
        if (!run.ready()) {
            throw new TuttiException("The persistent request is still running. Await it before starting it again.");
        }
        active.add(run);
        run.start(started);
    }

    public void release(Run run) {
        run.abort(new TuttiException("A persistent request was closed while it ran."));
        run.release();
        persistent.remove(run);
    }

    /** Throws if a collective that this rank has come to has failed. */
    public void checkSound() {
        if (revocation != null && revocation.ordinal() < started) {
            throw revocation.toException();
        }
    }

    /** Fails the communicator for what happened outside any run, which the other ranks would wait on. */
    public void fail(TuttiException cause) {
        failedAt(started++, cause);
    }

    /** Fails every call on every rank. A death that is known stays the cause, so that all ranks' calls name it. */
    public void revoke(TuttiException cause) {
        TuttiException death = space.knownLoss();
        failedAt(Revocation.AT_ONCE, revocation != null ? revocation.toException() : death != null ? death : cause);
    }

    /** Fails the collectives that are pending, and all later ones. */
    public void failPending(TuttiException cause) {
        Run oldest = active.first();
        failedAt(oldest == null ? started : oldest.ordinal(), cause);
    }

    /** Runs something when the failure has reached all collectives here, whose tasks may wait elsewhere. */
    public void onFailure(Consumer<TuttiException> action) {
        onFailure = action;
    }

    /** Fails everything that is pending, and tells nobody: for when all ranks know. */
    public void abortAll(TuttiException cause) {
        active.snapshot().forEach(run -> run.fail(cause));
        channels.failAll(cause);
        space.abortProgram(cause);
    }

    public void close(TuttiException cause) {
        Run oldest = active.first();
        if (oldest != null) {
            oldest.abort(cause);
        }
        abortAll(cause);
        List.copyOf(persistent).forEach(this::release);
    }

    @Override
    public void revoked(Revocation news) {
        if (revocation == null || news.ordinal() < revocation.ordinal()) {
            revocation = news;
            spread = false;
            Run unordered = oldestPersistent();
            if (unordered != null && unordered.ordinal() < news.ordinal()) {
                failedAt(unordered.ordinal(), news.toException());
            } else if (unordered != null || news.ordinal() < started) {
                failFrom(news);
            }
        }
    }

    @Override
    public void bereaved(TuttiException death) {
        if (revocation != null && !spread) {
            // The rank that began to tell all others may be the one that died.
            spread = true;
            space.revoke(revocation);
        }
        // A collective may wait for a live rank that has yet to call it, and so to find that the dead one is missing.
        Run oldest = active.first();
        if (oldest != null && oldest.ordinal() != stalled) {
            stalled = oldest.ordinal();
            stalledSince = System.nanoTime();
        } else if (oldest != null && System.nanoTime() - stalledSince >= STALL_NANOS) {
            oldest.abort(death);
        }
    }

    @Override
    public void inspect(Arrival arrival) {
        TuttiException stray = revocation == null ? channels.stray(arrival) : null;
        if (stray != null) {
            Run oldest = active.first();
            if (oldest != null) {
                oldest.abort(stray);
            } else {
                failedAt(started - 1, stray);
            }
        }
    }

    void failedAt(long ordinal, TuttiException cause) {
        if (revocation == null || ordinal < revocation.ordinal()) {
            Run unordered = oldestPersistent();
            long first = unordered == null ? ordinal : Math.min(ordinal, unordered.ordinal());
            Revocation news = Revocation.of(first, jobRank, cause);
            revocation = news;
            spread = true;
            space.revoke(news);
            failFrom(news);
        }
    }

    /** Notes that this rank has come to a failed run, though it may be one that used up no number. */
    void reached(long ordinal) {
        started = Math.max(started, ordinal + 1);
    }

    void allowBlocking() {
        blockingCaller = Thread.currentThread();
    }

    void forbidBlocking() {
        blockingCaller = null;
    }

    String describeWait() {
        return channels.describeWait()
                .orElseGet(() -> watch.describe().orElse("a collective") + " on " + channels + Channels.HINT);
    }

    private @Nullable Run oldestPersistent() {
        Run run = active.first();
        while (run != null && !run.isPersistent()) {
            run = run.next();
        }
        return run;
    }

    private void failFrom(Revocation news) {
        TuttiException cause = news.toException();
        for (Run run : active.snapshot()) {
            if (run.ordinal() >= news.ordinal() && !run.ready()) {
                run.fail(cause);
            }
        }
        if (active.isEmpty()) {
            // A task that blocks inside its own code has to be woken.
            channels.failAll(cause);
            onFailure.accept(cause);
        }
        space.abortProgram(cause);
        engine.noteEvent();
    }

    private Task creation(Consumer<BlockingChannel> body) {
        Task task = blocking(channels.open(Channels.CREATION_LAYER, null), body);
        for (Supplier<Task> prelude : preludes) {
            task = new Sequence(prelude.get(), task);
        }
        return task;
    }

    private Task blocking(TaskChannel channel, Consumer<BlockingChannel> body) {
        return new BlockingTask(engine, channel, channels.scratch(), this::claimBlocking, body);
    }

    private boolean claimBlocking() {
        boolean allowed = blockingCaller == Thread.currentThread();
        blockingCaller = null;
        return allowed;
    }

    private void runNow(Task task, boolean confined) {
        Run run = spare == null ? new Run(engine, this) : spare;
        spare = null;
        run.assign(task, false, confined);
        blockingCaller = Thread.currentThread();
        start(run);
        run.await();
        spare = run;
    }

    private Run unattended(CollModule stack, Collective call, boolean again) {
        check.check(call);
        if (isConfined(call)) {
            throw OperationRequest.confined(call.output().isConfined() ? "receive" : "send");
        }
        Run run = new Run(engine, this);
        run.assign(prepare(stack, call, again ? Form.PERSISTENT : Form.NON_BLOCKING), again, false);
        return run;
    }

    private Task prepare(CollModule stack, Collective call, Form callForm) {
        checkNext();
        if (blocked == Thread.currentThread().threadId()) {
            throw new TuttiException("An op must not call Tutti, nor a module its own communicator.");
        }
        if (blocked != 0) {
            throw new TuttiException("Two threads of one rank are making collective calls on " + channels
                    + " at once, so the ranks cannot agree on their order. Give each thread a dup.");
        }
        if (form != callForm) {
            form = callForm;
        }
        try {
            return Objects.requireNonNull(stack.prepare(call), "it returned no task");
        } catch (RuntimeException | Error e) {
            TuttiException cause = Failures.of(e, "A coll module failed to prepare " + call.kind());
            fail(cause);
            throw cause;
        }
    }

    public void start(Run run) {
        active.add(run);
        run.start(started++);
    }

    private void checkNext() {
        if (revocation != null && revocation.ordinal() <= started) {
            started++;
            failFrom(revocation);
            throw revocation.toException();
        }
    }

    private static boolean isConfined(Collective call) {
        return Calls.input(call).isConfined() || Calls.output(call).isConfined();
    }
}
