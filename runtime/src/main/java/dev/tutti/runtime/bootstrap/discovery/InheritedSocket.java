package dev.tutti.runtime.bootstrap.discovery;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tutti.runtime.progress.WaitTimeout;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Lines over a socket that the process inherited as a number, which Java can reach only through the C library. It uses
 * {@code send} and not {@code write}, so that a stray number cannot damage a file that has it now.
 */
final class InheritedSocket implements PmiChannel {
    /** {@code struct pollfd} is an int and two shorts: the descriptor, the events asked for, and those that came. */
    private static final long POLLFD_SIZE = 8;

    private static final long POLLFD_EVENTS = 4;
    private static final short POLLIN = 1;

    private static final String CLOSED = "it is not an open socket. PMI serves one process: the one that the launcher"
            + " started, or a child that inherits its descriptors";

    private final int descriptor;
    private final MethodHandle send;
    private final MethodHandle recv;
    private final MethodHandle poll;

    InheritedSocket(int descriptor) throws IOException {
        this.descriptor = descriptor;
        FunctionDescriptor transfer = FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT);
        send = link("send", transfer);
        recv = link("recv", transfer);
        poll = link("poll", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT));
    }

    @Override
    public void writeLine(String line) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment rest = arena.allocateFrom(JAVA_BYTE, (line + "\n").getBytes(US_ASCII));
            while (rest.byteSize() > 0) {
                rest = rest.asSlice(transfer(send, rest));
            }
        }
    }

    /** The launcher speaks only when asked, so nothing follows the line. */
    @Override
    public String readLine(WaitTimeout.Wait wait) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment line = arena.allocate(LONGEST_LINE);
            MemorySegment request = arena.allocate(POLLFD_SIZE, Integer.BYTES);
            request.set(JAVA_INT, 0, descriptor);
            request.set(JAVA_SHORT, POLLFD_EVENTS, POLLIN);
            long length = 0;
            while (length == 0 || line.get(JAVA_BYTE, length - 1) != '\n') {
                wait.check();
                if (length == LONGEST_LINE) {
                    throw new IOException("what answers there does not speak PMI-1");
                } else if (isReadable(request)) {
                    length += transfer(recv, line.asSlice(length));
                }
            }
            return new String(line.asSlice(0, length - 1).toArray(JAVA_BYTE), US_ASCII);
        }
    }

    @Override
    public void close() {
        // The descriptor is not ours: its number may be a file's by now.
    }

    private boolean isReadable(MemorySegment request) throws IOException {
        try {
            return (int) poll.invokeExact(request, 1L, POLL_MILLIS) > 0;
        } catch (Throwable e) {
            throw new IOException(e);
        }
    }

    private long transfer(MethodHandle call, MemorySegment bytes) throws IOException {
        long count;
        try {
            count = (long) call.invokeExact(descriptor, bytes, bytes.byteSize(), 0);
        } catch (Throwable e) {
            throw new IOException(e);
        }
        if (count <= 0) {
            throw new IOException(CLOSED);
        }
        return count;
    }

    // Unlike a faster path, this one cannot decline: without the flag, the JVM warns and the job still starts.
    @SuppressWarnings("restricted")
    private static MethodHandle link(String name, FunctionDescriptor type) throws IOException {
        try {
            Linker linker = Linker.nativeLinker();
            return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), type);
        } catch (IllegalCallerException e) {
            throw new IOException(
                    "java needs --enable-native-access=ALL-UNNAMED, or =dev.tutti.runtime on the module path", e);
        }
    }
}
