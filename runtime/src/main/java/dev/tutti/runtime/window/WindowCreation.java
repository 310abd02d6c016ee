package dev.tutti.runtime.window;

import dev.tutti.Data;
import dev.tutti.Group;
import dev.tutti.TuttiException;
import dev.tutti.coll.AllOrNone;
import dev.tutti.runtime.messaging.MatchingContext;
import dev.tutti.transport.Rdma;
import dev.tutti.transport.SharedMemory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Creates one window on all ranks or on none. The ranks exchange their {@link MemberInfo}, and map each other's memory
 * where they can. No rank returns before all are ready for the window's frames.
 */
final class WindowCreation implements AllOrNone.Resource {
    private final Windows all;
    private final Parent parent;
    private final Flavor flavor;
    private final int unit;
    private final int rank;
    private final Group group;
    private final MatchingContext matching;
    private final ExposedMemory exposed;

    /** What frees the memory and the mappings. */
    private final List<Runnable> cleanups = new ArrayList<>();

    private AddressRange range = AddressRange.EMPTY;
    private @Nullable MappedMemory own;
    private byte[] token = {};
    private @Nullable RankWindow window;

    /** Why this rank cannot have the window, once that is known. */
    private @Nullable String problem;

    WindowCreation(Windows all, Parent parent, Flavor flavor, int unit) {
        this.all = all;
        this.parent = parent;
        this.flavor = flavor;
        this.unit = unit;
        rank = parent.rank();
        group = parent.group();
        exposed = new ExposedMemory(anyService(Rdma.class));
        matching = all.messages.openContext();
    }

    void expose(Data memory) {
        range = exposed.expose(memory, 0);
    }

    void allocate(long bytes) {
        long footprint = MappedMemory.footprint(bytes);
        try {
            MemorySegment shared = allocateShared(footprint);
            own = new MappedMemory(shared != null ? shared : allocatePrivate(footprint), bytes, all.scratch);
            expose(own.data);
        } catch (IOException | OutOfMemoryError e) {
            problem = "it cannot allocate " + bytes + " B: " + e.getMessage();
        }
    }

    RankWindow open() {
        try {
            Optional<AllOrNone.Refusal> refusal = AllOrNone.run(this, parent::allgather);
            if (refusal.isPresent()) {
                throw new TuttiException("Rank " + refusal.get().rank() + " cannot make the window: "
                        + refusal.get().reason() + ".");
            }
            return Objects.requireNonNull(window);
        } catch (RuntimeException e) {
            if (window != null) {
                window.close();
            } else {
                matching.close();
                release();
            }
            throw e;
        }
    }

    @Override
    public byte[] acquire() throws IOException {
        refuseIfProblem();
        return new MemberInfo(flavor, matching.id(), unit, range, token).toBytes();
    }

    @Override
    public void connect(List<byte[]> descriptors) throws IOException {
        // The window is assembled even if there is a problem, so that it can take the frames that close the others.
        window = assemble(descriptors.stream().map(MemberInfo::read).toList());
        refuseIfProblem();
    }

    private void refuseIfProblem() throws IOException {
        if (problem != null) {
            throw new IOException(problem);
        }
    }

    private @Nullable MemorySegment allocateShared(long footprint) throws IOException {
        SharedMemory service = anyService(SharedMemory.class);
        if (service == null) {
            return null;
        }
        try {
            SharedMemory.Region region = service.create(footprint);
            cleanups.add(region::close);
            token = region.token();
            return region.memory();
        } catch (IOException e) {
            if (flavor == Flavor.SHARED) {
                throw e;
            }
            logFallback(e);
            return null;
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // Closed with the window.
    private MemorySegment allocatePrivate(long footprint) {
        Arena arena = Arena.ofShared();
        cleanups.add(arena::close);
        return arena.allocate(footprint, 64);
    }

    private RankWindow assemble(List<MemberInfo> infos) {
        int size = infos.size();
        matching.connect(
                Arrays.stream(group.jobRanks())
                        .map(all.messages.numbers()::rankOf)
                        .toArray(),
                infos.stream().mapToLong(MemberInfo::contextId).toArray(),
                0);
        WindowState state = new WindowState(all.engine, matching.openPort(), rank, size);
        SendRetries retries = new SendRetries(state);
        Target[] targets = new Target[size];
        for (int peer = 0; peer < size; peer++) {
            MemberInfo info = infos.get(peer);
            if (info.flavor() != flavor) {
                problem = "it called " + flavor + ", but rank " + peer + " called " + info.flavor();
            }
            MappedMemory mapped = peer == rank ? own : map(peer, info);
            RdmaAccess device = peer == rank || mapped != null ? null : device(state, retries, peer);
            targets[peer] = new Target(state, retries, peer, info.unit(), info.range(), mapped, device);
        }
        state.onEnd(cause -> List.of(targets).forEach(target -> target.abort(cause)));
        WindowBarrier barrier = new WindowBarrier(state, size);
        AttachmentDirectory directory = new AttachmentDirectory(state, exposed);
        LockWord lock = own != null ? own.lock : new LockWord(Arena.ofAuto().allocate(ValueLayout.JAVA_LONG));
        RequestServer server = new RequestServer(state, retries, exposed, own, size);
        state.port.listen(new FrameDispatcher(state, targets, server, new LockQueue(state, lock), barrier, directory));
        Epochs epochs = new Epochs(state, List.of(targets), barrier);
        RankWindow assembled = new RankWindow(state, targets, group, flavor, exposed, epochs, directory, closed -> {
            all.open.remove(closed);
            release();
            all.closed();
        });
        all.open.add(assembled);
        return assembled;
    }

    private @Nullable MappedMemory map(int peer, MemberInfo info) {
        SharedMemory service =
                own == null ? null : parent.service(peer, SharedMemory.class).orElse(null);
        if (service == null && flavor == Flavor.SHARED && problem == null) {
            problem = "it shares no memory with rank " + peer + ". A shared window needs the shm transport, and the"
                    + " ranks of one host, as from splitByHost";
        }
        if (service == null || info.token().length == 0) {
            return null;
        }
        try {
            SharedMemory.Region region = service.map(info.token());
            cleanups.add(region::close);
            return new MappedMemory(region.memory(), info.range().bytes(), all.scratch);
        } catch (IOException e) {
            if (flavor == Flavor.SHARED) {
                problem = "it cannot map the memory of rank " + peer + ": " + e.getMessage();
            } else {
                logFallback(e);
            }
            return null;
        }
    }

    private @Nullable RdmaAccess device(WindowState state, SendRetries retries, int peer) {
        Rdma rdma = parent.service(peer, Rdma.class).orElse(null);
        BounceBuffers slots = rdma == null ? null : all.slots(rdma);
        return rdma == null || slots == null ? null : new RdmaAccess(state, retries, rdma, slots, peer);
    }

    /** Logs why memory will be reached by messages, which all but a shared window's can be. */
    static void logFallback(IOException e) {
        LoggerFactory.getLogger(WindowCreation.class).warn("A window falls back to messages: {}", e.getMessage());
    }

    private <T> @Nullable T anyService(Class<T> type) {
        return IntStream.range(0, group.size())
                .filter(peer -> peer != rank)
                .mapToObj(peer -> parent.service(peer, type))
                .flatMap(Optional::stream)
                .findFirst()
                .orElse(null);
    }

    private void release() {
        exposed.close();
        for (Runnable cleanup : cleanups) {
            try {
                cleanup.run();
            } catch (IllegalStateException e) {
                LoggerFactory.getLogger(WindowCreation.class)
                        .warn("A window's memory is still in use by a system call, and is not freed.", e);
            }
        }
    }
}
