package dev.tutti.runtime.window;

import dev.tutti.TuttiException;
import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.transport.Rdma;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * This rank's puts and gets to one target by RDMA, in which the target's processor takes no part. Accumulates never go
 * this way: a device's atomics are not atomic against a processor's.
 */
final class RdmaAccess implements SendRetries.Source {
    /** An operation of contiguous bytes, which begin at an offset in a target's registration. */
    private record Copy(RmaOperation operation, Rdma.Key key, long offset) {}

    private final WindowState state;
    private final SendRetries retries;
    private final Rdma rdma;
    private final BounceBuffers slots;
    private final int target;
    private final Queue<Copy> queued = new ArrayDeque<>(0);
    private final IntrusiveList<RmaOperation> underWay = new IntrusiveList<>();
    private boolean connected;
    private boolean unreachable;

    RdmaAccess(WindowState state, SendRetries retries, Rdma rdma, BounceBuffers slots, int target) {
        this.state = state;
        this.retries = retries;
        this.rdma = rdma;
        this.slots = slots;
        this.target = target;
    }

    /** Takes an operation within a range, if the device can do it, and returns whether it can. */
    boolean offer(RmaOperation operation, AddressRange range) {
        TargetBuffer buffer = operation.buffer;
        if (range.key() == null
                || operation.update != null
                || !buffer.type().isContiguous(buffer.count())
                || !isConnected()) {
            return false;
        }
        underWay.add(operation);
        queued.add(new Copy(operation, range.key(), buffer.lowest() - range.start()));
        retries.push(this);
        return true;
    }

    /** Returns whether the operations up to that number are done, here and at the target. */
    boolean areDone(long number) {
        return RmaOperation.noneLeftUpTo(underWay, number);
    }

    void abort(TuttiException cause) {
        queued.clear();
        underWay.snapshot().forEach(operation -> operation.finish(cause));
    }

    @Override
    public boolean push() {
        for (Copy copy = queued.peek(); copy != null; copy = queued.peek()) {
            long slot = slots.take();
            if (slot == BounceBuffers.NONE) {
                return false;
            }
            try {
                startPiece(copy, slot);
            } catch (RuntimeException e) {
                slots.give(slot);
                throw e;
            }
            if (copy.operation.sent == copy.operation.bytes) {
                queued.remove();
            }
        }
        return true;
    }

    /** Accesses go by messages until the device is known to reach the target, and for good if it does not. */
    private boolean isConnected() {
        if (!connected && !unreachable) {
            try {
                connected = rdma.connect(state.port.jobRank(target));
            } catch (IOException _) {
                unreachable = true;
            }
        }
        return connected;
    }

    private void startPiece(Copy copy, long slot) {
        RmaOperation operation = copy.operation;
        long from = operation.sent;
        long length = Math.min(BounceBuffers.BYTES_EACH, operation.bytes - from);
        Piece piece = new Piece(operation, from, length, slot);
        int peer = state.port.jobRank(target);
        if (operation.kind == RmaProtocol.PUT) {
            operation.origin.pack(from, slots.registration.memory(), slot, length);
            rdma.write(peer, slots.registration, slot, copy.key, copy.offset + from, length, piece);
        } else {
            rdma.read(peer, copy.key, copy.offset + from, slots.registration, slot, length, piece);
        }
        operation.sent += length;
        state.engine.noteEvent();
    }

    private final class Piece implements Rdma.Completion {
        private final RmaOperation operation;
        private final long from;
        private final long length;
        private final long slot;

        Piece(RmaOperation operation, long from, long length, long slot) {
            this.operation = operation;
            this.from = from;
            this.length = length;
            this.slot = slot;
        }

        @Override
        public void completed(long fetched) {
            try {
                if (!state.hasEnded()) {
                    finishPiece();
                }
            } catch (RuntimeException e) {
                state.fail(Failures.of(e, "A get could not write its result"));
            } finally {
                slots.give(slot);
            }
        }

        @Override
        public void failed(int peer, String status) {
            slots.give(slot);
            state.fail(
                    new TuttiException("An RDMA access to the window of rank " + target + " failed: " + status + "."));
        }

        private void finishPiece() {
            if (operation.kind == RmaProtocol.GET) {
                operation.result.unpack(from, slots.registration.memory(), slot, length);
            }
            operation.received += length;
            if (operation.received == operation.bytes) {
                operation.finish(null);
            }
        }
    }
}
