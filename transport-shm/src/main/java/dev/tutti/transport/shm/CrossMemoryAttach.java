package dev.tutti.transport.shm;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tutti.mca.Parameters;
import dev.tutti.transport.RemoteMemory;
import java.io.Closeable;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.ByteOrder;
import java.util.Optional;

/**
 * Reads peers' native memory with {@code process_vm_readv}. Each call ends with the peer's token, so bytes from a
 * process that has left the job, or that was given a dead peer's pid, never pass for a message.
 *
 * <pre>
 * scratch:  0 local iovecs (target, token)   32 remote iovecs (source, token)   64 token   72 errno
 * </pre>
 */
final class CrossMemoryAttach implements Closeable {
    private static final ValueLayout.OfLong TOKEN = JAVA_LONG.withOrder(ByteOrder.BIG_ENDIAN);

    /** The kernel cuts a call short just under 2 GiB. */
    private static final long MAX_READ = 1 << 30;

    private static final int ESRCH = 3;
    private static final int EFAULT = 14;

    private final Parameters parameters;
    private final int rank;
    private final long threshold;
    private final boolean offered;
    private final MemorySegment local;
    private final MemorySegment remote;
    private final MemorySegment token;
    private final MemorySegment errno;
    private boolean refused;
    private long bytesRead;

    CrossMemoryAttach(Parameters parameters, int rank, Arena arena) {
        this.parameters = parameters;
        this.rank = rank;
        threshold = parameters.get(ShmComponent.SINGLE_COPY_THRESHOLD);
        offered = obstacle(parameters).isEmpty();
        MemorySegment scratch = arena.allocate(80, Long.BYTES);
        local = scratch.asSlice(0, 32);
        remote = scratch.asSlice(32, 32);
        token = scratch.asSlice(64, 8);
        errno = scratch.asSlice(72, 8);
    }

    /** Returns why single copy is not even tried. */
    static Optional<String> obstacle(Parameters parameters) {
        Module module = CrossMemoryAttach.class.getModule();
        if (!parameters.get(ShmComponent.SINGLE_COPY)) {
            return Optional.of(parameters.describe(ShmComponent.SINGLE_COPY));
        } else if (!module.isNativeAccessEnabled()) {
            return Optional.of(
                    "start java with --enable-native-access=" + (module.isNamed() ? module.getName() : "ALL-UNNAMED"));
        } else if (ADDRESS.byteSize() != Long.BYTES) {
            return Optional.of("it needs a 64-bit JVM");
        }
        return Optional.empty();
    }

    Optional<RemoteMemory> from(ShmAddress peer) {
        return offered ? Optional.of(new Peer(peer)) : Optional.empty();
    }

    private final class Peer implements RemoteMemory {
        private final ShmAddress peer;

        Peer(ShmAddress peer) {
            this.peer = peer;
        }

        @Override
        public long threshold() {
            return threshold;
        }

        @Override
        public boolean read(long address, MemorySegment target) {
            if (refused || !target.isNative() || target.isReadOnly()) {
                return false;
            }
            for (long done = 0; done < target.byteSize(); done += MAX_READ) {
                long length = Math.min(MAX_READ, target.byteSize() - done);
                describe(local, target.address() + done, length, token.address());
                describe(remote, address + done, length, peer.tokenAddress());
                if (call(peer.pid(), target) != length + Long.BYTES
                        || token.get(TOKEN, 0) != peer.file().token()) {
                    return false;
                }
            }
            bytesRead += target.byteSize();
            return true;
        }
    }

    private static void describe(MemorySegment iovecs, long address, long length, long tokenAddress) {
        iovecs.set(JAVA_LONG, 0, address);
        iovecs.set(JAVA_LONG, 8, length);
        iovecs.set(JAVA_LONG, 16, tokenAddress);
        iovecs.set(JAVA_LONG, 24, Long.BYTES);
    }

    private long call(int pid, MemorySegment target) {
        try {
            long read = (long) Libc.PROCESS_VM_READV.invokeExact(errno, pid, local, 2L, remote, 2L, 0L, target);
            int error = errno.get(JAVA_INT, 0);
            // A peer that is gone, or a bad address, says nothing about the next read.
            if (read < 0 && error != ESRCH && error != EFAULT) {
                refuse("errno " + error);
            }
            return read;
        } catch (LinkageError e) {
            refuse(e.toString());
            return -1;
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("A downcall throws no checked exception", e);
        }
    }

    private void refuse(String cause) {
        refused = true;
        ShmComponent.log(
                parameters, rank, "single copy is refused (process_vm_readv: " + cause + "); copying through rings");
    }

    @Override
    public void close() {
        if (bytesRead > 0) {
            ShmComponent.log(parameters, rank, "read " + bytesRead + " bytes by single copy");
        }
    }

    /** Linked by the first read, because the first downcall takes a fifth of a second. */
    private static final class Libc {
        static final MethodHandle PROCESS_VM_READV = link();

        /** The last argument is not the function's. Passing the target keeps its arena from closing meanwhile. */
        @SuppressWarnings("restricted")
        private static MethodHandle link() {
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(
                    linker.defaultLookup().findOrThrow("process_vm_readv"),
                    FunctionDescriptor.of(
                            JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS),
                    Linker.Option.captureCallState("errno"));
        }
    }
}
