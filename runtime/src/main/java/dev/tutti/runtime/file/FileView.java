package dev.tutti.runtime.file;

import dev.tutti.BadArgumentException;
import dev.tutti.Datatype;
import dev.tutti.datatype.Stripe;

/**
 * The bytes of a file that one rank sees: those of a filetype, repeated without end from a displacement. A <em>packed
 * offset</em> counts only these bytes, and an <em>address</em> all of the file's.
 */
final class FileView {
    static final FileView BYTES = new FileView(0, Datatype.BYTE, Datatype.BYTE);

    /** Leaves room above every address, so that sums of addresses and buffer sizes do not overflow. */
    private static final long HIGHEST_ADDRESS = 1L << 62;

    /** The packed bytes in one step of an offset or a pointer. */
    final long unit;

    private final long displacement;
    private final Datatype filetype;

    /** How many separate blocks one filetype has. */
    private final long blocks;

    /** Whether each block of one filetype lies after the one before. */
    private final boolean ascends;

    FileView(long displacement, Datatype etype, Datatype filetype) {
        if (displacement < 0 || displacement > HIGHEST_ADDRESS) {
            throw new BadArgumentException("displacement", displacement + " is not from 0 to 2^62.");
        }
        if (etype.size() == 0) {
            throw new BadArgumentException("etype", etype + " is empty.");
        }
        if (filetype.size() % etype.size() != 0) {
            throw new BadArgumentException("filetype", filetype + " is no whole number of " + etype + ".");
        }
        if (filetype.size() > 0 && (filetype.trueLowerBound() < 0 || filetype.extent() <= 0)) {
            throw new BadArgumentException(
                    "filetype", filetype + " must have a positive extent, and no byte before its origin.");
        }
        this.displacement = displacement;
        this.filetype = filetype;
        unit = etype.size();
        long count = 0;
        boolean inOrder = true;
        for (long packed = 0, end = 0; packed < filetype.size(); ) {
            Stripe stripe = Stripe.at(filetype, 1, packed);
            inOrder &= stripe.displacement() >= end && (stripe.count() == 1 || stripe.stride() >= stripe.length());
            end = stripe.displacement() + (stripe.count() - 1) * stripe.stride() + stripe.length();
            count += stripe.count();
            packed += stripe.count() * stripe.length();
        }
        blocks = count;
        ascends = inOrder;
    }

    /** Returns so many packed bytes from an offset in etypes. */
    FileRange range(long offset, long bytes) {
        if (offset < 0) {
            throw new BadArgumentException("offset", offset + " is negative.");
        }
        checkHolds(bytes);
        try {
            long from = Math.multiplyExact(offset, unit);
            if (bytes == 0 || endOfFiletypeAt(Math.addExact(from, bytes) - 1) <= HIGHEST_ADDRESS) {
                return new FileRange(this, from, bytes);
            }
        } catch (ArithmeticException _) {
            // Refused below.
        }
        throw new BadArgumentException("offset", bytes + " B from offset " + offset + " end beyond any file.");
    }

    /** Returns how many etypes so many bytes are. */
    long etypes(long bytes) {
        checkHolds(bytes);
        return bytes / unit;
    }

    /** Returns the address of the etype at an offset. */
    long addressOf(long offset) {
        return filetype.size() == 0 ? displacement : range(offset, unit).address(0);
    }

    /** Returns the offset of the first etype that starts at or after the end of a file. */
    long endOf(long fileSize) {
        if (filetype.size() == 0 || fileSize <= displacement) {
            return 0;
        }
        long filetypes = Math.ceilDiv(fileSize - displacement, filetype.extent());
        return Math.ceilDiv(new FileRange(this, 0, filetypes * filetype.size()).bytesBelow(fileSize), unit);
    }

    /** Returns the longest stripe of the file that holds packed bytes from {@code from}, and none from {@code to} on. */
    Stripe stripe(long from, long to) {
        Stripe whole = Stripe.at(filetype, Math.ceilDiv(to, filetype.size()), from);
        long length = Math.min(whole.length(), to - from);
        long count = Math.min(whole.count(), (to - from) / length);
        return new Stripe(displacement + whole.displacement(), length, count, count == 1 ? 0 : whole.stride());
    }

    /** Returns whether the addresses of a packed range rise throughout. MPI demands that of a view, and Tutti does not. */
    boolean ascends(long from, long to) {
        return ascends && (filetype.extent() >= filetype.trueExtent() || filetypes(from, to) == 1);
    }

    boolean overlapsItself(long from, long to) {
        return !ascends(from, to) && filetype.overlapsItself(filetypes(from, to));
    }

    /** Returns the mean length of a block. */
    long blockLength() {
        return filetype.size() / blocks;
    }

    /** Returns the mean distance from the start of one block to that of the next. */
    long blockDistance() {
        return Math.max(filetype.extent(), filetype.trueExtent()) / blocks;
    }

    private long filetypes(long from, long to) {
        return (to - 1) / filetype.size() - from / filetype.size() + 1;
    }

    private long endOfFiletypeAt(long packed) {
        long origin = Math.addExact(displacement, Math.multiplyExact(packed / filetype.size(), filetype.extent()));
        return Math.addExact(origin, filetype.trueLowerBound() + filetype.trueExtent());
    }

    private void checkHolds(long bytes) {
        if (bytes % unit != 0) {
            throw new BadArgumentException(
                    "data", bytes + " B are no whole number of the view's etype, which has " + unit + " B.");
        }
        if (bytes > 0 && filetype.size() == 0) {
            throw new BadArgumentException("data", "has " + bytes + " B, but this rank's view is empty.");
        }
    }
}
