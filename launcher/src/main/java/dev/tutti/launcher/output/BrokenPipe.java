package dev.tutti.launcher.output;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.tutti.launcher.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;

/** Tells a broken pipe from other failures to write. Java's exception has only a message, in the user's language. */
final class BrokenPipe {
    // The flags, and the layout of struct pollfd, are the same on Linux and macOS.
    private static final short POLLOUT = 0x4;
    private static final int POLLERR = 0x8;
    private static final int POLLHUP = 0x10;
    private static final long EVENTS_OFFSET = 4;
    private static final long REVENTS_OFFSET = 6;

    private BrokenPipe() {}

    /** Returns whether the other end of a file descriptor has been closed. */
    static boolean hasNoReader(int descriptor) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment pollfd = arena.allocate(JAVA_LONG);
            pollfd.set(JAVA_INT, 0, descriptor);
            pollfd.set(JAVA_SHORT, EVENTS_OFFSET, POLLOUT);
            int ready = (int) Libc.function("poll", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT))
                    .invokeExact(pollfd, 1L, 0);
            return ready == 1 && (pollfd.get(JAVA_SHORT, REVENTS_OFFSET) & (POLLERR | POLLHUP)) != 0;
        } catch (Throwable _) {
            return false; // The failed write is then reported with its own message.
        }
    }
}
