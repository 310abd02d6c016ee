package dev.tutti.launcher.output;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.tutti.launcher.Libc;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * This process's standard output or error. Any process that shares it may make it non-blocking, as ssh and Node.js do.
 * A {@code FileOutputStream} then throws when it is full, and does not say how much it wrote. This stream waits.
 */
public final class StandardStream extends OutputStream {
    // The flags, and the layout of struct pollfd, are the same on Linux and macOS.
    private static final short POLLOUT = 0x4;
    private static final int POLLERR = 0x8;
    private static final int POLLHUP = 0x10;
    private static final long EVENTS_OFFSET = 4;
    private static final long REVENTS_OFFSET = 6;
    private static final int FILE_TYPE = 0xf000;
    private static final int CHARACTER_DEVICE = 0x2000;

    /** The JDK copies all that it is offered for each attempt to write. */
    private static final int LONGEST_WRITE = 64 << 10;

    private static final int POLL_MILLIS = 1000;

    /** Is linked at its first use, which most jobs never come to. */
    private static final class Poll {
        static final MethodHandle FUNCTION =
                Libc.function("poll", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT));
    }

    private final int descriptor;
    private final FileChannel channel;

    private StandardStream(int descriptor, FileDescriptor stream) {
        this.descriptor = descriptor;
        channel = new FileOutputStream(stream).getChannel();
    }

    public static StandardStream out() {
        return new StandardStream(1, FileDescriptor.out);
    }

    static StandardStream err() {
        return new StandardStream(2, FileDescriptor.err);
    }

    /** Returns whether both streams lead to one file, as on a terminal or after {@code 2>&1}. */
    static boolean areOne() {
        try {
            return Files.isSameFile(Path.of("/dev/stdout"), Path.of("/dev/stderr"));
        } catch (IOException _) {
            return false;
        }
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            int count = channel.write(ByteBuffer.wrap(bytes, offset + done, Math.min(length - done, LONGEST_WRITE)));
            if (count == 0) {
                var _ = poll(POLL_MILLIS);
            }
            done += count;
        }
    }

    /**
     * Returns whether it is a pipe or socket whose other end has been closed. The exception of a failed write has only a
     * message, in the user's language.
     */
    boolean hasNoReader() {
        try {
            return (poll(0) & (POLLERR | POLLHUP)) != 0
                    && ((int) Files.getAttribute(Path.of("/dev/fd/" + descriptor), "unix:mode") & FILE_TYPE)
                            != CHARACTER_DEVICE;
        } catch (IOException _) {
            return false; // The failed write is then reported with its own message.
        }
    }

    /** Waits until it can be written, and returns its events. */
    private int poll(int millis) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment pollfd = arena.allocate(JAVA_LONG);
            pollfd.set(JAVA_INT, 0, descriptor);
            pollfd.set(JAVA_SHORT, EVENTS_OFFSET, POLLOUT);
            var _ = (int) Poll.FUNCTION.invokeExact(pollfd, 1L, millis);
            return pollfd.get(JAVA_SHORT, REVENTS_OFFSET);
        } catch (Throwable e) {
            throw new IOException("cannot call poll", e);
        }
    }
}
