package dev.tutti.runtime.window;

import dev.tutti.BadArgumentException;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Group;
import dev.tutti.TuttiException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One rank's handle on a window: its properties, its synchronisation and its end. The accesses are inherited. */
final class RankWindow extends RmaCalls {
    private final Group group;
    private final Flavor flavor;
    private final ExposedMemory exposed;
    private final Epochs epochs;
    private final Consumer<RankWindow> release;
    private boolean closed;

    /** Closing it gives it to {@code release}, which frees its memory. */
    RankWindow(
            WindowState state,
            Target[] targets,
            Group group,
            Flavor flavor,
            ExposedMemory exposed,
            Epochs epochs,
            AttachmentDirectory directory,
            Consumer<RankWindow> release) {
        super(state, targets, flavor == Flavor.DYNAMIC ? directory : null);
        this.group = group;
        this.flavor = flavor;
        this.exposed = exposed;
        this.epochs = epochs;
        this.release = release;
    }

    @Override
    public int rank() {
        return state.rank;
    }

    @Override
    public int size() {
        return targets.length;
    }

    @Override
    public Group group() {
        return group;
    }

    @Override
    public long bytes(int rank) {
        return member(rank, "rank").range.bytes();
    }

    @Override
    public int unit(int rank) {
        return member(rank, "rank").unit;
    }

    @Override
    public MemorySegment segment(int rank) {
        MappedMemory mapped = member(rank, "rank").mapped;
        if (mapped == null || (rank != rank() && flavor != Flavor.SHARED)) {
            throw new TuttiException("A window from " + flavor + " has no segment of rank " + rank + " on rank "
                    + rank() + ". allocateWindow gives each rank its own, and allocateSharedWindow those of all.");
        }
        return mapped.segment;
    }

    @Override
    public long attach(Data memory) {
        dynamic("attach");
        ExposedMemory.check(memory);
        return callLocked(() -> exposed.attach(memory));
    }

    @Override
    public void detach(long displacement) {
        runLocked(() -> dynamic("detach").detach(displacement));
    }

    @Override
    public void fence() {
        runLocked(() -> epochs.fence(true));
    }

    @Override
    public void closingFence() {
        runLocked(() -> epochs.fence(false));
    }

    @Override
    public void post(Group origins) {
        runLocked(() -> epochs.post(members(origins, "origins")));
    }

    @Override
    public void start(Group ranks) {
        runLocked(() -> epochs.start(members(ranks, "targets")));
    }

    @Override
    public void complete() {
        runLocked(epochs::complete);
    }

    @Override
    public void await() {
        runLocked(epochs::await);
    }

    @Override
    public boolean test() {
        return callLocked(epochs::test);
    }

    @Override
    public void lock(int target) {
        take(target, Target.Lock.EXCLUSIVE);
    }

    @Override
    public void lockShared(int target) {
        take(target, Target.Lock.SHARED);
    }

    @Override
    public void unlock(int target) {
        if (target != Communicator.NULL_RANK) {
            runLocked(() -> epochs.unlock(member(target, "target")));
        }
    }

    @Override
    public void lockAll() {
        runLocked(() -> {
            serveOthers();
            epochs.lockAll();
        });
    }

    @Override
    public void unlockAll() {
        runLocked(epochs::unlockAll);
    }

    @Override
    public void flush(int rank) {
        Target target = openTarget(rank);
        VarHandle.fullFence();
        if (target != null && target.busy) {
            runLocked(() -> target.awaitDone(target.beginFlush()));
        }
    }

    @Override
    public void flushAll() {
        runLocked(() -> {
            serveOthers();
            epochs.flushAll(false);
        });
    }

    @Override
    public void flushLocal(int rank) {
        Target target = openTarget(rank);
        if (target != null && target.busy) {
            runLocked(() -> target.awaitEnd(target.last()));
        }
    }

    @Override
    public void flushLocalAll() {
        runLocked(() -> {
            serveOthers();
            epochs.flushAll(true);
        });
    }

    @Override
    public void sync() {
        // A program polls its memory with this, and the write that it waits for may be a message.
        runLocked(() -> state.test(() -> false));
        VarHandle.fullFence();
    }

    @Override
    public void free() {
        runLocked(epochs::finish);
        close();
    }

    @Override
    public void close() {
        engine.enter();
        try {
            if (closed) {
                return;
            }
            closed = true;
            if (!state.hasEnded()) {
                epochs.abandon()
                        .ifPresent(why -> state.fail(
                                new TuttiException("Rank " + rank() + " closed the window while " + why + ".")));
            }
            state.leave(new TuttiException("Rank " + rank() + " has closed the window."));
            state.port.push();
            state.port.close();
            release.accept(this);
        } finally {
            engine.exit();
        }
    }

    @Override
    public String toString() {
        return "rank " + rank() + " of " + size() + " in a window from " + flavor;
    }

    private void take(int target, Target.Lock lock) {
        if (target != Communicator.NULL_RANK) {
            runLocked(() -> {
                serveOthers();
                epochs.lock(member(target, "target"), lock);
            });
        }
    }

    // Serves other ranks' requests. A program that only makes calls which never wait would otherwise starve them,
    // because the progress thread stays idle while the program is calling.
    private void serveOthers() {
        engine.progress();
        state.checkNotFailed();
    }

    private AttachmentDirectory dynamic(String call) {
        if (directory == null) {
            throw new TuttiException(
                    call + ": the window is from " + flavor + ", and not from " + Flavor.DYNAMIC + ".");
        }
        return directory;
    }

    private List<Target> members(@Nullable Group ranks, String argument) {
        if (ranks == null) {
            throw new BadArgumentException(argument, "is missing.");
        }
        List<Target> members = new ArrayList<>(ranks.size());
        for (int i = 0; i < ranks.size(); i++) {
            OptionalInt member = ranks.translate(i, group);
            if (member.isEmpty()) {
                throw new BadArgumentException(
                        argument, "holds the job's ranks " + ranks.difference(group) + ", which the window lacks.");
            }
            members.add(targets[member.getAsInt()]);
        }
        return members;
    }
}
