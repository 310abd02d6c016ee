package dev.tutti.runtime.file;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tutti.BadArgumentException;
import dev.tutti.Communicator;
import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.FileFailedException;
import dev.tutti.FileFailedException.Reason;
import dev.tutti.Op;
import dev.tutti.Request;
import dev.tutti.SharedFile;
import dev.tutti.Status;
import dev.tutti.TuttiException;
import dev.tutti.runtime.registry.CommunicatorState;
import dev.tutti.runtime.request.OperationRequest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One rank's {@link SharedFile}: it checks each call, turns its position into a range of the file, and runs it. */
public final class RankFile implements SharedFile {
    private final FileHandle handle;
    private final Communicator ranks;
    private final DiskFile disk;
    private final AtomicLong individual = new AtomicLong();
    private final AtomicBoolean closed = new AtomicBoolean();

    /** A write's failure that the other ranks may not have heard of, nor this one if it awaits no request. */
    private final AtomicReference<@Nullable FileFailedException> failedWrite = new AtomicReference<>();

    private volatile FileView view = FileView.BYTES;
    private volatile boolean atomic;

    private RankFile(FileHandle handle) {
        this.handle = handle;
        ranks = handle.ranks;
        disk = handle.disk;
    }

    /** Implements {@link Communicator#openFile}. It takes over a new communicator, of which it is given both sides. */
    public static SharedFile open(Communicator ranks, CommunicatorState state, Path path, OpenOptions options) {
        try {
            RankFile file = new RankFile(new FileHandle(ranks, state, path, options));
            if (options.has(APPEND)) {
                file.seek(Pointer.SHARED, 0, Whence.END);
                file.individual.set(file.position(Pointer.SHARED));
                // No rank may move the shared pointer before all have read it.
                ranks.barrier();
            }
            return file;
        } catch (RuntimeException | Error e) {
            ranks.close();
            throw e;
        }
    }

    @Override
    public void setView(long displacement, Datatype etype, Datatype filetype) {
        FileView next = new FileView(displacement, etype, filetype);
        afterRequests("setView with an etype of " + etype.size() + " B", call -> setSharedPointer(call, 0));
        view = next;
        individual.set(0);
    }

    @Override
    public Status read(Position position, Data data) {
        return FileQueue.statusOf(independent(claim(position, data, false), data, false));
    }

    @Override
    public void write(Position position, Data data) {
        var _ = independent(claim(position, data, true), data, true);
    }

    @Override
    public Status readAll(Position position, Data data) {
        return FileQueue.statusOf(handle.collective(nameOf(position, false), collective(position, data, false)));
    }

    @Override
    public void writeAll(Position position, Data data) {
        var _ = handle.collective(nameOf(position, true), collective(position, data, true));
    }

    @Override
    public Request iread(Position position, Data data) {
        return startIndependent(position, data, false);
    }

    @Override
    public Request iwrite(Position position, Data data) {
        return startIndependent(position, data, true);
    }

    @Override
    public Request ireadAll(Position position, Data data) {
        return startCollective(position, data, false);
    }

    @Override
    public Request iwriteAll(Position position, Data data) {
        return startCollective(position, data, true);
    }

    @Override
    public long position(Pointer pointer) {
        handle.checkUsable();
        return pointer == Pointer.SHARED ? handle.window.updatePointer(0, Op.NO_OP) : individual.get();
    }

    @Override
    public void seek(Pointer pointer, long offset, Whence whence) {
        handle.checkUsable();
        if (pointer == Pointer.INDIVIDUAL) {
            individual.set(checkedOffset(originOf(pointer, whence), offset));
            return;
        }
        long origin = handle.collective("seek(SHARED, " + offset + ", " + whence + ")", call -> {
            // Every rank's earlier calls have then moved the pointer, and the file's end.
            agreeOnContents(call);
            long first = ranks.rank() == 0 ? call.compute("seek in", () -> originOf(pointer, whence)) : 0;
            long agreed = call.agreeOnMaxima(first)[0];
            if (agreed + offset >= 0) {
                setSharedPointer(call, agreed + offset);
            }
            return agreed;
        });
        // Outside the call, so that a bad offset does not fail the file.
        var _ = checkedOffset(origin, offset);
    }

    @Override
    public long byteOffset(long offset) {
        handle.checkUsable();
        return view.addressOf(offset);
    }

    @Override
    public long size() {
        handle.checkUsable();
        try {
            return disk.size();
        } catch (IOException e) {
            throw handle.errors.of("read the size of", e);
        }
    }

    @Override
    public void setSize(long size) {
        resize("setSize", size, () -> disk.setSize(size));
    }

    @Override
    public void preallocate(long size) {
        resize("preallocate", size, () -> allocate(size));
    }

    @Override
    public void setAtomic(boolean on) {
        afterRequests("setAtomic(" + on + ")", this::agreeOnContents);
        atomic = on;
    }

    @Override
    public boolean isAtomic() {
        handle.checkUsable();
        return atomic;
    }

    @Override
    public void sync() {
        afterRequests("sync", call -> {
            call.attempt("write", this::reportFailedWrite);
            call.attempt("sync", disk::force);
            agreeOnContents(call);
        });
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        try {
            afterRequests("close", call -> {
                call.attempt("write", this::reportFailedWrite);
                handle.closeOnAll(call);
            });
        } finally {
            handle.end(new TuttiException("The file " + handle.path + " is closed."), false);
        }
    }

    @Override
    public String toString() {
        return "rank " + ranks.rank() + " of " + ranks.size() + " in the file " + handle.path;
    }

    private Request startIndependent(Position position, Data data, boolean writes) {
        checkNotConfined(data);
        FileRange range = claim(position, data, writes);
        return handle.independents.start(
                (writes ? "iwrite on " : "iread on ") + handle.path, () -> independent(range, data, writes));
    }

    private Request startCollective(Position position, Data data, boolean writes) {
        checkNotConfined(data);
        String name = nameOf(position, writes);
        ToLongFunction<FileCall> body = collective(position, data, writes);
        return handle.collectives.start("i" + name + " on " + handle.path, () -> {
            try {
                return handle.queuedCollective(name, body);
            } catch (FileFailedException e) {
                if (writes) {
                    failedWrite.compareAndSet(null, e);
                }
                throw e;
            }
        });
    }

    private static String nameOf(Position position, boolean writes) {
        return (writes ? "writeAll" : "readAll") + (position == Pointer.SHARED ? "(SHARED)" : "");
    }

    /** Checks a call, and returns its range. A pointer is moved on only if the call is good. */
    private FileRange claim(Position position, Data data, boolean writes) {
        long etypes = check(data, writes);
        if (position == Pointer.SHARED) {
            return rangeAt(handle.window.updatePointer(etypes, Op.SUM), data, writes);
        }
        while (true) {
            long offset = position instanceof Offset explicit ? explicit.etypes() : individual.get();
            FileRange range = rangeAt(offset, data, writes);
            if (position instanceof Offset || individual.compareAndSet(offset, offset + etypes)) {
                return range;
            }
        }
    }

    private FileRange rangeAt(long offset, Data data, boolean writes) {
        FileRange range = view.range(offset, data.bytes());
        if (writes && range.overlapsItself()) {
            throw new BadArgumentException("data", "would be written twice to one place: the view overlaps itself.");
        }
        return range;
    }

    /** Returns the data's length in etypes. */
    private long check(Data data, boolean writes) {
        handle.checkUsable();
        checkOpenedFor(writes);
        if (!writes && data.bytes() > 0 && (data.isReadOnly() || data.overlapsItself())) {
            throw new BadArgumentException("data", data + " is read-only or overlaps itself, and cannot be read into.");
        }
        return view.etypes(data.bytes());
    }

    private void checkOpenedFor(boolean writing) {
        if (!handle.options.has(writing ? WRITE : READ)) {
            throw writing
                    ? handle.errors.of("write", Reason.READ_ONLY, "it was opened without WRITE", null)
                    : handle.errors.of("read", Reason.ACCESS_DENIED, "it was opened without READ", null);
        }
    }

    private static void checkNotConfined(Data data) {
        if (data.isConfined()) {
            throw OperationRequest.confined("data");
        }
    }

    private long independent(FileRange range, Data data, boolean writes) {
        try {
            return transfer(range, data, writes);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // The descriptor may have been closed under the call.
            handle.checkUsable();
            FileFailedException failure = handle.errors.of(writes ? "write" : "read", e);
            if (writes) {
                failedWrite.compareAndSet(null, failure);
            }
            throw failure;
        }
    }

    private long transfer(FileRange range, Data data, boolean writes) throws IOException {
        if (!atomic) {
            return IndependentIo.run(disk, range, data, writes);
        }
        return handle.window.locked(writes, () -> {
            handle.refreshCache();
            long bytes = IndependentIo.run(disk, range, data, writes);
            handle.refreshCache();
            return bytes;
        });
    }

    /** Checks a collective read or write now, and returns the rest of it. */
    private ToLongFunction<FileCall> collective(Position position, Data data, boolean writes) {
        if (position != Pointer.SHARED) {
            FileRange range = claim(position, data, writes);
            return call -> transferAll(call, range, data, writes);
        }
        long etypes = check(data, writes);
        return call -> transferAll(call, rangeAt(claimInRankOrder(call, etypes), data, writes), data, writes);
    }

    private long claimInRankOrder(FileCall call, long etypes) {
        call.agree();
        long before = ranks.exscan(etypes, Op.SUM);
        int last = ranks.size() - 1;
        long first = ranks.rank() == last ? handle.window.updatePointer(before + etypes, Op.SUM) : 0;
        return ranks.bcast(first, last) + before;
    }

    private long transferAll(FileCall call, FileRange wanted, Data data, boolean writes) {
        String verb = writes ? "write" : "read";
        if (handle.hasIncoherentCaches() || !writes) {
            // What a rank has written before this call may be read or overwritten by another for it.
            agreeOnContents(call);
        }
        boolean clips = !writes && !atomic && wanted.ascends();
        FileRange range = clips ? wanted.within(call.compute(verb, disk::size)) : wanted;
        TwoPhaseIo.Survey survey = TwoPhaseIo.Survey.of(call, range, handle.spansHosts);
        long moved = range.length();
        if (survey.isWorthGathering() && !atomic) {
            try (TwoPhaseIo io = new TwoPhaseIo(call, disk, range, data, survey)) {
                io.run(writes);
            }
        } else {
            moved = call.compute(verb, () -> transfer(range, data, writes));
        }
        agreeOnContents(call);
        return moved;
    }

    /** An agreement after which every rank sees what any has written before it. */
    private void agreeOnContents(FileCall call) {
        call.attempt("write", handle::refreshCache);
        call.agree();
        if (handle.hasIncoherentCaches()) {
            call.attempt("read", handle::refreshCache);
            call.agree();
        }
    }

    /** Runs a collective call once all of this rank's requests have ended. */
    private void afterRequests(String description, Consumer<FileCall> body) {
        handle.drain(handle.independents);
        var _ = handle.collective(description, call -> {
            body.accept(call);
            return 0;
        });
    }

    private void setSharedPointer(FileCall call, long offset) {
        call.agree();
        call.onFirstRank("seek in", () -> handle.window.updatePointer(offset, Op.REPLACE));
    }

    private long originOf(Pointer pointer, Whence whence) {
        return switch (whence) {
            case START -> 0;
            case CURRENT -> position(pointer);
            case END -> view.endOf(size());
        };
    }

    private static long checkedOffset(long origin, long offset) {
        if (origin + offset < 0) {
            throw new BadArgumentException("offset", offset + " from " + origin + " lies outside the view.");
        }
        return origin + offset;
    }

    private void resize(String name, long size, FileCall.Step step) {
        handle.checkUsable();
        checkOpenedFor(true);
        if (size < 0) {
            throw new BadArgumentException("size", size + " is negative.");
        }
        afterRequests(name + "(" + size + ")", call -> {
            agreeOnContents(call);
            if (ranks.rank() == 0) {
                call.attempt("resize", step);
            }
            agreeOnContents(call);
        });
    }

    /** The JDK has no fallocate, so this writes zeros. It writes what the file has again, to fill any holes in that. */
    private void allocate(long size) throws IOException {
        ByteBuffer chunk = ByteBuffer.allocate(IndependentIo.CHUNK);
        for (long at = handle.options.has(READ) ? 0 : disk.size(); at < size; at += chunk.capacity()) {
            chunk.clear().limit((int) Math.min(chunk.capacity(), size - at));
            if (handle.options.has(READ) && !disk.read(at, chunk)) {
                chunk.put(new byte[chunk.remaining()]);
            }
            disk.write(at, chunk.rewind());
        }
    }

    private void reportFailedWrite() {
        FileFailedException failure = failedWrite.getAndSet(null);
        if (failure != null) {
            // A copy, since a try block cannot add an exception to itself as a suppressed one.
            throw new FileFailedException(failure.reason(), String.valueOf(failure.getMessage()), failure);
        }
    }
}
