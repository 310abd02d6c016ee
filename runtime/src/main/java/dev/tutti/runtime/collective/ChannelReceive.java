package dev.tutti.runtime.collective;

import dev.tutti.Data;
import dev.tutti.Datatype;
import dev.tutti.Op;
import dev.tutti.PackedBuffer;
import dev.tutti.TuttiException;
import dev.tutti.jit.NotInlined;
import dev.tutti.runtime.messaging.Receive;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.runtime.progress.ProgressEngine;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One receive of a collective. Its message must have an exact length, and may be reduced fragment by fragment. */
final class ChannelReceive extends Receive {
    private final TaskChannel channel;
    private int peer;
    private long expected;
    private long mine;
    private @Nullable Op op;
    private Datatype type = Datatype.BYTE;
    private int unit;
    private boolean incomingOnLeft;
    private Data own = Data.empty();
    private long ownOffset;

    /** The first bytes of an element that spans two fragments, until the rest comes. */
    private byte[] partial = {};

    private int partialBytes;

    ChannelReceive(ProgressEngine engine, TaskChannel channel) {
        super(engine);
        this.channel = channel;
    }

    void setCopy(Data target, long targetOffset, long bytes, int from, long ownSignature) {
        mine = ownSignature;
        setBuffer(target, targetOffset, target.isConfined());
        expected = bytes;
        peer = from;
        op = null;
    }

    void setReduction(Op reduction, Datatype elements, boolean onLeft, Data operand, long operandOffset) {
        op = reduction;
        type = elements;
        unit = Math.max(1, reduction.unit(elements));
        incomingOnLeft = onLeft;
        own = operand;
        ownOffset = operandOffset;
        partialBytes = 0;
        if (operand.isConfined()) {
            setBuffer(data, offset, true);
        }
    }

    int peer() {
        return peer;
    }

    @Override
    public String describe() {
        return "rank " + peer;
    }

    @Override
    protected @Nullable TuttiException checkEnvelope(long messageLength, long signature) {
        return channel.checkEnvelope(peer, mine, expected, signature, messageLength);
    }

    @Override
    @NotInlined
    protected void place(PackedBuffer buffer, long at, int bytes) {
        Op reduction = op;
        if (reduction == null) {
            super.place(buffer, at, bytes);
            return;
        }
        try {
            if (partialBytes == 0 && bytes % unit == 0) {
                buffer.reduce(
                        at, reduction, type, incomingOnLeft, own, ownOffset + received, data, offset + received, bytes);
            } else {
                reducePartial(reduction, Data.of(buffer.segment().asSlice(at, bytes)), bytes);
            }
        } catch (RuntimeException e) {
            throw Failures.of(e, "The op " + reduction + " failed");
        }
    }

    /** Reduces a fragment that begins or ends inside an element. */
    private void reducePartial(Op reduction, Data piece, int bytes) {
        int used = 0;
        if (partialBytes > 0) {
            used = Math.min(bytes, unit - partialBytes);
            piece.copyTo(0, Data.of(partial), partialBytes, used);
            partialBytes = (partialBytes + used) % unit;
            if (partialBytes == 0) {
                reduce(reduction, Data.of(partial), 0, received + used - unit, unit);
            }
        }
        int whole = (bytes - used) / unit * unit;
        reduce(reduction, piece, used, received + used, whole);
        used += whole;
        if (used < bytes) {
            partial = partial.length == unit ? partial : new byte[unit];
            partialBytes = bytes - used;
            piece.copyTo(used, Data.of(partial), 0, partialBytes);
        }
    }

    @Override
    protected Optional<MemorySegment> directTarget() {
        return op == null ? super.directTarget() : Optional.empty();
    }

    @Override
    protected void ended(@Nullable TuttiException cause) {
        own = Data.empty();
        channel.transferEnded(cause);
    }

    private void reduce(Op reduction, Data incoming, long from, long position, long bytes) {
        if (incomingOnLeft) {
            reduction.apply(type, incoming, from, own, ownOffset + position, data, offset + position, bytes);
        } else {
            reduction.apply(type, own, ownOffset + position, incoming, from, data, offset + position, bytes);
        }
    }
}
