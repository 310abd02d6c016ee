package dev.tutti.runtime.file;

import dev.tutti.Data;
import dev.tutti.PackedBuffer;
import dev.tutti.datatype.Stripe;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Optional;

/**
 * One rank's own reads and writes. A write touches only its own bytes, with a system call for each block: to rewrite the
 * gaps between blocks would undo what other ranks write there meanwhile.
 */
final class IndependentIo {
    /** The most bytes in a system call, and so the size of a staging buffer. */
    static final int CHUNK = 1 << 20;

    /** Blocks that are closer than this are read with their gaps, which ROMIO calls data sieving. */
    private static final long SIEVING_DISTANCE = 1 << 13;

    private IndependentIo() {}

    /** Returns how many bytes it has moved, which for a read are those before the end of the file. */
    static long run(DiskFile disk, FileRange range, Data data, boolean writes) throws IOException {
        return !writes && range.hasGaps() && range.ascends() && range.view().blockDistance() < SIEVING_DISTANCE
                ? sieve(disk, range.within(disk.size()), data)
                : transfer(disk, range, data, writes);
    }

    private static long transfer(DiskFile disk, FileRange range, Data data, boolean writes) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            PackedBuffer staging = null;
            for (long done = 0; done < range.length(); done += CHUNK) {
                int length = (int) Math.min(CHUNK, range.length() - done);
                Optional<MemorySegment> direct = data.nativeSegment(done, length);
                int moved;
                if (direct.isPresent()) {
                    moved = transferBlocks(
                            disk, range, done, length, direct.get().asByteBuffer(), writes);
                } else {
                    staging = staging == null ? PackedBuffer.of(arena.allocate(length)) : staging;
                    if (writes) {
                        staging.put(0, data, done, length);
                    }
                    moved = transferBlocks(
                            disk, range, done, length, staging.segment().asByteBuffer(), writes);
                    if (!writes) {
                        staging.get(0, data, done, moved);
                    }
                }
                if (moved < length) {
                    return done + moved;
                }
            }
            return range.length();
        }
    }

    private static int transferBlocks(
            DiskFile disk, FileRange range, long from, int length, ByteBuffer packed, boolean writes)
            throws IOException {
        while (packed.position() < length) {
            Stripe stripe = range.stripe(from + packed.position(), from + length);
            for (long block = 0; block < stripe.count(); block++) {
                long address = stripe.displacement() + block * stripe.stride();
                packed.limit(packed.position() + (int) stripe.length());
                if (writes) {
                    disk.write(address, packed);
                } else if (!disk.read(address, packed)) {
                    return packed.position();
                }
            }
        }
        return length;
    }

    private static long sieve(DiskFile disk, FileRange range, Data data) throws IOException {
        if (range.length() == 0) {
            return 0;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(Math.min(CHUNK, range.endAddress() - range.address(0)));
            MemorySegment packed = arena.allocate(Math.min(CHUNK, range.length()));
            for (long from = 0, to; from < range.length(); from = to) {
                long address = range.address(from);
                to = range.bytesBelow(address + buffer.byteSize());
                disk.readFully(address, buffer.asByteBuffer().limit((int) (range.address(to - 1) + 1 - address)));
                StripeList stripes = new StripeList(0);
                int _ = stripes.add(range, from, to, address);
                stripes.gather(buffer, packed);
                data.unpack(from, packed, 0, to - from);
            }
            return range.length();
        }
    }
}
