package dev.tutti.runtime.messaging;

import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.list.ListNode;
import dev.tutti.transport.Endpoint;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The control frames that wait to be sent to one peer. They need no credit, and go ahead of messages. */
final class ControlQueue {
    private static final class Control extends ListNode<Control> {
        long word0;
        long word1;
        long word2;
        byte[] payload = UnexpectedMessage.NO_BYTES;
    }

    private final IntrusiveList<Control> queued = new IntrusiveList<>();
    private final IntrusiveList<Control> spare = new IntrusiveList<>();

    boolean isEmpty() {
        return queued.isEmpty();
    }

    void add(long word0, long word1, long word2, byte[] payload) {
        Control control = spare.first();
        if (control == null) {
            control = new Control();
        }
        control.word0 = word0;
        control.word1 = word1;
        control.word2 = word2;
        control.payload = payload;
        queued.add(control);
    }

    /** Sends as many as there is room for, and returns how many. */
    int push(Endpoint endpoint) {
        int frames = 0;
        for (Control control = queued.first(); control != null; control = queued.first()) {
            int length = Math.min(control.payload.length, endpoint.maxPayload());
            long at = endpoint.claim(length);
            if (at == Endpoint.FULL) {
                break;
            }
            if (length > 0) {
                MemorySegment.copy(control.payload, 0, endpoint.memory(), ValueLayout.JAVA_BYTE, at, length);
            }
            endpoint.commit(control.word0, control.word1, control.word2);
            frames++;
            if (spare.isEmpty()) {
                spare.add(control);
            } else {
                control.unlink();
            }
        }
        return frames;
    }
}
