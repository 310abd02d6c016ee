package dev.tutti.runtime.communicator;

import dev.tutti.Application;
import dev.tutti.Collective;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Group;
import dev.tutti.Intercommunicator;
import dev.tutti.Job;
import dev.tutti.PendingCommunicator;
import dev.tutti.PersistentRequest;
import dev.tutti.Port;
import dev.tutti.Request;
import dev.tutti.SharedFile;
import dev.tutti.Topology;
import dev.tutti.TuttiException;
import dev.tutti.Window;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.collective.CollectiveOperation;
import dev.tutti.runtime.collective.CollectiveQueue;
import dev.tutti.runtime.creation.CommunicatorFactory;
import dev.tutti.runtime.file.LineReader;
import dev.tutti.runtime.file.OpenOptions;
import dev.tutti.runtime.file.OrderedWriter;
import dev.tutti.runtime.file.RankFile;
import dev.tutti.runtime.pointtopoint.SendModeCalls;
import dev.tutti.runtime.registry.CommunicatorState;
import dev.tutti.runtime.request.OperationRequest;
import dev.tutti.runtime.request.RestartableRequest;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The calls that every kind of communicator has. Those for point-to-point messages are inherited. */
abstract class BaseCommunicator extends SendModeCalls implements Communicator {
    final Communicators all;
    private final CollectiveQueue collectives;
    private @Nullable Recovery recovery;
    private @Nullable OrderedWriter orderedWriter;

    BaseCommunicator(Communicators all, CommunicatorState state) {
        super(state, all.buffered());
        this.all = all;
        collectives = state.collectives();
    }

    final CommunicatorState state() {
        return state;
    }

    /** Makes a communicator from this one. */
    final Communicator derive(Function<CommunicatorFactory, CommunicatorState> recipe) {
        return all.frontOf(CommunicatorFactory.of(all, state, recipe));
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
    public final Job job() {
        return all.job;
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
        return CommunicatorFactory.of(all, state, child -> child.create(group)).map(all::frontOf);
    }

    @Override
    public final PendingCommunicator idup() {
        engine.enter();
        try {
            state.checkUsable();
            return new NonBlockingDup(this, state);
        } finally {
            engine.exit();
        }
    }

    @Override
    public final Window createWindow(Data memory, int unit) {
        return all.windows.create(new WindowParent(state), memory, unit);
    }

    @Override
    public final Window allocateWindow(long bytes, int unit) {
        return all.windows.allocate(new WindowParent(state), bytes, unit, false);
    }

    @Override
    public final Window allocateSharedWindow(long bytes, int unit) {
        return all.windows.allocate(new WindowParent(state), bytes, unit, true);
    }

    @Override
    public final Window createDynamicWindow() {
        return all.windows.dynamic(new WindowParent(state));
    }

    @Override
    public final Stream<String> lines(Path path) {
        checkHasFiles();
        return LineReader.lines(this, path);
    }

    @Override
    public final void writeOrdered(Path path, Data data) {
        checkHasFiles();
        if (orderedWriter == null) {
            orderedWriter = new OrderedWriter(this);
        }
        orderedWriter.write(path, data);
    }

    @Override
    public final SharedFile openFile(Path path, StandardOpenOption... options) {
        checkHasFiles();
        OpenOptions checked = new OpenOptions(options);
        CommunicatorState own = CommunicatorFactory.of(all, state, child -> child.copy(Optional.empty()));
        own.collectives().stopReporting();
        return RankFile.open(all.frontOf(own), own, path, checked);
    }

    @Override
    public final Group failedRanks() {
        return recovery().failedRanks();
    }

    @Override
    public final Group acknowledgeFailures() {
        return recovery().acknowledgeFailures();
    }

    @Override
    public final void revoke() {
        recovery().revoke();
    }

    @Override
    public final int agree(int flags) {
        return recovery().agree(flags);
    }

    @Override
    public final Communicator shrink() {
        state.markShrunk();
        return all.frontOf(recovery().shrink());
    }

    @Override
    public final Communicator grow(int ranks) {
        return joinCalls("grow").grow(this, ranks);
    }

    @Override
    public final Communicator admit() {
        return joinCalls("admit").admit(this);
    }

    @Override
    public final Intercommunicator spawn(List<Application> applications, int root) {
        return joinCalls("spawn").spawn(this, applications, root);
    }

    @Override
    public final Intercommunicator accept(@Nullable Port port, int root) {
        return joinCalls("accept").accept(this, port, root);
    }

    @Override
    public final Intercommunicator connect(@Nullable String port, int root) {
        return joinCalls("connect").connect(this, port, root);
    }

    @Override
    @NotInlined
    public final void run(Collective call) {
        engine.enter();
        try {
            state.checkUsable();
            collectives.run(call);
        } finally {
            engine.exit();
        }
    }

    @Override
    @NotInlined
    public final Request start(Collective call) {
        engine.enter();
        try {
            state.checkUsable();
            CollectiveOperation run = collectives.prepareNonBlocking(call);
            Runnable guard = state.guard(call);
            collectives.start(run);
            run.continueInBackground();
            return new OperationRequest(engine, run).guardedBy(guard);
        } finally {
            engine.exit();
        }
    }

    @Override
    public final PersistentRequest persistent(Collective call) {
        engine.enter();
        try {
            state.checkUsable();
            CollectiveOperation run = collectives.persistent(call);
            Runnable restart = () -> {
                state.checkUsable();
                collectives.restart(run);
                run.continueInBackground();
            };
            return new RestartableRequest(
                    engine, run, restart, () -> collectives.release(run), () -> state.guard(call));
        } finally {
            engine.exit();
        }
    }

    @Override
    public final void close() {
        engine.enter();
        try {
            state.close();
        } finally {
            engine.exit();
        }
    }

    @Override
    public final String toString() {
        return state.toString();
    }

    private JoinCalls joinCalls(String method) {
        if (members.isInter()) {
            throw TwoGroupCommunicator.needsOneGroup(method);
        }
        return all.job.joinCalls();
    }

    private void checkHasFiles() {
        if (members.isInter()) {
            throw new TuttiException("An intercommunicator has no files. Merge it first.");
        }
    }

    /** Few programs recover, so its class is loaded only when one does. */
    final Recovery recovery() {
        engine.enter();
        try {
            if (recovery == null) {
                recovery = new Recovery(all, state);
            }
            return recovery;
        } finally {
            engine.exit();
        }
    }
}
