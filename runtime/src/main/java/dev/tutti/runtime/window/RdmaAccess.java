package dev.tutti.runtime.window;

import dev.tutti.TuttiException;
import dev.tutti.runtime.list.IntrusiveList;
import dev.tutti.runtime.progress.Failures;
import dev.tutti.transport.Rdma;
import java.util.ArrayDeque;
import java.util.Queue;

/**
 * This rank's puts and gets to one target by RDMA, in which the target's processor takes no part. Accumulates never go
 * this way: a device's atomics are not atomic against a processor's.
 */
final class RdmaAccess implements SendRetries.Source {
    /** A transfer of contiguous bytes, which begin at an offset in a target's registration. */
    private record Copy(RmaOperation transfer, Rdma.Key key, long offset) {}

    private final WindowState fate;
    private final SendRetries pump;
    private final Rdma rdma;
    private final BounceBuffers slots;
    private final int target;
    private final Queue<Copy> queued = new ArrayDeque<>(0);
    private final IntrusiveList<RmaOperation> underWay = new IntrusiveList<>();

    RdmaAccess(WindowState fate, SendRetries pump, Rdma rdma, BounceBuffers slots, int target) {
        this.fate = fate;
        this.pump = pump;
        this.rdma = rdma;
        this.slots = slots;
        this.target = target;
    }

    /** Takes a transfer within an extent, if the device can do it, and returns whether it can. */
    boolean offer(RmaOperation transfer, AddressRange extent) {
        TargetBuffer place = transfer.place;
        if (extent.key() == null || transfer.update != null || !place.type().isContiguous(place.count())) {
            return false;
        }
        underWay.add(transfer);
        queued.add(new Copy(transfer, extent.key(), place.lowest() - extent.start()));
        pump.push(this);
        return true;
    }

    /** Returns whether the transfers up to that number are done, here and at the target. */
    boolean areDone(long number) {
        return RmaOperation.arePast(underWay, number);
    }

    void abort(TuttiException cause) {
        queued.clear();
        underWay.snapshot().forEach(transfer -> transfer.finish(cause));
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
            if (copy.transfer.sent == copy.transfer.bytes) {
                queued.remove();
            }
        }
        return true;
    }

    private void startPiece(Copy copy, long slot) {
        RmaOperation transfer = copy.transfer;
        long from = transfer.sent;
        long length = Math.min(BounceBuffers.BYTES_EACH, transfer.bytes - from);
        Piece piece = new Piece(transfer, from, length, slot);
        int peer = fate.port.jobRank(target);
        if (transfer.kind == RmaProtocol.PUT) {
            transfer.origin.pack(from, slots.registration.memory(), slot, length);
            rdma.write(peer, slots.registration, slot, copy.key, copy.offset + from, length, piece);
        } else {
            rdma.read(peer, copy.key, copy.offset + from, slots.registration, slot, length, piece);
        }
        transfer.sent += length;
        fate.engine.noteEvent();
    }

    private final class Piece implements Rdma.Completion {
        private final RmaOperation transfer;
        private final long from;
        private final long length;
        private final long slot;

        Piece(RmaOperation transfer, long from, long length, long slot) {
            this.transfer = transfer;
            this.from = from;
            this.length = length;
            this.slot = slot;
        }

        @Override
        public void completed(long fetched) {
            try {
                if (!fate.hasEnded()) {
                    place();
                }
            } catch (RuntimeException e) {
                fate.fail(Failures.of(e, "A get could not write its result"));
            } finally {
                slots.give(slot);
            }
        }

        @Override
        public void failed(int peer, String status) {
            slots.give(slot);
            fate.fail(
                    new TuttiException("An RDMA access to the window of rank " + target + " failed: " + status + "."));
        }

        private void place() {
            if (transfer.kind == RmaProtocol.GET) {
                transfer.result.unpack(from, slots.registration.memory(), slot, length);
            }
            transfer.received += length;
            if (transfer.received == transfer.bytes) {
                transfer.finish(null);
            }
        }
    }
}
