package dev.tutti.coll.rdma;

import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A message of a schedule, which passes through the slots piece by piece. An empty one takes a slot too. */
final class SlotTransfer {
    /** How a message is combined with local data as it is read. */
    record Reducing(Op op, Datatype type, boolean incomingOnLeft, Data own, long ownOffset) {}

    final PeerSlots peerSlots;
    final long length;
    private final Data data;
    private final long offset;
    private final @Nullable Reducing reducing;
    private long done;
    private boolean begun;

    SlotTransfer(PeerSlots peerSlots, Data data, long offset, long length, @Nullable Reducing reducing) {
        this.peerSlots = peerSlots;
        this.data = data;
        this.offset = offset;
        this.length = length;
        this.reducing = reducing;
    }

    boolean isDone() {
        return begun && done == length;
    }

    /** Copies the next piece out, and returns its length. */
    int pack(MemorySegment memory, long at, int most) {
        int bytes = (int) Math.min(most, length - done);
        data.pack(offset + done, memory, at, bytes);
        advance(bytes);
        return bytes;
    }

    void unpack(MemorySegment memory, long at, int most) {
        int bytes = (int) Math.min(most, length - done);
        if (reducing == null) {
            data.unpack(offset + done, memory, at, bytes);
        } else if (bytes > 0) {
            reducing.op()
                    .apply(
                            reducing.type(),
                            memory,
                            at,
                            reducing.incomingOnLeft(),
                            reducing.own(),
                            reducing.ownOffset() + done,
                            data,
                            offset + done,
                            bytes);
        }
        advance(bytes);
    }

    private void advance(int bytes) {
        begun = true;
        done += bytes;
    }
}
