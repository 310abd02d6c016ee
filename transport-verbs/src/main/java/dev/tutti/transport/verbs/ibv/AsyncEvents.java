package dev.tutti.transport.verbs.ibv;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.tutti.transport.verbs.ibv.Structs.AsyncEvent;
import dev.tutti.transport.verbs.ibv.Structs.Context;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.Set;

/** A device's asynchronous events, of which only {@code LAST_WQE_REACHED} is of use. They wait in the kernel until read. */
public final class AsyncEvents {
    private final Device device;
    private final MemorySegment descriptor;
    private final MemorySegment event;

    /** A queue pair that breaks has its event at once, which may be long before anybody asks. */
    private final Set<Long> lastWqeReached = new HashSet<>();

    public AsyncEvents(Device device) {
        this.device = device;
        descriptor = device.structs.allocate(EventChannel.POLLFD, Integer.BYTES);
        descriptor.set(JAVA_INT, 0, (int) Context.ASYNC_FD.at(device.context));
        descriptor.set(JAVA_SHORT, EventChannel.EVENTS, EventChannel.POLLIN);
        event = device.structs.allocate(AsyncEvent.SIZE, Long.BYTES);
    }

    /** Reads those that have come, without waiting. */
    public void read() {
        Library library = device.library;
        while ((int) library.call("poll", descriptor.address(), 1, 0) > 0
                && (int) library.call("ibv_get_async_event", device.context, event.address()) == 0) {
            if (AsyncEvent.EVENT_TYPE.get(event) == Constants.EVENT_QP_LAST_WQE_REACHED) {
                lastWqeReached.add(AsyncEvent.ELEMENT__QP.get(event));
            }
            library.call("ibv_ack_async_event", event.address());
        }
    }

    /** Returns whether a queue pair has completed the last receive that it took from the shared queue. */
    public boolean hasReachedLastWqe(QueuePair queuePair) {
        return lastWqeReached.contains(queuePair.handle);
    }

    /** Forgets a queue pair that is destroyed, as a later one may get its address. */
    public void forget(QueuePair queuePair) {
        lastWqeReached.remove(queuePair.handle);
    }
}
