package dev.tutti.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.tutti.transport.verbs.ibv.Structs.CompChannel;
import java.io.IOException;
import java.lang.foreign.MemorySegment;

/**
 * A completion channel on which one thread waits, and any other can end the wait.
 *
 * <pre>
 * scratch:  0 pollfd of the channel   8 pollfd of the eventfd   16 the event's queue   24 its context, or the count
 * </pre>
 */
public final class EventChannel implements AutoCloseable {
    static final short POLLIN = 1;
    static final int POLLFD = 8;
    static final int EVENTS = 4;

    private static final int EFD_CLOEXEC = 0x80000;
    private static final int REVENTS = 6;
    private static final int QUEUE = 16;
    private static final int IGNORED = 24;

    final long handle;
    private final Library library;
    private final int interruptions;
    private final MemorySegment scratch;

    public EventChannel(Device device) throws IOException {
        library = device.library;
        handle = device.create("ibv_create_comp_channel", "ibv_destroy_comp_channel", device.context);
        interruptions = (int) library.call("eventfd", 0, EFD_CLOEXEC);
        if (interruptions < 0) {
            throw new IOException("cannot open an eventfd; raise the limit on open files (ulimit -n)");
        }
        scratch = device.structs.allocate(JAVA_LONG, 4);
        scratch.set(JAVA_INT, 0, (int) CompChannel.FD.at(handle));
        scratch.set(JAVA_SHORT, EVENTS, POLLIN);
        scratch.set(JAVA_INT, POLLFD, interruptions);
        scratch.set(JAVA_SHORT, POLLFD + EVENTS, POLLIN);
    }

    /** Waits for so many milliseconds, or for ever if that is -1, and returns whether it took an event. */
    public boolean await(int millis) {
        long address = scratch.address();
        if ((int) library.call("poll", address, 2, millis) <= 0) {
            return false;
        }
        if (scratch.get(JAVA_SHORT, POLLFD + REVENTS) != 0) {
            library.call("eventfd_read", interruptions, address + IGNORED);
        }
        if (scratch.get(JAVA_SHORT, REVENTS) == 0) {
            return false;
        }
        if ((int) library.call("ibv_get_cq_event", handle, address + QUEUE, address + IGNORED) == 0) {
            library.call("ibv_ack_cq_events", scratch.get(JAVA_LONG, QUEUE), 1);
        } else {
            // The device is gone. Poll ignores a negative descriptor, where it would report this one for ever.
            scratch.set(JAVA_INT, 0, -1);
        }
        return true;
    }

    /** Ends the present wait, or the next. */
    public void interrupt() {
        library.call("eventfd_write", interruptions, 1);
    }

    @Override
    public void close() {
        library.call("close", interruptions);
    }
}
