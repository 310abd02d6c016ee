package dev.tutti.runtime.window;

import dev.tutti.CommunicatorFailedException;
import dev.tutti.TuttiException;
import dev.tutti.runtime.messaging.ActiveMessagePort;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Passes each incoming frame of a window to the object that handles its kind. A frame that is refused fails the window.
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record FrameDispatcher(
        WindowState state,
        Target[] targets,
        RequestServer server,
        LockQueue locks,
        WindowBarrier barrier,
        AttachmentDirectory directory)
        implements ActiveMessagePort.Handler {
    @Override
    public void receive(int peer, int kind, int detail, long value, MemorySegment memory, long at, int bytes) {
        if (state.hasEnded()) {
            return;
        }
        try {
            dispatch(peer, kind, detail, value, memory, at, bytes);
        } catch (RuntimeException e) {
            state.fail(new TuttiException(
                    "A window could not take a message from rank " + peer + ": " + e.getMessage(), e));
        }
    }

    @Override
    public void gone(int peer, TuttiException cause, boolean left) {
        if (left || state.departure(peer) != null) {
            departed(peer, cause);
        } else {
            // A rank that died may have held a lock, or left an update half done.
            state.fail(cause);
        }
    }

    private void dispatch(int peer, int kind, int detail, long value, MemorySegment memory, long at, int bytes) {
        Target sender = targets[peer];
        switch (kind) {
            case RmaProtocol.PUT, RmaProtocol.GET, RmaProtocol.ACCUMULATE, RmaProtocol.FETCH ->
                server.serve(peer, kind, detail, value, memory, at, bytes);
            case RmaProtocol.REPLY -> sender.requests.reply(memory, at, bytes);
            case RmaProtocol.LOCK -> locks.ask(peer, detail != 0);
            case RmaProtocol.GRANTED -> sender.granted = true;
            case RmaProtocol.UNLOCK -> locks.release(detail != 0);
            case RmaProtocol.UNLOCKED -> locks.grant();
            case RmaProtocol.POSTED -> sender.posts++;
            case RmaProtocol.COMPLETED -> sender.completions++;
            case RmaProtocol.ARRIVED -> barrier.arrived(detail);
            case RmaProtocol.FIND -> directory.answer(peer, value);
            case RmaProtocol.FOUND -> directory.found(peer, copy(memory, at, bytes));
            case RmaProtocol.FORGET -> directory.forget(peer, value);
            case RmaProtocol.FORGOTTEN -> directory.forgotten(peer, value);
            case RmaProtocol.CLOSED ->
                departed(
                        peer,
                        new CommunicatorFailedException(
                                state.port.numbers().number(state.port.jobRank(peer)),
                                "Rank " + peer
                                        + " has closed the window, or its job. To wait for all ranks first, call free()."));
            case RmaProtocol.FAILED -> state.failedElsewhere(detail, value != 0, copy(memory, at, bytes));
            default -> RmaProtocol.require(false, "its kind is " + kind);
        }
        state.engine.noteEvent();
    }

    private void departed(int peer, TuttiException cause) {
        state.departed(peer, cause);
        targets[peer].open = false;
        if (!targets[peer].refreshBusy()) {
            state.fail(cause);
        }
    }

    private static byte[] copy(MemorySegment memory, long at, int bytes) {
        return memory.asSlice(at, bytes).toArray(ValueLayout.JAVA_BYTE);
    }
}
